#include "trial.hpp"

namespace anole::testing {
namespace {

// A minus the product of its factors.
template <Scalar T>
Dense<T> factor_error(cham_uplo_t uplo, const Dense<T>& a, const Dense<T>& factor) {
  return hermitian(part(uplo), a) - cholesky_product(part(uplo), factor);
}

template <Scalar T>
void potrf(Trial<T>& t) {
  const int n = t.n();
  auto& a = t.random_hermitian('A', t.uplo(), n, n);
  t.time(FLOPS(potrf)(n), ROUTINE(potrf), t.uplo(), sizes(n), a);
  if (!t.checking()) return;
  const double scale = norm(hermitian(part(t.uplo()), a.before)) * n;
  t.verdict(in_ulps(factor_error(t.uplo(), a.before, a.after), scale), solver_bound);
}

template <Scalar T>
void solve(Trial<T>& t, const auto& routine, bool factored) {
  const int n = t.n();
  const int nrhs = t.size("nrhs", 1);
  auto& a = t.random_hermitian('A', t.uplo(), n, n);
  auto& b = t.random('B', n, nrhs);
  if (factored) must(TWINS(CHAMELEON_, potrf_Tile, potrf_Tile)(t.uplo(), a.desc.get()));
  t.time((factored ? 0 : FLOPS(potrf)(n)) + FLOPS(potrs)(n, nrhs), routine, t.uplo(),
         sizes(n, nrhs), a, b);
  if (!t.checking()) return;
  const Dense<T> original = random_symmetric<T>(true, n, n, t.seed('A'));
  const Dense<T> unexplained = factor_error(t.uplo(), original, a.after);
  const Dense<T> residual = original * b.after - b.before;
  const double scaled = in_ulps(residual, norm(original) * norm(b.after) * n);
  t.verdict(in_ulps(unexplained, norm(original) * n), solver_bound);
  t.verdict(
      scaled, solver_bound,
      {norm(original), norm(unexplained), norm(b.after), norm(b.before), norm(residual), scaled});
}

template <Scalar T>
void potrs(Trial<T>& t) {
  solve(t, ROUTINE(potrs), true);
}

template <Scalar T>
void posv(Trial<T>& t) {
  solve(t, ROUTINE(posv), false);
}

constexpr std::string_view solve_columns = "uplo n nrhs lda ldb seedA seedB";
constexpr std::string_view solve_checks = "||A|| ||A-fact(A)|| ||X|| ||B|| ||Ax-b|| residual";

constexpr std::array<Routine, 3> routines{{
    {"potrf", "uplo n lda seedA", "", ALL_PRECISIONS(potrf)},
    {"potrs", solve_columns, solve_checks, ALL_PRECISIONS(potrs)},
    {"posv", solve_columns, solve_checks, ALL_PRECISIONS(posv)},
}};

}  // namespace

std::span<const Routine> cholesky_routines() { return routines; }

}  // namespace anole::testing
