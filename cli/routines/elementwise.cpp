#include <sstream>

#include "cli/run_case.hpp"

namespace anole::cli {
namespace elementwise_family {

template <Scalar T>
void laset(RunCase<T>& t) {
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
void lacpy(RunCase<T>& t) {
  const int n = t.n();
  const int m = t.size("m", n);
  auto& a = t.random('A', m, n);
  auto& b = t.random('B', m, n);
  t.time(0, ROUTINE(lacpy), t.uplo(), sizes(m, n), a, b);
  if (t.checking()) t.verdict(norm(b.after - blend(part(t.uplo()), a.before, b.before)), 0);
}

template <Scalar T>
void geadd(RunCase<T>& t) {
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
void tradd(RunCase<T>& t) {
  const int n = t.n();
  const int m = t.size("m", n);
  auto& a = t.random('A', m, n, t.trans());
  auto& b = t.random('B', m, n);
  t.time(FLOPS(gemm)(m, n, 1) / 2, ROUTINE(tradd), t.uplo(), t.trans(), sizes(m, n), t.alpha(), a,
         t.beta(), b);
  if (!t.checking()) return;
  const Dense<T> term = op(t.trans(), a.before);
  const Dense<T> expected =
      blend(part(t.uplo()), sum<T>(t.alpha(), term, t.beta(), b.before), b.before);
  const double scale = std::abs(t.alpha()) * norm(term) + std::abs(t.beta()) * norm(b.before);
  t.verdict(in_ulps(b.after - expected, scale), blas_bound);
}

template <Scalar T>
void lascal(RunCase<T>& t) {
  const int n = t.n();
  const int m = t.size("m", n);
  auto& a = t.random('A', m, n);
  t.time(0, ROUTINE(lascal), t.uplo(), sizes(m, n), t.alpha(), a);
  if (!t.checking()) return;
  const Dense<T> expected = blend(part(t.uplo()), sum<T>(t.alpha(), a.before, 0, {}), a.before);
  t.verdict(in_ulps(a.after - expected, norm(expected)), blas_bound);
}

template <Scalar T>
void judge_norm(RunCase<T>& t, cham_normtype_t kind, double value, const Dense<T>& a) {
  const double expected = norm(a, "O??FI?M"[kind - ChamOneNorm]);
  t.verdict(std::abs(value - expected), blas_bound * (a.rows + a.cols) * epsilon<T> * expected);
}

template <Scalar T>
void lange(RunCase<T>& t) {
  const cham_normtype_t kind = t.choice("norm", ChamMaxNorm);
  const int n = t.n();
  const int m = t.size("m", n);
  auto& a = t.random('A', m, n);
  Real<T> value = 0;
  t.time(1.0 * m * n, ROUTINE(lange), kind, sizes(m, n), a, Result<Real<T>>{&value});
  if (t.checking()) judge_norm(t, kind, value, a.before);
}

template <Scalar T>
void mirrored_norm(RunCase<T>& t, const auto& routine, bool is_hermitian) {
  const cham_normtype_t kind = t.choice("norm", ChamMaxNorm);
  const int n = t.n();
  auto& a = t.random('A', n, n);
  Real<T> value = 0;
  t.time(1.0 * n * n, routine, kind, t.uplo(), sizes(n), a, Result<Real<T>>{&value});
  if (t.checking()) judge_norm(t, kind, value, mirrored(is_hermitian, part(t.uplo()), a.before));
}

template <Scalar T>
void lansy(RunCase<T>& t) {
  mirrored_norm(t, ROUTINE(lansy), false);
}

template <Scalar T>
void lanhe(RunCase<T>& t) {
  mirrored_norm(t, ROUTINES(lansy, lanhe), true);
}

template <Scalar T>
void lantr(RunCase<T>& t) {
  const cham_normtype_t kind = t.choice("norm", ChamMaxNorm);
  const cham_diag_t diag = t.choice("diag", ChamNonUnit);
  const int n = t.n();
  const int m = t.size("m", n);
  auto& a = t.random('A', m, n);
  Real<T> value = 0;
  t.time(0.5 * m * n, ROUTINE(lantr), kind, t.uplo(), diag, sizes(m, n), a,
         Result<Real<T>>{&value});
  if (!t.checking()) return;
  judge_norm(t, kind, value, triangle(part(t.uplo()), a.before, static_cast<Diag>(diag)));
}

template <Scalar T>
void plrnt(RunCase<T>& t) {
  const int n = t.n();
  const int m = t.size("m", n);
  auto& a = t.matrix('A', m, n);
  t.time(0, ROUTINE(plrnt), sizes(m, n), a, t.seed('A'));
  if (t.checking()) t.verdict(norm(a.after - random_matrix<T>(m, n, t.seed('A'))), 0);
}

template <Scalar T>
void generate_symmetric(RunCase<T>& t, const auto& routine, bool is_hermitian, auto bump) {
  auto& a = t.matrix('A', t.n(), t.n());
  t.time(0, routine, bump, t.uplo(), sizes(t.n()), a, t.seed('A'));
  if (!t.checking()) return;
  const Dense<T> expected = random_symmetric<T>(is_hermitian, bump, t.n(), t.seed('A'));
  t.verdict(norm(triangle(part(t.uplo()), a.after - expected)), 0);
}

template <Scalar T>
void plgsy(RunCase<T>& t) {
  generate_symmetric(t, ROUTINE(plgsy), false, t.scalar("bump", t.n()));
}

template <Scalar T>
void plghe(RunCase<T>& t) {
  generate_symmetric(t, ROUTINES(plgsy, plghe), true, std::real(t.scalar("bump", t.n())));
}

template <Scalar T>
void plgtr(RunCase<T>& t) {
  const int n = t.n();
  const int m = t.size("m", n);
  const T bump = t.scalar("bump", n);
  auto& a = t.matrix('A', m, n);
  t.time(0, ROUTINE(plgtr), bump, t.uplo(), sizes(m, n), a, t.seed('A'));
  if (!t.checking()) return;
  t.verdict(norm(triangle(part(t.uplo()), a.after - random_trapezoid<T>(bump, m, n, t.seed('A')))),
            0);
}

// Prints to memory, and reads the numbers back. The blocking form stands in for an asynchronous
// one.
template <Scalar T>
void print(RunCase<T>& t) {
  const int n = t.n();
  const int m = t.size("m", n);
  auto& a = t.random('A', m, n);
  std::string text;
  const auto to_text = [&text](auto level, auto... arguments) {
    char* buffer = nullptr;
    std::size_t length = 0;
    std::FILE* file = open_memstream(&buffer, &length);
    if (file == nullptr) throw std::bad_alloc();
    const int status = level(file, "A", arguments...);
    std::fclose(file);
    text.assign(buffer, length);
    std::free(buffer);
    return status;
  };
  const auto lapack = [&](auto... arguments) {
    return to_text(TWINS(CHAMELEON_, print, print), arguments...);
  };
  const auto tile = [&](cham_uplo_t uplo, CHAM_desc_t* desc, auto... /*sequence*/) {
    return to_text(TWINS(CHAMELEON_, print_Tile, print_Tile), uplo, desc);
  };
  t.time(0, Levels(lapack, tile, tile), t.uplo(), sizes(m, n), a);
  if (!t.checking()) return;
  std::istringstream words(text);
  std::string word;
  int wrong = words >> word && word == "A" ? 0 : 1;
  for (Index i = 0; i < m; ++i) {
    for (Index j = 0; j < n; ++j) {
      T x = 0;
      const bool right = inside(part(t.uplo()), i, j) ? words >> x && x == a.before(i, j)
                                                      : words >> word && word == ".";
      wrong += right ? 0 : 1;
    }
  }
  t.verdict(wrong, 0);
}

constexpr std::array<Routine, 14> routines{{
    {"laset", "uplo m n lda alpha beta seedA", "", ALL_PRECISIONS(laset)},
    {"lacpy", "uplo m n lda ldb seedA seedB", "", ALL_PRECISIONS(lacpy)},
    {"geadd", "trans m n lda ldb alpha beta seedA seedB", "", ALL_PRECISIONS(geadd)},
    {"tradd", "uplo trans m n lda ldb alpha beta seedA seedB", "", ALL_PRECISIONS(tradd)},
    {"lascal", "uplo m n lda alpha seedA", "", ALL_PRECISIONS(lascal)},
    {"lange", "norm m n lda seedA", "", ALL_PRECISIONS(lange)},
    {"lansy", "norm uplo n lda seedA", "", ALL_PRECISIONS(lansy)},
    {"lanhe", "norm uplo n lda seedA", "", COMPLEX_ONLY(lanhe)},
    {"lantr", "norm uplo diag m n lda seedA", "", ALL_PRECISIONS(lantr)},
    {"plrnt", "m n lda seedA", "", ALL_PRECISIONS(plrnt)},
    {"plgsy", "uplo n lda bump seedA", "", ALL_PRECISIONS(plgsy)},
    {"plghe", "uplo n lda bump seedA", "", COMPLEX_ONLY(plghe)},
    {"plgtr", "uplo m n lda bump seedA", "", ALL_PRECISIONS(plgtr)},
    {"print", "uplo m n lda seedA", "", ALL_PRECISIONS(print)},
}};

}  // namespace elementwise_family

std::span<const Routine> elementwise_routines() { return elementwise_family::routines; }

}  // namespace anole::cli
