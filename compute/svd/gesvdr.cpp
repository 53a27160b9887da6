// The randomized SVD (Halko, Martinsson and Tropp): subspace iteration from a random start finds a
// basis Q for most of A's range, and the small Q^H A gets a full SVD.
#include <anole/anole.hpp>

#include "compute/core/checks.hpp"
#include "compute/core/tasks.hpp"
#include "compute/svd/lanczos.hpp"

namespace anole {

using namespace detail;

namespace {

// Sets Q to an orthonormal basis for the columns of A X.
template <Scalar T>
void basis_of_product(Sequence& s, const Matrix<T>& a, const Matrix<T>& x, const Matrix<T>& q) {
  const Matrix<T> y = in_square_tiles(q, q.rows(), q.cols());
  Reflectors<T> t;
  async::gemm(s, 1, a, x, 0, y);
  async::geqrf(s, y, t);
  async::ungqr(s, y, t, q);
}

// The longest column of A V - U S, where U S = U U^H A V.
template <Scalar T>
double triplet_residual(Sequence& s, const Matrix<T>& a, const Matrix<T>& u, const Matrix<T>& v) {
  const Matrix<T> r = in_square_tiles(a, u.rows(), u.cols());
  const Matrix<T> sigma = in_square_tiles(a, u.cols(), u.cols());
  const auto lengths = workspace<Real<T>>(cols_of(r), uncut(1), r);
  async::gemm(s, 1, a, v, 0, r);
  async::gemm(s, 1, adjoint(u), r, 0, sigma);
  async::gemm(s, -1, u, sigma, 1, r);
  column_norms(Norm::Frobenius, r, lengths);
  return lange(Norm::Max, lengths);
}

// The 2-norm of A - U S V^H, which is (I - U U^H) A.
template <Scalar T>
double truncation_error(Sequence& s, const Matrix<T>& a, const Matrix<T>& u) {
  const Matrix<T> w = vector_like(rows_of(a), a);
  const Matrix<T> along_u = vector_like(cols_of(u), u);
  const auto project = [&] {
    async::gemv(s, 1, adjoint(u), w, 0, along_u);
    async::gemv(s, -1, u, along_u, 1, w);
  };
  const Operator<T> product = [&](Trans trans, const Matrix<T>& x, T beta, const Matrix<T>& y) {
    if (trans == Trans::No) {
      async::gemv(s, 1, a, x, 0, w);
      project();
      async::geadd(s, 1, w, beta, y);
    } else {
      async::lacpy(s, Uplo::General, x, w);
      project();
      async::gemv(s, 1, adjoint(a), w, beta, y);
    }
  };
  return lanczos_norm(s, a, product, 0.1);
}

}  // namespace

template <Scalar T>
Truncation gesvdr(Matrix<T> a, std::span<Real<T>> values, Matrix<T> u, Matrix<T> vh, Sketch sketch,
                  CallOptions options) {
  const Caller caller(__func__);
  const Index m = a.rows();
  const Index n = a.cols();
  const Index k = std::ssize(values);
  require(k <= std::min(m, n), "a {} x {} matrix has no {} singular values", m, n, k);
  require(sketch.oversampling >= 0 && sketch.iterations >= 0,
          "the oversampling and the iterations are {} and {}, but must be 0 or more",
          sketch.oversampling, sketch.iterations);
  if (u.cols() > 0) require_size("U", u, m, k);
  if (vh.rows() > 0) require_size("V^H", vh, k, n);
  require_separate(Uplo::General, u, vh, "U and V^H");
  Sequence s(a, options);
  Tasks::admit(s, {"gesvdr", k, sketch.oversampling, sketch.iterations}, {a, u, vh});
  const InRange<T> safe(s, a, lange(Norm::Max, a));
  a = safe.matrix;
  if (k == 0) return {0, 0, genm2<T>(Real<T>{1} / 10, a) / static_cast<double>(safe.factor)};

  const Index width = k + std::min(sketch.oversampling, std::min(m, n) - k);
  const Matrix<T> q = in_square_tiles(a, m, width);
  const Matrix<T> z = in_square_tiles(a, n, width);
  async::plrnt(s, z, sketch.seed);
  basis_of_product(s, a, z, q);
  for (int step = 0; step < sketch.iterations; ++step) {
    basis_of_product(s, adjoint(a), q, z);
    basis_of_product(s, a, z, q);
  }

  // A^H Q = V S W^H, so U = Q W.
  const Matrix<T> v = in_square_tiles(a, n, width);
  const Matrix<T> w = in_square_tiles(a, width, width);
  std::vector<Real<T>> sigma(width);
  async::gemm(s, 1, adjoint(a), q, 0, z);
  if (const Index info = gesvd(z, std::span(sigma), v, adjoint(w), options)) return {info, 0, 0};
  const Matrix<T> left = in_square_tiles(a, m, k);
  const Matrix<T> right = v.view(0, 0, n, k);
  async::gemm(s, 1, q, w.view(0, 0, width, k), 0, left);

  const Truncation truncation{0, triplet_residual(s, a, left, right) / safe.factor,
                              truncation_error(s, a, left) / safe.factor};
  if (u.cols() > 0) async::lacpy(s, Uplo::General, left, u);
  if (vh.rows() > 0) async::lacpy(s, Uplo::General, adjoint(right), vh);
  s.wait();
  for (Index j = 0; j < k; ++j) values[j] = sigma[j] / safe.factor;
  return truncation;
}
ANOLE_INSTANTIATE(gesvdr);

}  // namespace anole
