#include <sstream>

#include "cli/dense/spectra.hpp"
#include "cli/run_case.hpp"

namespace anole::cli {
namespace auxiliary_family {

template <Scalar T>
void laset(RunCase<T>& t) {
  if (!t.run()) return;
  const auto set = Dense<T>::of(
      t.v.m, t.v.n, [x = t.alpha(), d = t.beta()](Index i, Index j) { return i == j ? d : x; });
  t.verdict(norm(t.a.after - blend(t.uplo(), set, t.a.before)), 0);
}

template <Scalar T>
void lacpy(RunCase<T>& t) {
  if (t.run()) t.verdict(norm(t.b.after - blend(t.uplo(), t.a.before, t.b.before)), 0);
}

template <Scalar T>
void latro(RunCase<T>& t) {
  if (!t.run()) return;
  const Uplo uplo = t.trans() == ChamNoTrans ? t.uplo() : flip(t.uplo());
  t.verdict(norm(t.b.after - blend(uplo, op(t.trans(), t.a.before), t.b.before)), 0);
}

template <Scalar T>
void add(RunCase<T>& t) {
  if (!t.run()) return;
  const Dense<T> term = op(t.trans(), t.a.before);
  const Dense<T>& b = t.b.before;
  const Uplo uplo = t.name() == "geadd" ? Uplo::General : t.uplo();
  const Dense<T> expected = blend(uplo, sum<T>(t.alpha(), term, t.beta(), b), b);
  const double scale = std::abs(t.alpha()) * norm(term) + std::abs(t.beta()) * norm(b);
  t.verdict(in_ulps(t.b.after - expected, scale), blas_bound);
}

template <Scalar T>
void lascal(RunCase<T>& t) {
  if (!t.run()) return;
  const Dense<T> expected = blend(t.uplo(), sum<T>(t.alpha(), t.a.before, 0, {}), t.a.before);
  t.verdict(in_ulps(t.a.after - expected, norm(expected)), blas_bound);
}

template <Scalar T>
void judge_norm(RunCase<T>& t, const Dense<T>& a) {
  const double expected = norm(a, "O??FI?M"[t.v.norm - ChamOneNorm]);
  t.verdict(std::abs(t.result - expected), blas_bound * (a.rows + a.cols) * epsilon<T> * expected);
}
template <Scalar T>
void lange(RunCase<T>& t) {
  if (t.run()) judge_norm(t, t.a.before);
}
template <Scalar T>
void genm2(RunCase<T>& t) {
  t.magnitude = std::real(t.scalar("tol", 0.1));
  if (!t.run()) return;
  const double exact = two_norm(t.a.before);
  const double rounding = blas_bound * (t.v.m + t.v.n) * epsilon<T> * exact;
  t.verdict(t.result - exact, rounding);
  t.verdict(exact - t.result, t.magnitude * exact + rounding);
}
template <Scalar T>
void lansy(RunCase<T>& t) {
  if (t.run()) judge_norm(t, mirrored(t.hermitian(), t.uplo(), t.a.before));
}
template <Scalar T>
void lantr(RunCase<T>& t) {
  if (t.run()) judge_norm(t, triangle(t.uplo(), t.a.before, t.diag()));
}

template <Scalar T>
void plrnt(RunCase<T>& t) {
  t.blank('A');
  if (t.run()) t.verdict(norm(t.a.after - random_matrix<T>(t.v.m, t.v.n, t.seed('A'))), 0);
}

template <Scalar T>
void generate(RunCase<T>& t) {
  t.blank('A');
  if (!t.run()) return;
  const T bump = t.hermitian() ? std::real(t.scalar("bump", 0)) : t.scalar("bump", 0);
  const Dense<T> expected = t.name() == "plgtr"
                                ? random_trapezoid<T>(bump, t.v.m, t.v.n, t.seed('A'))
                                : random_symmetric<T>(t.hermitian(), bump, t.v.n, t.seed('A'));
  t.verdict(norm(triangle(t.uplo(), t.a.after - expected)), 0);
}

// Prints to a temporary file, and reads the numbers back.
template <Scalar T>
void print(RunCase<T>& t) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::tmpfile(), std::fclose);
  if (!file) throw std::runtime_error("cannot create a temporary file");
  t.file = file.get();
  if (!t.run()) return;
  std::string text(std::ftell(t.file), ' ');
  std::rewind(t.file);
  text.resize(std::fread(text.data(), 1, text.size(), t.file));
  std::istringstream words(text);
  std::string word;
  int wrong = words >> word && word == "A" ? 0 : 1;
  for (Index i = 0; i < t.v.m; ++i) {
    for (Index j = 0; j < t.v.n; ++j) {
      T x = 0;
      const bool right = inside(t.uplo(), i, j) ? words >> x && x == t.a.before(i, j)
                                                : words >> word && word == ".";
      wrong += right ? 0 : 1;
    }
  }
  t.verdict(wrong, 0);
}

constexpr Recipe recipes[]{
    {"Laset", "uplo m n lda alpha beta seedA", "", ANOLE_BODIES(laset)},
    {"Lacpy", "uplo m n lda ldb seedA seedB", "", ANOLE_BODIES(lacpy)},
    {"Latro", "uplo trans m n lda ldb seedA seedB", "", ANOLE_BODIES(latro)},
    {"Geadd", "trans m n lda ldb alpha beta seedA seedB", "", ANOLE_BODIES(add)},
    {"Tradd", "uplo trans m n lda ldb alpha beta seedA seedB", "", ANOLE_BODIES(add)},
    {"Lascal", "uplo m n lda alpha seedA", "", ANOLE_BODIES(lascal)},
    {"Lange", "norm m n lda seedA", "", ANOLE_BODIES(lange)},
    {"Genm2", "m n lda tol seedA", "", ANOLE_BODIES(genm2)},
    {"Lansy", "norm uplo n lda seedA", "", ANOLE_BODIES(lansy)},
    {"Lanhe", "norm uplo n lda seedA", "", ANOLE_BODIES(lansy)},
    {"Lantr", "norm uplo diag m n lda seedA", "", ANOLE_BODIES(lantr)},
    {"Plrnt", "m n lda seedA", "", ANOLE_BODIES(plrnt)},
    {"Plgsy", "uplo n lda bump seedA", "", ANOLE_BODIES(generate)},
    {"Plghe", "uplo n lda bump seedA", "", ANOLE_BODIES(generate)},
    {"Plgtr", "uplo m n lda bump seedA", "", ANOLE_BODIES(generate)},
    {"Print", "uplo m n lda seedA", "", ANOLE_BODIES(print)},
};

}  // namespace auxiliary_family

std::span<const Recipe> auxiliary_recipes() { return auxiliary_family::recipes; }

}  // namespace anole::cli
