#include "cli/run_case.hpp"

namespace anole::cli {
namespace cholesky_family {

// A minus the product of its factors.
template <Scalar T>
Dense<T> factor_error(cham_uplo_t uplo, const Dense<T>& a, const Dense<T>& factor) {
  return hermitian(part(uplo), a) - cholesky_product(part(uplo), factor);
}

template <Scalar T>
void potrf(RunCase<T>& t) {
  const int n = t.n();
  auto& a = t.random_hermitian('A', t.uplo(), n, n);
  t.time(FLOPS(potrf)(n), ROUTINE(potrf), t.uplo(), sizes(n), a);
  if (!t.checking()) return;
  const double scale = norm(hermitian(part(t.uplo()), a.before)) * n;
  t.verdict(in_ulps(factor_error(t.uplo(), a.before, a.after), scale), solver_bound);
}

template <Scalar T>
void solve(RunCase<T>& t, const auto& routine, bool factored) {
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
void potrs(RunCase<T>& t) {
  solve(t, ROUTINE(potrs), true);
}

template <Scalar T>
void posv(RunCase<T>& t) {
  solve(t, ROUTINE(posv), false);
}

template <Scalar T>
Operand<T>& random_factor(RunCase<T>& t) {
  auto& a = t.random_hermitian('A', t.uplo(), t.n(), t.n());
  must(TWINS(CHAMELEON_, potrf_Tile, potrf_Tile)(t.uplo(), a.desc.get()));
  return a;
}

// Also checks that the other triangle of X is as it was.
template <Scalar T>
void judge_inverse(RunCase<T>& t, const Operand<T>& x, const Dense<T>& a, const Dense<T>& inverse) {
  Dense<T> residual = a * inverse;
  for (Index k = 0; k < a.rows; ++k) residual(k, k) -= 1;
  t.verdict(norm(blend(part(t.uplo()), x.before, x.after) - x.before), 0);
  t.verdict(in_ulps(residual, norm(a) * norm(inverse) * a.rows), solver_bound);
}

template <Scalar T>
void trtri(RunCase<T>& t) {
  const cham_diag_t diag = t.choice("diag", ChamNonUnit);
  const int n = t.n();
  auto& a = t.random_hermitian('A', t.uplo(), n, n);
  if (diag == ChamUnit) {  // or the inverse would overflow
    must(TWINS(CHAMELEON_, lascal_Tile, lascal_Tile)(t.uplo(), Real<T>{1} / std::max(n, 1),
                                                     a.desc.get()));
  }
  t.time(FLOPS(trtri)(n), ROUTINE(trtri), t.uplo(), diag, sizes(n), a);
  if (!t.checking()) return;
  judge_inverse(t, a, triangle(part(t.uplo()), a.before, static_cast<Diag>(diag)),
                triangle(part(t.uplo()), a.after, static_cast<Diag>(diag)));
}

template <Scalar T>
void lauum(RunCase<T>& t) {
  const int n = t.n();
  auto& a = t.random_hermitian('A', t.uplo(), n, 0);
  t.time(FLOPS(potri)(n) - FLOPS(trtri)(n), ROUTINE(lauum), t.uplo(), sizes(n), a);
  if (!t.checking()) return;
  const Uplo uplo = part(t.uplo());
  const Dense<T> tri = triangle(uplo, a.before);
  const Dense<T> expected =
      blend(uplo, uplo == Uplo::Lower ? adjoint(tri) * tri : tri * adjoint(tri), a.before);
  t.verdict(in_ulps(a.after - expected, norm(tri) * norm(tri, 'I')), blas_bound);
}

template <Scalar T>
void invert(RunCase<T>& t, const auto& routine, bool factored) {
  const int n = t.n();
  auto& a = factored ? random_factor(t) : t.random_hermitian('A', t.uplo(), n, n);
  t.time((factored ? 0 : FLOPS(potrf)(n)) + FLOPS(potri)(n), routine, t.uplo(), sizes(n), a);
  if (!t.checking()) return;
  judge_inverse(t, a, random_symmetric<T>(true, n, n, t.seed('A')),
                hermitian(part(t.uplo()), a.after));
}

template <Scalar T>
void potri(RunCase<T>& t) {
  invert(t, ROUTINE(potri), true);
}

template <Scalar T>
void poinv(RunCase<T>& t) {
  invert(t, ROUTINE(poinv), false);
}

template <Scalar T>
void pocon(RunCase<T>& t) {
  const int n = t.n();
  auto& a = t.random_hermitian('A', t.uplo(), n, n);
  const Real<T> anorm =
      TWINS(CHAMELEON_, lansy_Tile, lanhe_Tile)(ChamOneNorm, t.uplo(), a.desc.get());
  must(TWINS(CHAMELEON_, potrf_Tile, potrf_Tile)(t.uplo(), a.desc.get()));
  Real<T> rcond = 0;
  t.time(0, storing_in(&rcond, ROUTINE(pocon)), t.uplo(), sizes(n), a, anorm,
         Result<Real<T>>{&rcond});
  if (!t.checking()) return;
  const double exact =
      n == 0 ? 1 : 1 / (anorm * norm(inverse_from_factor(part(t.uplo()), a.before)));
  t.verdict(exact / rcond, 1 + solver_bound * n * epsilon<T>);
  t.verdict(rcond / exact, 3, {rcond, exact});
}

template <Scalar T>
void logdet(RunCase<T>& t) {
  const int n = t.n();
  auto& a = random_factor(t);
  double value = 0;
  t.time(0, storing_in(&value, ROUTINE(logdet)), sizes(n), a, Result<double>{&value});
  if (!t.checking()) return;
  double expected = 0;
  for (Index k = 0; k < n; ++k) expected += 2 * std::log(double{std::real(a.before(k, k))});
  t.verdict(std::abs(value - expected), blas_bound * n * epsilon<double> * std::abs(expected));
}

constexpr std::string_view solve_columns = "uplo n nrhs lda ldb seedA seedB";
constexpr std::string_view solve_checks = "||A|| ||A-fact(A)|| ||X|| ||B|| ||Ax-b|| residual";

constexpr std::array<Routine, 9> routines{{
    {"potrf", "uplo n lda seedA", "", ALL_PRECISIONS(potrf)},
    {"potrs", solve_columns, solve_checks, ALL_PRECISIONS(potrs)},
    {"posv", solve_columns, solve_checks, ALL_PRECISIONS(posv)},
    {"trtri", "uplo diag n lda seedA", "", ALL_PRECISIONS(trtri)},
    {"lauum", "uplo n lda seedA", "", ALL_PRECISIONS(lauum)},
    {"potri", "uplo n lda seedA", "", ALL_PRECISIONS(potri)},
    {"poinv", "uplo n lda seedA", "", ALL_PRECISIONS(poinv)},
    {"pocon", "uplo n lda seedA", "rcond exact", ALL_PRECISIONS(pocon)},
    {"logdet", "uplo n lda seedA", "", ALL_PRECISIONS(logdet)},
}};

}  // namespace cholesky_family

std::span<const Routine> cholesky_routines() { return cholesky_family::routines; }

}  // namespace anole::cli
