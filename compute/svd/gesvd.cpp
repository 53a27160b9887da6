// The SVD: QR to a square, two stages to a bidiagonal matrix, and divide and conquer on that.
#include "compute/svd/gesvd.hpp"

#include <anole/eigen.hpp>

#include "compute/core/checks.hpp"
#include "compute/eigen/policy.hpp"
#include "compute/qr/condensed.hpp"
#include "compute/svd/divide.hpp"

namespace anole {

using namespace detail;

template <Scalar T>
Index detail::square_svd(Sequence& s, const Matrix<T>& a, Index band, std::span<Real<T>> values,
                         const Matrix<T>& u, const Matrix<T>& v) {
  const Index n = a.rows();
  if (n == 0) return 0;
  const bool vectors = u.cols() + v.cols() > 0;
  s.wait();
  const Reduction<T> reduction(s, a, {false, n, band}, vectors);
  SingularTree tree;
  if (const Index info = tree.solve(s, reduction.t, square_tile(a), vectors)) return info;
  std::ranges::copy(tree.values, values.begin());
  for (const auto& [side, z] : {std::pair(Side::Left, u), {Side::Right, v}}) {
    // The tree's matrix is the transpose of the reduction's.
    const auto rows = [&, other = flip(side)](Index first, Index count) {
      return tree.vectors<Real<T>>(s, other, first, count, square_tile(a));
    };
    if (z.cols() > 0) reduction.transform(side, rows, z);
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
  const auto [band, tile] = eigen_policy::Stages(a);
  const Condensed<T> condensed(s, a, tile);
  if (u.cols() > 0 && a.rows() > n) async::laset(s, Uplo::General, 0, 1, u);
  const Index info =
      square_svd(s, condensed.core, band, values, u.cols() > 0 ? u.view(0, 0, n, n) : u, v);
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
  Sequence sequence = blocking(Sequence(a, options));
  require_separate(Uplo::General, u, vh, "U and V^H");
  Tasks::admit(sequence, "gesvd", {a, u, vh});
  return a.rows() >= a.cols() ? tall_svd(sequence, a, s.first(count), u, v)
                              : tall_svd(sequence, adjoint(a), s.first(count), v, u);
}

ANOLE_INSTANTIATE(gesvd);

}  // namespace anole
