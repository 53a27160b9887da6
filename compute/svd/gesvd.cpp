// The SVD, from the polar decomposition A = P H and the eigenvectors of H (Nakatsukasa and Higham).
// That is several times the work of a bidiagonal reduction, but all of it is QR, Cholesky and gemm.
#include "compute/svd/gesvd.hpp"

#include <anole/blas.hpp>
#include <anole/gather.hpp>

#include "compute/core/checks.hpp"
#include "compute/core/tasks.hpp"
#include "compute/qr/condensed.hpp"
#include "compute/svd/policy.hpp"
#include "compute/svd/qdwh.hpp"
#include "coreblas/svd.hpp"

namespace anole {

using namespace detail;

namespace {

template <Scalar T>
struct Gesdd {
  static constexpr auto name = "gesdd";
  bool vectors;

  auto access() const { return std::array{Write, Write, Update}; }
  double flops(Shape /*s*/, Shape /*vh*/, Shape a) const {
    return flops_per_fma<T> * (vectors ? 10 : 3) * a.rows * a.rows * a.rows;
  }
  Index cpu(Tile<Real<T>> s, Tile<T> vh, Tile<T> a) const {
    return coreblas::gesdd(a, s.data, vectors ? vh : Tile<T>{});
  }
};

template <Scalar T>
Index svd_of_tile(Sequence& s, const Matrix<T>& a, std::span<Real<T>> values, const Matrix<T>& u,
                  const Matrix<T>& v) {
  const Index n = a.rows();
  const auto sigma = new_block<Real<T>>(a.owner(0, 0), n, 1, a);
  const auto vh = new_block<T>(a.owner(0, 0), n, n, a);
  Tasks(s, "gesvd", {a}).submit(Gesdd<T>{u.cols() + v.cols() > 0}, sigma, vh, a);
  if (const Index info = s.wait()) return info;
  all_gather(sigma, {values.data(), n, 1, n});
  if (u.cols() > 0) async::lacpy(s, Uplo::General, a, u);
  if (v.cols() > 0) async::lacpy(s, Uplo::General, adjoint(vh), v);
  return 0;
}

}  // namespace

template <Scalar T>
Index detail::square_svd(Sequence& s, const Matrix<T>& a, std::span<Real<T>> values,
                         const Matrix<T>& u, const Matrix<T>& v) {
  if (a.rows() == 0) return 0;
  if (svd_policy::in_one_task(a)) return svd_of_tile(s, a, values, u, v);
  PolarSteps steps;
  const std::optional<RotatedPolar<T>> factors = qdwh(s, a, steps);
  if (!factors) return 1;

  // The eigenvalues of -H rise as the singular values fall.
  const Matrix<T>& z = factors->minus_h;
  const Job job = u.cols() + v.cols() > 0 ? Job::Vectors : Job::Values;
  if (const Index info = heevd(job, Uplo::Lower, z, values, Internals::options(s))) return info;
  for (Real<T>& value : values) value = value < 0 ? -value : 0;

  if (u.cols() > 0) async::gemm(s, 1, factors->p, z, 0, u);
  if (v.cols() > 0) {
    async::unmqr(s, Side::Left, Apply::Q, factors->q, factors->t, z);
    async::lacpy(s, Uplo::General, z, v);
  }
  return 0;
}
ANOLE_INSTANTIATE(detail::square_svd);

namespace {

// For an A with at least as many rows as columns.
template <Scalar T>
Index tall_svd(Sequence& s, const Matrix<T>& a, std::span<Real<T>> values, const Matrix<T>& u,
               const Matrix<T>& v) {
  const Index n = a.cols();
  const Condensed<T> condensed(s, a);
  if (u.cols() > 0) async::laset(s, Uplo::General, 0, 1, u);
  const Index info =
      square_svd(s, condensed.core, values, u.cols() > 0 ? u.view(0, 0, n, n) : u, v);
  if (u.cols() > 0) condensed.multiply(Apply::Q, u);
  s.wait();
  for (Real<T>& value : values) value /= condensed.factor;
  return info;
}

// `q` is U, or the adjoint of V^H.
void check_vectors(const char* name, const char* lines, const MatrixBase& q, Index length,
                   Index least) {
  require(q.cols() == 0 || (q.rows() == length && (q.cols() == least || q.cols() == length)),
          "{0} has {1} {2} of length {3}, but must have none, {4} or {5}, of length {5}", name,
          q.cols(), lines, q.rows(), least, length);
}

}  // namespace

template <Scalar T>
Index gesvd(Matrix<T> a, std::span<Real<T>> s, Matrix<T> u, Matrix<T> vh, CallOptions options) {
  const detail::Caller caller(__func__);
  const Index count = std::min(a.rows(), a.cols());
  const Matrix<T> v = adjoint(vh);
  check_vectors("U", "columns", u, a.rows(), count);
  check_vectors("V^H", "rows", v, a.cols(), count);
  require_places("s", s.size(), count);
  Sequence sequence(a, options);
  require_separate(Uplo::General, u, vh, "U and V^H");
  Tasks::admit(sequence, "gesvd", {a, u, vh});
  return a.rows() >= a.cols() ? tall_svd(sequence, a, s.first(count), u, v)
                              : tall_svd(sequence, adjoint(a), s.first(count), v, u);
}

ANOLE_INSTANTIATE(gesvd);

}  // namespace anole
