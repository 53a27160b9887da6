// Golub and Kahan's bidiagonalization, which is Lanczos's method on M^H M. The largest Ritz value
// does not need the vectors to stay orthogonal, so only two are kept.
#include "compute/svd/lanczos.hpp"

#include <anole/blas.hpp>

#include "compute/core/tasks.hpp"
#include "coreblas/divide.hpp"

namespace anole {

using namespace detail;

namespace {

// From a random start, so many steps miss the tolerance once in a million times, whatever the
// spectrum (Kuczynski and Wozniakowski).
double sufficient_steps(Index n, double tolerance) {
  const double error_of_square = std::min(tolerance * (2 - std::min(tolerance, 1.0)), 1.0);
  return (std::log(1.648e6 * std::sqrt(n)) / std::sqrt(error_of_square) + 1) / 2;
}

// Returns x's length, and divides x by it. A length that cannot be inverted counts as 0.
template <Scalar T>
Real<T> to_unit_length(Sequence& s, const Matrix<T>& x) {
  const Real<T> length = lange(Norm::Frobenius, x);
  if (length < std::numeric_limits<Real<T>>::min()) return 0;
  async::lascal(s, Uplo::General, 1 / length, x);
  return length;
}

}  // namespace

template <Scalar T>
double detail::lanczos_norm(Sequence& s, const Matrix<T>& like, const Operator<T>& product,
                            double tolerance) {
  // A small residual may belong to the second value, if the start all but misses the first vector.
  // The margin makes that as unlikely as it is small.
  const double converged =
      std::max<double>(tolerance * 1e-6, 8 * std::numeric_limits<Real<T>>::epsilon());
  const double most_steps = std::min(sufficient_steps(like.cols(), tolerance),
                                     4.0 * std::min(like.rows(), like.cols()) + 20);
  const runtime::Communicator& ranks = Internals::engine(s)->communicator();
  const Matrix<T> u = vector_like(rows_of(like), like);
  const Matrix<T> v = vector_like(cols_of(like), like);
  async::plrnt(s, v, 0x4c616e637a6f73);  // no seed that a user's matrix is likely to have
  to_unit_length(s, v);

  std::vector<double> d, e;  // the tridiagonal matrix
  for (double beta = 0;;) {
    product(Trans::No, v, static_cast<Real<T>>(-beta), u);
    const double alpha = to_unit_length(s, u);
    d.push_back(alpha * alpha + beta * beta);
    product(Trans::Conjugate, u, static_cast<Real<T>>(-alpha), v);
    beta = to_unit_length(s, v);
    e.push_back(alpha * beta);

    std::array<double, 2> ritz{};  // rank 0 decides for all
    if (ranks.rank() == 0) ritz = coreblas::largest_eigenpair(d, e);
    ranks.sum(ritz);
    const double residual = e.back() * std::abs(ritz[1]);
    if (!(residual > converged * ritz[0]) || std::ssize(d) >= most_steps) {
      s.wait();
      return std::sqrt(ritz[0]);
    }
  }
}
ANOLE_INSTANTIATE(detail::lanczos_norm);

template <Scalar T>
Real<T> genm2(Real<T> tolerance, Matrix<T> a) {
  const Caller caller(__func__);
  require(tolerance >= 0, "tol is {}, but must be 0 or more", tolerance);
  Sequence s(a);
  Tasks::admit(s, {"genm2", tolerance}, {a});
  const Real<T> largest = lange(Norm::Max, a);
  if (largest == 0 || !std::isfinite(largest)) return largest;
  const InRange<T> safe(s, a, largest);
  const Operator<T> product = [&](Trans trans, const Matrix<T>& x, T beta, const Matrix<T>& y) {
    async::gemv(s, 1, trans == Trans::No ? safe.matrix : adjoint(safe.matrix), x, beta, y);
  };
  return static_cast<Real<T>>(lanczos_norm(s, safe.matrix, product, tolerance) / safe.factor);
}
ANOLE_INSTANTIATE(genm2);

}  // namespace anole
