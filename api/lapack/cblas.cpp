// libanole_lapack: the symbols of CBLAS, whose calls are put in Fortran's terms.
#include <string_view>

#include "api/dropin/routines.hpp"

namespace anole::dropin {
namespace {

// Integers and enumerators are values here. Each fills a register or a place on the stack, so a
// Word can carry it, whatever its width.
int value_in(Word x) { return static_cast<int>(reinterpret_cast<std::intptr_t>(x)); }

// The letter for an enumerator. `letters` are those from `first` on.
char letter_of(Word x, int first, std::string_view letters) {
  const auto place = static_cast<unsigned>(value_in(x)) - first;
  return place < letters.size() ? letters[place] : '?';
}

// `given` has values where Fortran has addresses, but for the scalars. A row-major call is the
// column-major one on the transposes.
void translate(Symbol& symbol, Routine routine, bool complex, Word layout, Arguments given,
               const Symbol::Forward& forward) {
  using enum Routine;
  const bool hermitian = routine == Herk || routine == Her2k;
  const bool rank_k = hermitian || routine == Syrk || routine == Syr2k;
  const char order = letter_of(layout, 101, "RC");
  if (order == '?') return forward(given);
  const bool rows = order == 'R';
  if (rows && !rank_k) std::swap(given.m, given.n);
  if (rows && routine == Gemm) std::swap(given.transa, given.transb);
  if (rows && (routine == Gemm || routine == Her2k)) {
    std::swap(given.a, given.b);
    std::swap(given.lda, given.ldb);
  }
  const char* const flipped = hermitian ? "C?N" : complex ? "TN?" : "TNN";
  char side = letter_of(given.side, 141, rows ? "RL" : "LR");
  char uplo = letter_of(given.uplo, 121, rows ? "LU" : "UL");
  char transa = letter_of(given.transa, 111, rows && rank_k ? flipped : "NTC");
  char transb = letter_of(given.transb, 111, "NTC");
  char diag = letter_of(given.diag, 131, "NU");

  Arguments x = given;
  x.side = &side, x.uplo = &uplo, x.transa = &transa, x.transb = &transb, x.diag = &diag;
  x.m = rank_k ? nullptr : &given.m;
  x.n = &given.n;
  x.k = rank_k || routine == Gemm ? &given.k : nullptr;
  x.lda = &given.lda, x.ldb = &given.ldb, x.ldc = &given.ldc;
  symbol.handle(x, forward);
}

}  // namespace

/// Real scalars are values, and complex ones have addresses.
template <class Alpha, class Beta>
struct Cblas : Arguments {
  Word layout;
  Alpha alpha;
  Beta beta;

  static int low_half(Word x) { return value_in(x); }

  void pass(Symbol& symbol, auto forward) {
    const auto address = []<class T>(T& x) -> Word {
      if constexpr (std::same_as<T, Word>) {
        return x;
      } else {
        return &x;
      }
    };
    Arguments given = *this;
    given.alpha = address(alpha);
    given.beta = address(beta);
    translate(symbol, symbol.routine, std::same_as<Alpha, Word>, layout, given,
              [&](const Arguments& /*unchanged*/) { forward(*this); });
  }
};

template <class T, bool IsReal>
using Passed = std::conditional_t<IsReal, decltype(std::real(T{})), Word>;
template <class T, Routine R>
using CblasFor =
    Cblas<Passed<T, std::floating_point<T> || R == Routine::Herk>,
          Passed<T, std::floating_point<T> || R == Routine::Herk || R == Routine::Her2k>>;

// clang-format off
#define MATRIX(_, x) _(x) _(ld##x)
#define LENGTH(_, k)
#define C_GEMM(_, Z) _(layout) GEMM(_, Z)
#define C_SYMM(_, Z) _(layout) SYMM(_, Z)
#define C_SYRK(_, Z) _(layout) SYRK(_, Z)
#define C_SYR2K(_, Z) _(layout) SYR2K(_, Z)
#define C_TRSM(_, Z) _(layout) TRSM(_, Z)

#define SPELLING(function, integers, p, T, name, routine, list) \
  ANOLE_ENTRY(function, p##name, routine, integers, p, C_##list, CblasFor<T, Routine::routine>)
#define SPELLINGS(p, T, name, ...)                                      \
  SPELLING(cblas_##p##name, AsNext, p, T, name, __VA_ARGS__)            \
  SPELLING(cblas_##p##name##64_, Wide, p, T, name, __VA_ARGS__)         \
  SPELLING(cblas_##p##name##_64, Wide, p, T, name, __VA_ARGS__)         \
  SPELLING(scipy_cblas_##p##name, Narrow, p, T, name, __VA_ARGS__)      \
  SPELLING(scipy_cblas_##p##name##64_, Wide, p, T, name, __VA_ARGS__)

ANOLE_BLAS_ROUTINES(SPELLINGS)
// clang-format on

#undef MATRIX
#undef LENGTH
#undef SPELLINGS

}  // namespace anole::dropin
