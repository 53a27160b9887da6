// Least squares of any rank. QR condenses A, or the adjoint of a wide A, to a square U S V^H, whose
// pseudoinverse is V S^+ U^H.
#include <anole/blas.hpp>

#include "compute/core/checks.hpp"
#include "compute/core/tasks.hpp"
#include "compute/eigen/policy.hpp"
#include "compute/qr/condensed.hpp"
#include "compute/svd/gesvd.hpp"

namespace anole {

using namespace detail;

namespace {

// X = V S^-1 U^H X, for as many vectors as there are values. Blocks.
template <Scalar T>
void apply_pseudoinverse(Sequence& s, const Matrix<T>& u, std::span<const Real<T>> values,
                         const Matrix<T>& v, const Matrix<T>& x) {
  const Index rank = std::ssize(values);
  if (rank == 0) return laset(Uplo::General, 0, 0, x);
  std::vector<T> reciprocals(rank);
  std::ranges::transform(values, reciprocals.begin(), [](Real<T> value) { return 1 / value; });
  const Matrix<T> y = in_square_tiles(x, rank, x.cols());
  const Matrix<T> column = on_first_rank<T>({reciprocals.data(), rank, 1, rank}, y);
  async::gemm(s, 1, adjoint(u.view(0, 0, u.rows(), rank)), x, 0, y);
  async::scale_rows(s, column, y);
  async::gemm(s, 1, v.view(0, 0, v.rows(), rank), y, 0, x);
  s.wait();
}

// B = 2^exponent X, where that power itself may be out of range.
template <Scalar T>
void copy_scaled(Sequence& s, int exponent, const Matrix<T>& x, const Matrix<T>& b) {
  async::geadd(s, std::ldexp(Real<T>{1}, exponent / 2), x, 0, b);
  async::lascal(s, Uplo::General, std::ldexp(Real<T>{1}, exponent - exponent / 2), b);
}

}  // namespace

template <Scalar T>
Fit gelsd(Matrix<T> a, Matrix<T> b, std::span<Real<T>> values, Real<T> rcond, CallOptions options) {
  const Caller caller(__func__);
  using R = Real<T>;
  const Index m = a.rows();
  const Index n = a.cols();
  const Index k = std::min(m, n);
  const Index longer = std::max(m, n);
  const auto rows = [](const Matrix<T>& x, Index first, Index last) {
    return x.view(first, 0, last - first, x.cols());
  };
  require_size("B", b, longer, b.cols());
  if (!values.empty()) require_places("s", values.size(), k);
  require(!std::isnan(rcond), "rcond is NaN");
  Sequence s = blocking(Sequence(a, options));
  Tasks::admit(s, {"gelsd", rcond}, {a, b});
  const R in_b = lange(Norm::Max, rows(b, 0, m));
  require_finite("B", in_b);

  const auto [band, tile] = eigen_policy::Stages(a);
  const Condensed<T> condensed(s, m >= n ? a : adjoint(a), tile);
  const Matrix<T> u = in_square_tiles(condensed.core, k, k);
  const Matrix<T> v = in_square_tiles(condensed.core, k, k);
  std::vector<R> sigma(k);
  if (const Index info = square_svd(s, condensed.core, band, std::span(sigma), u, v))
    return {info, 0};
  if (rcond < 0) rcond = static_cast<R>(longer) * std::numeric_limits<R>::epsilon();
  const Index rank = std::ranges::count_if(sigma, [&](R value) {
    return value > rcond * sigma[0] && value >= std::numeric_limits<R>::min();
  });
  const std::span<const R> kept = std::span(sigma).first(rank);

  const R factor = normalizer(in_b);
  const Matrix<T> x = in_square_tiles(condensed.core, longer, b.cols());
  async::geadd(s, factor, rows(b, 0, m), 0, rows(x, 0, m));
  if (m >= n) {
    condensed.multiply(Apply::Adjoint, x);
    apply_pseudoinverse(s, u, kept, v, rows(x, 0, k));
    async::geadd(s, 1 / factor, rows(x, n, m), 0, rows(b, n, m));
  } else {
    apply_pseudoinverse(s, v, kept, u, rows(x, 0, k));
    condensed.multiply(Apply::Q, x);
  }
  copy_scaled(s, std::ilogb(condensed.factor) - std::ilogb(factor), rows(x, 0, n), rows(b, 0, n));
  s.wait();
  for (Index j = 0; !values.empty() && j < k; ++j) values[j] = sigma[j] / condensed.factor;
  return {0, rank};
}
ANOLE_INSTANTIATE(gelsd);

}  // namespace anole
