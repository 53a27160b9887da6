#include "trial.hpp"

namespace anole::testing {
namespace {

template <Scalar T>
void laset(Trial<T>& t) {
  const int n = t.n();
  const int m = t.size("m", n);
  auto& a = t.random('A', m, n);
  t.time(0, ROUTINE(laset), t.uplo(), sizes(m, n), t.alpha(), t.beta(), a);
  if (!t.checking()) return;
  const auto set = Dense<T>::of(
      m, n, [x = t.alpha(), d = t.beta()](Index i, Index j) { return i == j ? d : x; });
  t.verdict(norm(a.after - blend(part(t.uplo()), set, a.before)), 0);
}

template <Scalar T>
void lacpy(Trial<T>& t) {
  const int n = t.n();
  const int m = t.size("m", n);
  auto& a = t.random('A', m, n);
  auto& b = t.random('B', m, n);
  t.time(0, ROUTINE(lacpy), t.uplo(), sizes(m, n), a, b);
  if (t.checking()) t.verdict(norm(b.after - blend(part(t.uplo()), a.before, b.before)), 0);
}

template <Scalar T>
void geadd(Trial<T>& t) {
  const int n = t.n();
  const int m = t.size("m", n);
  auto& a = t.random('A', m, n, t.trans());
  auto& b = t.random('B', m, n);
  t.time(FLOPS(gemm)(m, n, 1), ROUTINE(geadd), t.trans(), sizes(m, n), t.alpha(), a, t.beta(), b);
  if (!t.checking()) return;
  const Dense<T> term = op(t.trans(), a.before);
  const double scale = std::abs(t.alpha()) * norm(term) + std::abs(t.beta()) * norm(b.before);
  t.verdict(in_ulps(b.after - sum<T>(t.alpha(), term, t.beta(), b.before), scale), blas_bound);
}

template <Scalar T>
void lange(Trial<T>& t) {
  const cham_normtype_t kind = t.choice("norm", ChamMaxNorm);
  const int n = t.n();
  const int m = t.size("m", n);
  auto& a = t.random('A', m, n);
  Real<T> value = 0;
  t.time(1.0 * m * n, ROUTINE(lange), kind, sizes(m, n), a, Result<Real<T>>{&value});
  if (!t.checking()) return;
  const double expected = norm(a.before, "O??FI?M"[kind - ChamOneNorm]);
  t.verdict(std::abs(value - expected), blas_bound * (m + n) * epsilon<T> * expected);
}

template <Scalar T>
void plrnt(Trial<T>& t) {
  const int n = t.n();
  const int m = t.size("m", n);
  auto& a = t.matrix('A', m, n);
  t.time(0, ROUTINE(plrnt), sizes(m, n), a, t.seed('A'));
  if (t.checking()) t.verdict(norm(a.after - random_matrix<T>(m, n, t.seed('A'))), 0);
}

template <Scalar T>
void generate_symmetric(Trial<T>& t, const auto& routine, bool is_hermitian, auto bump) {
  auto& a = t.matrix('A', t.n(), t.n());
  t.time(0, routine, bump, t.uplo(), sizes(t.n()), a, t.seed('A'));
  if (!t.checking()) return;
  const Dense<T> expected = random_symmetric<T>(is_hermitian, bump, t.n(), t.seed('A'));
  t.verdict(norm(triangle(part(t.uplo()), a.after - expected)), 0);
}

template <Scalar T>
void plgsy(Trial<T>& t) {
  generate_symmetric(t, ROUTINE(plgsy), false, t.scalar("bump", t.n()));
}

template <Scalar T>
void plghe(Trial<T>& t) {
  generate_symmetric(t, ROUTINES(plgsy, plghe), true, std::real(t.scalar("bump", t.n())));
}

constexpr std::array<Routine, 7> routines{{
    {"laset", "uplo m n lda alpha beta seedA", "", ALL_PRECISIONS(laset)},
    {"lacpy", "uplo m n lda ldb seedA seedB", "", ALL_PRECISIONS(lacpy)},
    {"geadd", "trans m n lda ldb alpha beta seedA seedB", "", ALL_PRECISIONS(geadd)},
    {"lange", "norm m n lda seedA", "", ALL_PRECISIONS(lange)},
    {"plrnt", "m n lda seedA", "", ALL_PRECISIONS(plrnt)},
    {"plgsy", "uplo n lda bump seedA", "", ALL_PRECISIONS(plgsy)},
    {"plghe", "uplo n lda bump seedA", "", COMPLEX_ONLY(plghe)},
}};

}  // namespace

std::span<const Routine> elementwise_routines() { return routines; }

}  // namespace anole::testing
