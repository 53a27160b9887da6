// The indefinite factorization, and the routines that are made of others.
#include "cli/run_case.hpp"

namespace anole::cli {
namespace derived_family {

template <Scalar T>
void judge_solution(RunCase<T>& t, const Dense<T>& a, const Dense<T>& x, const Dense<T>& b) {
  t.verdict(in_ulps(a * x - b, norm(a) * norm(x) * a.rows), solver_bound);
}

// The factors are opaque, so a solve judges them.
template <Scalar T>
void aasen(RunCase<T>& t) {
  t.random_hermitian('A', 0);
  t.run();
  if (!t.checked()) return;
  CHAM_desc_t* x = CHAMELEON_Desc_Copy(t.a, CHAMELEON_MAT_ALLOC_TILE);
  must(TWINS(CHAMELEON_, plrnt_Tile, plrnt_Tile)(x, 1));
  must(TWINS(CHAMELEON_, sytrs_aa_Tile, sytrs_aa_Tile)(t.reflectors(), x));
  const Dense<T> solution = t.gather(x);
  must(CHAMELEON_Desc_Destroy(&x));
  if (CHAMELEON_Comm_rank() != 0) return;
  judge_solution(t, mirrored(t.hermitian(), t.uplo(), t.a.before), solution,
                 random_matrix<T>(t.v.n, t.v.n, 1));
}

// sytrs takes any triangle as a factor.
template <Scalar T>
void symmetric(RunCase<T>& t) {
  t.random_hermitian('A', t.v.n);
  if (!t.run()) return;
  const Dense<T> factor = triangle(t.uplo(), t.a.after);
  const Dense<T> product =
      t.uplo() == Uplo::Lower ? factor * transpose(factor) : transpose(factor) * factor;
  const Dense<T> a = t.name() == "sytrs" ? product : mirrored(false, t.uplo(), t.a.before);
  t.verdict(in_ulps(a - product, norm(a) * t.v.n), solver_bound);
  if (t.name() != "sytrf") judge_solution(t, a, t.b.after, t.b.before);
}

template <Scalar T>
void potrimm(RunCase<T>& t) {
  t.random_hermitian('A', t.v.n);
  if (!t.run()) return;
  judge_solution(t, hermitian(t.uplo(), t.a.before), adjoint(t.c.after), adjoint(t.b.before));
}

template <Scalar T>
void plrnk(RunCase<T>& t) {
  t.blank('A');
  if (!t.run()) return;
  const Dense<T> x = random_matrix<T>(t.v.m, t.v.k, t.seed('A'));
  const Dense<T> y = random_matrix<T>(t.v.k, t.v.n, t.seed('B'));
  t.verdict(in_ulps(t.a.after - x * y, norm(x) * norm(y)), blas_bound);
}

// -J X J / 2, where X has the squares and J centres.
template <Scalar T>
void gram(RunCase<T>& t) {
  if (!t.run()) return;
  const Index n = t.v.n;
  const Dense<T> a = t.uplo() == Uplo::General ? t.a.before : mirrored(false, t.uplo(), t.a.before);
  const auto x = Dense<T>::of(n, n, [&](Index i, Index j) { return -a(i, j) * a(i, j) / T{2}; });
  const auto centring = Dense<T>::of(
      n, n, [n](Index i, Index j) { return T(i == j ? 1 : 0) - T{1} / static_cast<Real<T>>(n); });
  const Dense<T> expected = blend(t.uplo(), centring * x * centring, t.a.before);
  t.verdict(in_ulps(t.a.after - expected, norm(x) * n), blas_bound);
}

constexpr std::string_view columns = "uplo n lda seedA";
constexpr std::string_view solve_columns = "uplo n nrhs lda ldb seedA seedB";

constexpr Recipe recipes[]{
    {"SytrfAa", columns, "", ANOLE_BODIES(aasen)},
    {"HetrfAa", columns, "", ANOLE_BODIES(aasen)},
    {"Sytrf", columns, "", ANOLE_BODIES(symmetric)},
    {"Sytrs", solve_columns, "", ANOLE_BODIES(symmetric)},
    {"Sysv", solve_columns, "", ANOLE_BODIES(symmetric)},
    {"Potrimm", "uplo n lda ldb ldc seedA seedB", "", ANOLE_BODIES(potrimm)},
    {"Plrnk", "m n k lda seedA seedB", "", ANOLE_BODIES(plrnk)},
    {"Gram", columns, "", ANOLE_BODIES(gram)},
};

}  // namespace derived_family

std::span<const Recipe> derived_recipes() { return derived_family::recipes; }

}  // namespace anole::cli
