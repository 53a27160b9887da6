// pocon, gecon and hecon: the condition number, by Hager's method with Higham's refinements. Every
// rank holds the vector, with the same bits, and so takes the same decisions.
#include <algorithm>
#include <anole/cholesky.hpp>
#include <anole/lu.hpp>
#include <anole/norms.hpp>
#include <cmath>
#include <cstring>
#include <vector>

#include "compute/core/checks.hpp"
#include "compute/core/host_copy.hpp"
#include "compute/indefinite/aasen.hpp"
#include "coreblas/scalar.hpp"

namespace anole {
namespace detail {
namespace {

// A lower bound on the one norm of a matrix of order n. `apply(x, adjoint)` multiplies a vector by
// it, or by its adjoint. Infinite if a product is not finite.
template <Scalar T>
double estimate_norm(Index n, auto apply) {
  constexpr int most_columns = 4;
  std::vector<T> x(n, 1);
  double best = 0;
  // Multiplies x; says whether that raised the bound. The adjoint's infinity norm is the same
  // number.
  const auto improves = [&](bool adjoint = false) {
    const auto length = [&] {
      double sum = 0;
      double largest = 0;
      for (const T element : x) {
        sum += std::abs(element);
        largest = std::max<double>(largest, std::abs(element));
      }
      return adjoint && std::isfinite(sum) ? largest : sum;
    };
    const double before = length();
    apply(x, adjoint);
    const double growth = length() / before;
    return growth > std::exchange(best, std::isnan(growth) ? HUGE_VAL : std::max(best, growth));
  };

  improves();
  for (Index count = 0, column = 0; count < most_columns && n > 1; ++count) {
    // The gradient of the norm points at the most promising column.
    for (T& element : x) element = element == T{0} ? T{1} : element / std::abs(element);
    improves(true);
    const auto modulus = [](T element) { return std::abs(element); };
    const Index next = std::ranges::max_element(x, {}, modulus) - x.begin();
    if (!std::isfinite(best) || (count > 0 && modulus(x[next]) == modulus(x[column]))) break;
    column = next;
    x.assign(n, 0);
    x[column] = 1;
    if (!improves() && count > 0) break;
  }

  // Alternating signs catch the matrices that mislead the search.
  for (Index i = 0; i < n; ++i)
    x[i] = static_cast<Real<T>>(n - 1 + i) / static_cast<Real<T>>(i % 2 == 0 ? n : -n);
  if (n > 1) improves();
  return best;
}

// `solve(b, adjoint)` multiplies by the inverse, or by its adjoint. `largest()` is the factors' max
// norm.
template <Scalar T>
Real<T> reciprocal_condition(const Matrix<T>& factors, Real<T> anorm, auto solve, auto largest) {
  require(anorm >= 0, "anorm is {}, but must be 0 or more", anorm);
  const Index n = factors.rows();
  if (n == 0) return 1;
  if (anorm == 0 || std::isinf(anorm)) return 0;

  // With this scale, the solves stay within range unless the condition number itself is huge.
  const Real<T> scale = std::sqrt(anorm);
  const runtime::Communicator& ranks = Internals::storage(factors).engine->communicator();
  const Matrix<T> b = new_matrix<T>(Internals::storage(factors).engine,
                                    {0, n, rows_of(factors).tile}, uncut(1), {.grid = {1, 1}});
  Internals::storage(b).contiguous = true;  // so that the solves can be direct
  const double scaled_norm = estimate_norm<T>(n, [&](std::vector<T>& x, bool adjoint) {
    for (T& element : x) element *= scale;
    const auto copy = [&](Access access) {
      blocking(b, [&](Sequence& sequence) {
        Tasks tasks(sequence, "condition", {});
        Matrix<T> column = b;
        tasks.go_direct(0, column);
        copy_with_host<T>(tasks, access, column, {x.data(), n, 1, n});
      });
    };
    copy(Write);
    solve(b, adjoint);
    copy(Read);
    const std::size_t bytes = n * sizeof(T);
    const std::string mine(reinterpret_cast<const char*>(x.data()), ranks.rank() == 0 ? bytes : 0);
    std::memcpy(static_cast<void*>(x.data()), ranks.gather_bytes(mine).bytes[0].data(), bytes);
  });
  if (scaled_norm > 0 && std::isfinite(scaled_norm))
    return static_cast<Real<T>>(1 / scaled_norm / scale);
  const Real<T> element = largest();
  return std::isnan(element) ? element : 0;
}

}  // namespace
}  // namespace detail

template <Scalar T>
Real<T> pocon(Uplo uplo, const Matrix<T>& factor, Real<T> anorm) {
  const detail::Caller caller(__func__);
  detail::require_triangle("the factor", uplo, factor);
  return detail::reciprocal_condition(
      factor, anorm, [&](const Matrix<T>& b, bool /*adjoint*/) { potrs(uplo, factor, b); },
      [&] { return lantr(Norm::Max, uplo, Diag::NonUnit, factor); });
}

// Interchanges change neither norm, so the pivots are not needed.
template <Scalar T>
Real<T> gecon(Norm norm, const Matrix<T>& factors, Real<T> anorm) {
  const detail::Caller caller(__func__);
  require(norm == Norm::One || norm == Norm::Inf, "the norm must be One or Inf");
  detail::require_square("A", factors);
  const auto solve = [&](const Matrix<T>& b, bool adjoint) {
    getrs_nopiv(adjoint == (norm == Norm::One) ? Trans::Conjugate : Trans::No, factors, b);
  };
  return detail::reciprocal_condition(factors, anorm, solve,
                                      [&] { return lange(Norm::Max, factors); });
}

template <Scalar T>
Real<T> hecon(const Ldl<T>& factors, Real<T> anorm) {
  const detail::Caller caller(__func__);
  const auto& f = detail::Aasen<T>::of(factors);
  if (f.info != 0) return 0;
  const auto solve = [&](const Matrix<T>& b, bool adjoint) {
    hetrs(factors, adjoint && f.kind == Symmetry::Symmetric ? conjugate(b) : b);
  };
  return detail::reciprocal_condition(f.w, anorm, solve, [] { return Real<T>{0}; });
}

ANOLE_INSTANTIATE(hecon);
ANOLE_INSTANTIATE(pocon);
ANOLE_INSTANTIATE(gecon);

}  // namespace anole
