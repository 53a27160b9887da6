#include "cli/dense/lu.hpp"

#include <random>

#include "cli/routines/mixed.hpp"

namespace anole::cli {
namespace lu_family {

// A is random. For a routine without pivots, it has a heavy diagonal.
template <Scalar T>
void prepare(RunCase<T>& t) {
  t.random('A');
  if (!t.name().ends_with("nopiv") || t.a.loaded) return;
  const auto weight = static_cast<Real<T>>(std::max(t.v.m, t.v.n));
  CHAM_desc_t* bump = CHAMELEON_Desc_Copy(t.a, CHAMELEON_MAT_ALLOC_TILE);
  must(TWINS(CHAMELEON_, laset_Tile, laset_Tile)(ChamUpperLower, 0, weight, bump));
  must(TWINS(CHAMELEON_, geadd_Tile, geadd_Tile)(ChamNoTrans, 1, bump, 1, t.a));
  must(CHAMELEON_Desc_Destroy(&bump));
}

template <Scalar T>
void factor(RunCase<T>& t) {
  must(TWINS(CHAMELEON_, getrf_Tile, getrf_Tile)(t.a, t.pivots(t.v.n)));
  must(CHAMELEON_Ipiv_Gather(t.pivots(t.v.n), t.ipiv.data(), 0));
}

template <Scalar T>
Dense<T> original(RunCase<T>& t) {
  return t.a.loaded ? *t.a.loaded : random_matrix<T>(t.v.n, t.v.n, t.seed('A'));
}

template <Scalar T>
void judge_solution(RunCase<T>& t, const Dense<T>& a) {
  const Dense<T>& x = t.b.after;
  const Dense<T> residual = a * x - t.b.before;
  const double scaled = in_ulps(residual, norm(a) * norm(x) * a.rows);
  t.verdict(scaled, solver_bound, {norm(a), norm(x), norm(t.b.before), norm(residual), scaled});
}

template <Scalar T>
void getrf(RunCase<T>& t) {
  prepare(t);
  if (!t.run()) return;
  const Dense<T>& a = t.a.before;
  const Dense<T> error = lu_product(t.a.after, t.ipiv) - a;
  t.verdict(in_ulps(error, norm(a) * a.cols), solver_bound, {norm(a), norm(error)});
}

template <Scalar T>
void getrs(RunCase<T>& t) {
  prepare(t);
  factor(t);
  if (t.run()) judge_solution(t, op(t.trans(), original(t)));
}

template <Scalar T>
void getrs_nopiv(RunCase<T>& t) {
  prepare(t);
  must(TWINS(CHAMELEON_, getrf_nopiv_Tile, getrf_nopiv_Tile)(t.a));
  if (t.run()) judge_solution(t, lu_product(t.a.before, {}));
}

template <Scalar T>
void gesv(RunCase<T>& t) {
  prepare(t);
  if (t.run()) judge_solution(t, t.a.before);
}

template <Scalar T>
void mixed_gesv(RunCase<T>& t) {
  if (t.run()) judge_refinement(t, t.a.before);
}

template <Scalar T>
void laswp(RunCase<T>& t) {
  const bool forward = t.setting("trans", ChamNoTrans) == ChamNoTrans;
  t.v.dir = forward ? ChamDirForward : ChamDirBackward;
  t.v.last = t.v.order();
  CHAM_ipiv_t* const pivots = t.pivots(t.v.last);
  std::mt19937_64 random(t.seed('B'));
  for (int& line : t.ipiv) line = 1 + static_cast<int>(random() % t.v.last);
  const std::vector<int> ipiv = t.ipiv;
  must(CHAMELEON_Ipiv_Init(pivots));
  if (!t.run()) return;
  const cham_trans_t as_rows = t.left() ? ChamNoTrans : ChamTrans;
  t.verdict(norm(op(as_rows, t.a.after) - swapped(op(as_rows, t.a.before), ipiv, forward)), 0);
}

template <Scalar T>
void getri(RunCase<T>& t) {
  prepare(t);
  factor(t);
  if (!t.run()) return;
  const Dense<T> a = original(t);
  Dense<T> residual = t.a.after * a;
  for (Index k = 0; k < a.rows; ++k) residual(k, k) -= 1;
  t.verdict(in_ulps(residual, norm(a) * norm(t.a.after) * a.rows), solver_bound);
}

// Any norm but Inf stands for One.
template <Scalar T>
void gecon(RunCase<T>& t) {
  const bool inf = t.v.norm == ChamInfNorm;
  t.v.norm = inf ? ChamInfNorm : ChamOneNorm;
  prepare(t);
  t.magnitude = TWINS(CHAMELEON_, lange_Tile, lange_Tile)(inf ? ChamInfNorm : ChamOneNorm, t.a);
  factor(t);
  if (!t.run()) return;
  const Dense<T> inverse = LapackLu<T>(original(t)).inverse();
  const double exact = t.v.n == 0 ? 1 : 1 / (t.magnitude * norm(inverse, inf ? 'I' : 'O'));
  t.verdict(exact / t.result, 1 + solver_bound * epsilon<T> / exact);
  t.verdict(t.result / exact, 3, {t.result, exact});
}

constexpr std::string_view factor_columns = "m n lda seedA", factor_checks = "||A|| ||A-fact(A)||";
constexpr std::string_view solve_columns = "n nrhs lda ldb seedA seedB";
constexpr std::string_view solve_checks = "||A|| ||X|| ||B|| ||Ax-b|| residual";

constexpr Recipe recipes[]{
    {"Getrf", factor_columns, factor_checks, ANOLE_BODIES(getrf)},
    {"Getrs", "trans n nrhs lda ldb seedA seedB", solve_checks, ANOLE_BODIES(getrs)},
    {"Gesv", solve_columns, solve_checks, ANOLE_BODIES(gesv)},
    {"Laswp", "side trans m n lda seedA seedB", "", ANOLE_BODIES(laswp)},
    {"Getri", "n lda seedA", "", ANOLE_BODIES(getri)},
    {"Gecon", "norm n lda seedA", "rcond exact", ANOLE_BODIES(gecon)},
    {"GetrfNopiv", factor_columns, factor_checks, ANOLE_BODIES(getrf)},
    {"GetrsNopiv", solve_columns, solve_checks, ANOLE_BODIES(getrs_nopiv)},
    {"GesvNopiv", solve_columns, solve_checks, ANOLE_BODIES(gesv)},
    {"MixedGesv", "n nrhs lda ldb ldc seedA seedB", "iter residual", ANOLE_BODIES(mixed_gesv)},
};

}  // namespace lu_family

std::span<const Recipe> lu_recipes() { return lu_family::recipes; }

}  // namespace anole::cli
