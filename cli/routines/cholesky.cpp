#include "cli/routines/mixed.hpp"

namespace anole::cli {
namespace cholesky_family {

// Makes A positive definite, and factors it if the routine takes a factor.
template <Scalar T>
void prepare(RunCase<T>& t, bool factored) {
  t.random_hermitian('A', t.v.n);
  if (factored) must(TWINS(CHAMELEON_, potrf_Tile, potrf_Tile)(t.cham_uplo(), t.a));
}

template <Scalar T>
Dense<T> original(RunCase<T>& t) {
  if (t.a.loaded) return hermitian(t.uplo(), *t.a.loaded);
  return random_symmetric<T>(true, t.v.n, t.v.n, t.seed('A'));
}

// Returns the norm of A minus the product of its factors.
template <Scalar T>
double judge_factor(RunCase<T>& t, const Dense<T>& a) {
  const Dense<T> unexplained = a - cholesky_product(t.uplo(), t.a.after);
  t.verdict(in_ulps(unexplained, norm(a) * t.v.n), solver_bound);
  return norm(unexplained);
}

template <Scalar T>
void potrf(RunCase<T>& t) {
  prepare(t, false);
  if (t.run()) judge_factor(t, original(t));
}

template <Scalar T>
void solve(RunCase<T>& t) {
  prepare(t, t.name() == "potrs");
  if (!t.run()) return;
  const Dense<T> a = original(t);
  const double unexplained = judge_factor(t, a);
  const Dense<T> residual = a * t.b.after - t.b.before;
  const double scaled = in_ulps(residual, norm(a) * norm(t.b.after) * t.v.n);
  t.verdict(scaled, solver_bound,
            {norm(a), unexplained, norm(t.b.after), norm(t.b.before), norm(residual), scaled});
}

// Also checks that the other triangle is as it was.
template <Scalar T>
void judge_inverse(RunCase<T>& t, const Dense<T>& a, const Dense<T>& inverse) {
  Dense<T> residual = a * inverse;
  for (Index k = 0; k < a.rows; ++k) residual(k, k) -= 1;
  t.verdict(norm(blend(t.uplo(), t.a.before, t.a.after) - t.a.before), 0);
  t.verdict(in_ulps(residual, norm(a) * norm(inverse) * a.rows), solver_bound);
}

template <Scalar T>
void trtri(RunCase<T>& t) {
  prepare(t, false);
  if (t.diag() == Diag::Unit && !t.a.loaded) {  // or the inverse would overflow
    const auto order = static_cast<Real<T>>(std::max<Index>(t.v.n, 1));
    must(TWINS(CHAMELEON_, lascal_Tile, lascal_Tile)(t.cham_uplo(), 1 / order, t.a));
  }
  if (!t.run()) return;
  judge_inverse(t, triangle(t.uplo(), t.a.before, t.diag()),
                triangle(t.uplo(), t.a.after, t.diag()));
}

template <Scalar T>
void lauum(RunCase<T>& t) {
  t.random_hermitian('A', 0);
  if (!t.run()) return;
  const Dense<T> tri = triangle(t.uplo(), t.a.before);
  const Dense<T> product = t.uplo() == Uplo::Lower ? adjoint(tri) * tri : tri * adjoint(tri);
  t.verdict(in_ulps(t.a.after - blend(t.uplo(), product, t.a.before), norm(tri) * norm(tri, 'I')),
            blas_bound);
}

template <Scalar T>
void invert(RunCase<T>& t) {
  prepare(t, t.name() == "potri");
  if (t.run()) judge_inverse(t, original(t), hermitian(t.uplo(), t.a.after));
}

template <Scalar T>
void pocon(RunCase<T>& t) {
  prepare(t, false);
  t.magnitude = TWINS(CHAMELEON_, lansy_Tile, lanhe_Tile)(ChamOneNorm, t.cham_uplo(), t.a);
  must(TWINS(CHAMELEON_, potrf_Tile, potrf_Tile)(t.cham_uplo(), t.a));
  if (!t.run()) return;
  const double exact =
      t.v.n == 0 ? 1 : 1 / (t.magnitude * norm(inverse_from_factor(t.uplo(), t.a.before)));
  t.verdict(exact / t.result, 1 + solver_bound * t.v.n * epsilon<T>);
  t.verdict(t.result / exact, 3, {t.result, exact});
}

template <Scalar T>
void logdet(RunCase<T>& t) {
  t.v.uplo = t.setting("uplo", ChamUpper);
  prepare(t, true);
  if (!t.run()) return;
  double expected = 0;
  for (Index k = 0; k < t.v.n; ++k) expected += 2 * std::log(double{std::real(t.a.before(k, k))});
  t.verdict(std::abs(t.result - expected),
            blas_bound * t.v.n * epsilon<double> * std::abs(expected));
}

template <Scalar T>
void mixed_posv(RunCase<T>& t) {
  t.random_hermitian('A', std::real(t.scalar("bump", t.v.n)));
  if (t.run()) judge_refinement(t, hermitian(t.uplo(), t.a.before));
}

constexpr std::string_view columns = "uplo n lda seedA";
constexpr std::string_view solve_columns = "uplo n nrhs lda ldb seedA seedB";
constexpr std::string_view solve_checks = "||A|| ||A-fact(A)|| ||X|| ||B|| ||Ax-b|| residual";

constexpr Recipe recipes[]{
    {"Potrf", columns, "", ANOLE_BODIES(potrf)},
    {"Potrs", solve_columns, solve_checks, ANOLE_BODIES(solve)},
    {"Posv", solve_columns, solve_checks, ANOLE_BODIES(solve)},
    {"Trtri", "uplo diag n lda seedA", "", ANOLE_BODIES(trtri)},
    {"Lauum", columns, "", ANOLE_BODIES(lauum)},
    {"Potri", columns, "", ANOLE_BODIES(invert)},
    {"Poinv", columns, "", ANOLE_BODIES(invert)},
    {"Pocon", columns, "rcond exact", ANOLE_BODIES(pocon)},
    {"Logdet", columns, "", ANOLE_BODIES(logdet)},
    {"MixedPosv", "uplo n nrhs lda ldb ldc seedA seedB bump", "iter residual",
     ANOLE_BODIES(mixed_posv)},
};

}  // namespace cholesky_family

std::span<const Recipe> cholesky_recipes() { return cholesky_family::recipes; }

}  // namespace anole::cli
