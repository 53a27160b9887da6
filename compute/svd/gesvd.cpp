// The SVD, from the polar decomposition A = P H and the eigenvectors of H (Nakatsukasa and Higham).
// That is several times the work of a bidiagonal reduction, but all of it is QR, Cholesky and gemm.
#include <anole/anole.hpp>

#include "compute/core/checks.hpp"
#include "compute/eigen/scaling.hpp"
#include "compute/qr/householder.hpp"

namespace anole {

using namespace detail;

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

// The Q of the stack [weight X; I], as its two squares.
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
void halley_step(Sequence& s, Halley weights, const Matrix<T>& x, const Matrix<T>& y) {
  using R = Real<T>;
  const auto [a, b, c] = weights;
  const Index n = x.rows();
  const auto kept = static_cast<R>(b / c);
  async::lacpy(s, Uplo::General, x, y);
  if (c > 100) {
    const auto [top, bottom] = stacked_q(s, std::sqrt(c), x);
    async::gemm(s, static_cast<R>((a - b / c) / std::sqrt(c)), top, adjoint(bottom), kept, y);
  } else {
    const Matrix<T> z = in_square_tiles(x, n, n);
    async::laset(s, Uplo::Lower, 0, 1, z);
    async::herk(s, Uplo::Lower, static_cast<R>(c), adjoint(x), 1, z);
    async::potrf(s, Uplo::Lower, z);
    async::trsm(s, Side::Right, Uplo::Upper, Diag::NonUnit, 1, adjoint(z), y);
    async::trsm(s, Side::Right, Uplo::Lower, Diag::NonUnit, static_cast<R>(a - b / c), z, y);
    async::geadd(s, kept, x, 1, y);
  }
}

// The unitary factor of a square A whose norm is near 1 or more, by QDWH; nothing if it does not
// converge.
template <Scalar T>
std::optional<Matrix<T>> polar_factor(Sequence& s, const Matrix<T>& a) {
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
    halley_step(s, weights, x, y);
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

// Of a square A, which is destroyed. U and V may have no columns.
template <Scalar T>
Index square_svd(Sequence& s, const Matrix<T>& a, std::span<Real<T>> values, const Matrix<T>& u,
                 const Matrix<T>& v) {
  const Index n = a.rows();
  // QDWH is stable if its QR reveals the rank. A random rotation sees to that without pivoting.
  const Matrix<T> rotation = in_square_tiles(a, n, n);
  Reflectors<T> t;
  async::plrnt(s, rotation, 2);
  async::geqrf(s, rotation, t);
  async::unmqr(s, Side::Right, Apply::Q, rotation, t, a);
  const std::optional<Matrix<T>> p = polar_factor(s, a);
  if (!p) return 1;

  // The eigenvalues of -H rise as the singular values fall. H is Hermitian as far as P is right.
  const Matrix<T> h = in_square_tiles(a, n, n);
  async::gemm(s, -0.5, adjoint(*p), a, 0, h);
  async::lacpy(s, Uplo::General, adjoint(h), a);
  async::geadd(s, 1, a, 1, h);
  async::geadd(s, 1, h, -2, a);
  const double allowed =
      20.0 * static_cast<double>(n + 4) * std::numeric_limits<Real<T>>::epsilon();
  if (!(lange(Norm::Frobenius, a) <= allowed * lange(Norm::Frobenius, h))) return 1;
  const Job job = u.cols() + v.cols() > 0 ? Job::Vectors : Job::Values;
  if (const Index info = heevd(job, Uplo::Lower, h, values, Internals::options(s))) return info;
  for (Real<T>& value : values) value = value < 0 ? -value : 0;

  if (u.cols() > 0) async::gemm(s, 1, *p, h, 0, u);
  if (v.cols() > 0) {
    async::unmqr(s, Side::Left, Apply::Q, rotation, t, h);
    async::lacpy(s, Uplo::General, h, v);
  }
  return 0;
}

// For an A with at least as many rows as columns.
template <Scalar T>
Index tall_svd(Sequence& s, const Matrix<T>& a, std::span<Real<T>> values, const Matrix<T>& u,
               const Matrix<T>& v) {
  const Index m = a.rows();
  const Index n = a.cols();
  const Real<T> factor = normalizer(lange(Norm::Max, a));
  const Matrix<T> copy = in_square_tiles(a, m, n);
  const Matrix<T> square = m > n ? in_square_tiles(copy, n, n) : copy;
  Reflectors<T> t;
  async::geadd(s, factor, a, 0, copy);
  if (m > n) {
    async::geqrf(s, copy, t);
    async::lacpy(s, Uplo::Upper, copy.view(0, 0, n, n), square);
  }
  if (u.cols() > 0) async::laset(s, Uplo::General, 0, 1, u);
  const Index info =
      n == 0 ? 0 : square_svd(s, square, values, u.cols() > 0 ? u.view(0, 0, n, n) : u, v);
  if (m > n && u.cols() > 0) async::unmqr(s, Side::Left, Apply::Q, copy, t, u);
  s.wait();
  for (Real<T>& value : values) value /= factor;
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
