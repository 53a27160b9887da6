#include "compute/svd/qdwh.hpp"

#include <anole/anole.hpp>

#include "compute/qr/householder.hpp"

namespace anole::detail {
namespace {

// X = X (a + b X^H X) (1 + c X^H X)^-1 moves singular values from `low` up to 1 closest to 1.
struct Halley {
  double a, b, c;

  explicit Halley(double low) {
    const double square = low * low;
    const double d = std::cbrt(4 * (1 - square) / (square * square));
    const double root = std::sqrt(1 + d);
    a = root + std::sqrt(8 - 4 * d + 8 * (2 - square) / (square * root)) / 2;
    b = (a - 1) * (a - 1) / 4;
    c = a + b - 1;
  }
  [[nodiscard]] double operator()(double x) const {
    return std::min(x * (a + b * x * x) / (1 + c * x * x), 1.0);
  }
};

// The Q of the stack [weight X; I], as its two squares. The second is upper triangular.
//
// A blocked QR leaves errors of epsilon times the weight in the light rows too. They do no harm if
// they lie in the span of Q's light rows, which is almost orthogonal to X's leading singular
// vectors. That holds for a task that sees all light rows, but not for one that sees a few. So the
// identity starts a new tile, and meets the heavy rows only at the root of a panel's tree.
template <Scalar T>
std::pair<Matrix<T>, Matrix<T>> stacked_q(Sequence& s, double weight, const Matrix<T>& x) {
  const Index n = x.rows();
  const Index heavy = x.mt() * square_tile(x);
  const Matrix<T> stack = in_square_tiles(x, heavy + n, n);
  const Matrix<T> q = in_square_tiles(x, heavy + n, n);
  Reflectors<T> t;
  async::geadd(s, static_cast<Real<T>>(weight), x, 0, stack.view(0, 0, n, n));
  async::laset(s, Uplo::General, 0, 1, stack.view(heavy, 0, n, n));
  {
    Tasks tasks(s, "geqrf", {stack});
    factor_qr(tasks, stack, heavy).store_in(t);
  }
  async::ungqr(s, stack, t, q);
  return {q.view(0, 0, n, n), q.view(heavy, 0, n, n)};
}

// Sets Y to the next iterate. Cholesky is cheaper than QR, and as accurate once c is small.
template <Scalar T>
void halley_step(Sequence& s, Halley weights, const Matrix<T>& x, const Matrix<T>& y,
                 PolarSteps& steps) {
  using R = Real<T>;
  const auto [a, b, c] = weights;
  const Index n = x.rows();
  const auto kept = static_cast<R>(b / c);
  if (c > 100) {
    ++steps.qr;
    const auto [top, bottom] = stacked_q(s, std::sqrt(c), x);
    async::lacpy(s, Uplo::General, top, y);
    async::trmm(s, Side::Right, Uplo::Lower, Diag::NonUnit,
                static_cast<R>((a - b / c) / std::sqrt(c)), adjoint(bottom), y);
  } else {
    ++steps.cholesky;
    const Matrix<T> z = in_square_tiles(x, n, n);
    async::lacpy(s, Uplo::General, x, y);
    async::laset(s, Uplo::Lower, 0, 1, z);
    async::herk(s, Uplo::Lower, static_cast<R>(c), adjoint(x), 1, z);
    async::potrf(s, Uplo::Lower, z);
    async::trsm(s, Side::Right, Uplo::Upper, Diag::NonUnit, 1, adjoint(z), y);
    async::trsm(s, Side::Right, Uplo::Lower, Diag::NonUnit, static_cast<R>(a - b / c), z, y);
  }
  async::geadd(s, kept, x, 1, y);
}

// The unitary factor of a square A whose norm is near 1 or more, by QDWH; nothing if it does not
// converge.
template <Scalar T>
std::optional<Matrix<T>> polar_factor(Sequence& s, const Matrix<T>& a, PolarSteps& steps) {
  using R = Real<T>;
  constexpr double epsilon = std::numeric_limits<R>::epsilon();
  constexpr int most_steps = 30;
  const Index n = a.rows();
  Matrix<T> x = in_square_tiles(a, n, n);
  Matrix<T> y = in_square_tiles(a, n, n);
  // Noise below the rounding error gives a singular A a factor that is unitary too.
  const R bound = std::max<R>(lange(Norm::Frobenius, a), epsilon);
  async::plrnt(s, x, 1);
  async::geadd(s, 1 / bound, a, static_cast<R>(epsilon / 4 / static_cast<double>(n)), x);
  double low = epsilon / 2;
  for (int step = 0; step < most_steps; ++step) {
    const Halley weights(low);
    halley_step(s, weights, x, y, steps);
    std::swap(x, y);
    if (s.wait() != 0) break;
    if ((low = weights(low)) < 1 - 4 * epsilon) continue;
    if (Internals::engine(s)->is_plan()) return x;  // which has no values
    // The squares sum to n, unless a singular value has started far below the bound.
    const double missing = static_cast<double>(n) - std::pow(lange(Norm::Frobenius, x), 2);
    async::geadd(s, 1, x, -1, y);
    if (missing < 0.5 && lange(Norm::Frobenius, y) < std::cbrt(4 * epsilon)) return x;
    low = missing < 0.5 ? std::sqrt(1 - std::max(missing, 0.0)) : std::sqrt(epsilon);
  }
  return std::nullopt;
}

}  // namespace

template <Scalar T>
std::optional<RotatedPolar<T>> qdwh(Sequence& s, const Matrix<T>& a, PolarSteps& steps) {
  const Index n = a.rows();
  const Matrix<T> q = in_square_tiles(a, n, n);
  Reflectors<T> t;
  async::plrnt(s, q, 2);
  async::geqrf(s, q, t);
  async::unmqr(s, Side::Right, Apply::Q, q, t, a);
  const std::optional<Matrix<T>> p = polar_factor(s, a, steps);
  if (!p) return std::nullopt;

  // H is Hermitian as far as P is right.
  const Matrix<T> h = in_square_tiles(a, n, n);
  async::gemm(s, -0.5, adjoint(*p), a, 0, h);
  async::lacpy(s, Uplo::General, adjoint(h), a);
  async::geadd(s, 1, a, 1, h);
  async::geadd(s, 1, h, -2, a);
  const double allowed =
      20.0 * static_cast<double>(n + 4) * std::numeric_limits<Real<T>>::epsilon();
  if (!(lange(Norm::Frobenius, a) <= allowed * lange(Norm::Frobenius, h))) return std::nullopt;
  return RotatedPolar<T>{*p, q, t};
}
ANOLE_INSTANTIATE(qdwh);

}  // namespace anole::detail
