// <chameleon_lapack.h>, and its twins for Fortran. Compiled once per precision.
#include "api/chameleon/entry.hpp"
#include "api/precision.hpp"
// After the choice of complex types.
#include <chameleon_lapack.h>

#define NAME(routine) ANOLE_JOIN(CHAMELEON_, ANOLE_PRECISION, routine)
#define CBLAS(routine) ANOLE_JOIN(CHAMELEON_cblas_, ANOLE_PRECISION, routine)
#define LAPACKE(routine) ANOLE_JOIN(CHAMELEON_lapacke_, ANOLE_PRECISION, routine)
#define BLAS(routine) ANOLE_JOIN(chameleon_blas_, ANOLE_PRECISION, routine##_)
#define LAPACK(routine) ANOLE_JOIN(chameleon_lapack_, ANOLE_PRECISION, routine##_)

using namespace anole;
using namespace anole::c_api;

namespace {

using ByCblas = std::conditional_t<Complex<T>, const void*, T>;
using Letter = const char*;
using Int = const int*;

// An unknown letter becomes 0, which the routine refuses.
template <class Option>
Option option(char letter, std::string_view letters, std::initializer_list<Option> options,
              Option otherwise = {}) {
  const std::size_t place = letters.find(static_cast<char>(letter & ~('a' ^ 'A')));
  return place == std::string_view::npos ? otherwise : options.begin()[place];
}
auto trans_of(char c) { return option(c, "NTC", {ChamNoTrans, ChamTrans, ChamConjTrans}); }
auto uplo_of(char c) { return option(c, "UL", {ChamUpper, ChamLower}); }
auto any_uplo_of(char c) { return option(c, "UL", {ChamUpper, ChamLower}, ChamUpperLower); }
auto side_of(char c) { return option(c, "LR", {ChamLeft, ChamRight}); }
auto diag_of(char c) { return option(c, "NU", {ChamNonUnit, ChamUnit}); }
auto norm_of(char c) {
  return option(c == '1' ? 'O' : c, "OIMFE",
                {ChamOneNorm, ChamInfNorm, ChamMaxNorm, ChamFrobeniusNorm, ChamFrobeniusNorm});
}

// An argument of CBLAS or LAPACKE, as the LAPACK-layout calls take it.
template <class To, class From>
To translated(From x) {
  if constexpr (std::same_as<From, const void*>) {
    return *static_cast<const To*>(x);
  } else if constexpr (std::is_pointer_v<From>) {
    return const_cast<To>(x);
  } else {
    return static_cast<To>(x);
  }
}

template <class Result, class... Parameters>
Result by_columns(const char* function, int layout, Result (*routine)(Parameters...),
                  auto... arguments) {
  if (layout != CblasColMajor) {
    report(function,
           {0, -1, fmt::format("the layout is {}, but must be column-major (102)", layout)});
    return -1;
  }
  const Result result = routine(translated<Parameters>(arguments)...);
  const bool names_argument = result < 0 && result > CHAMELEON_ERR_NOT_INITIALIZED;
  return names_argument ? result - 1 : result;
}

}  // namespace

// Each of these defines the two forms of routines that have the same arguments.

#define DEFINE_SYMM(name)                                                                         \
  void CBLAS(name)(CBLAS_ORDER layout, CBLAS_SIDE side, CBLAS_UPLO uplo, int M, int N,            \
                   ByCblas alpha, const T* A, int lda, const T* B, int ldb, ByCblas beta, T* C,   \
                   int ldc) {                                                                     \
    by_columns(__func__, layout, NAME(name), side, uplo, M, N, alpha, A, lda, B, ldb, beta, C,    \
               ldc);                                                                              \
  }                                                                                               \
  void BLAS(name)(Letter side, Letter uplo, Int M, Int N, const T* alpha, T* A, Int lda, T* B,    \
                  Int ldb, const T* beta, T* C, Int ldc) {                                        \
    NAME(name)(side_of(*side), uplo_of(*uplo), *M, *N, *alpha, A, *lda, B, *ldb, *beta, C, *ldc); \
  }

#define DEFINE_SYRK(name, InC, InFortran)                                                         \
  void CBLAS(name)(CBLAS_ORDER layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, int N, int K,      \
                   InC alpha, const T* A, int lda, InC beta, T* C, int ldc) {                     \
    by_columns(__func__, layout, NAME(name), uplo, trans, N, K, alpha, A, lda, beta, C, ldc);     \
  }                                                                                               \
  void BLAS(name)(Letter uplo, Letter trans, Int N, Int K, const InFortran* alpha, T* A, Int lda, \
                  const InFortran* beta, T* C, Int ldc) {                                         \
    NAME(name)(uplo_of(*uplo), trans_of(*trans), *N, *K, *alpha, A, *lda, *beta, C, *ldc);        \
  }

#define DEFINE_SYR2K(name, InC, InFortran)                                                      \
  void CBLAS(name)(CBLAS_ORDER layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, int N, int K,    \
                   ByCblas alpha, const T* A, int lda, const T* B, int ldb, InC beta, T* C,     \
                   int ldc) {                                                                   \
    by_columns(__func__, layout, NAME(name), uplo, trans, N, K, alpha, A, lda, B, ldb, beta, C, \
               ldc);                                                                            \
  }                                                                                             \
  void BLAS(name)(Letter uplo, Letter trans, Int N, Int K, const T* alpha, T* A, Int lda, T* B, \
                  Int ldb, const InFortran* beta, T* C, Int ldc) {                              \
    NAME(name)                                                                                  \
    (uplo_of(*uplo), trans_of(*trans), *N, *K, *alpha, A, *lda, B, *ldb, *beta, C, *ldc);       \
  }

#define DEFINE_TRSM(name)                                                                          \
  void CBLAS(name)(CBLAS_ORDER layout, CBLAS_SIDE side, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans,    \
                   CBLAS_DIAG diag, int M, int N, ByCblas alpha, const T* A, int lda, T* B,        \
                   int ldb) {                                                                      \
    by_columns(__func__, layout, NAME(name), side, uplo, trans, diag, M, N, alpha, A, lda, B,      \
               ldb);                                                                               \
  }                                                                                                \
  void BLAS(name)(Letter side, Letter uplo, Letter trans, Letter diag, Int M, Int N,               \
                  const T* alpha, T* A, Int lda, T* B, Int ldb) {                                  \
    NAME(name)                                                                                     \
    (side_of(*side), uplo_of(*uplo), trans_of(*trans), diag_of(*diag), *M, *N, *alpha, A, *lda, B, \
     *ldb);                                                                                        \
  }

#define DEFINE_LANSY(name)                                                                    \
  R LAPACKE(name)(int layout, char norm, char uplo, int N, const T* A, int lda) {             \
    return by_columns(__func__, layout, NAME(name), norm_of(norm), uplo_of(uplo), N, A, lda); \
  }                                                                                           \
  R LAPACK(name)(Letter norm, Letter uplo, Int N, T * A, Int lda) {                           \
    return NAME(name)(norm_of(*norm), uplo_of(*uplo), *N, A, *lda);                           \
  }

#define DEFINE_POTRF(name)                                                     \
  int LAPACKE(name)(int layout, char uplo, int N, T* A, int lda) {             \
    return by_columns(__func__, layout, NAME(name), uplo_of(uplo), N, A, lda); \
  }                                                                            \
  void LAPACK(name)(Letter uplo, Int N, T * A, Int lda, int* info) {           \
    *info = NAME(name)(uplo_of(*uplo), *N, A, *lda);                           \
  }

#define DEFINE_POTRS(name, Element)                                                               \
  int LAPACKE(name)(int layout, char uplo, int N, int nrhs, Element* A, int lda, T* B, int ldb) { \
    return by_columns(__func__, layout, NAME(name), uplo_of(uplo), N, nrhs, A, lda, B, ldb);      \
  }                                                                                               \
  void LAPACK(name)(Letter uplo, Int N, Int nrhs, T * A, Int lda, T * B, Int ldb, int* info) {    \
    *info = NAME(name)(uplo_of(*uplo), *N, *nrhs, A, *lda, B, *ldb);                              \
  }

#pragma GCC visibility push(default)
extern "C" {

DEFINE_SYMM(symm)
DEFINE_SYRK(syrk, ByCblas, T)
DEFINE_SYR2K(syr2k, ByCblas, T)
DEFINE_TRSM(trmm)
DEFINE_TRSM(trsm)
DEFINE_LANSY(lansy)
DEFINE_POTRF(lauum)
DEFINE_POTRF(potrf)
DEFINE_POTRF(potri)
DEFINE_POTRS(potrs, const T)
DEFINE_POTRS(posv, T)
#if IS_COMPLEX
DEFINE_SYMM(hemm)
DEFINE_SYRK(herk, R, R)
DEFINE_SYR2K(her2k, R, R)
DEFINE_LANSY(lanhe)
#endif

void CBLAS(gemm)(CBLAS_ORDER layout, CBLAS_TRANSPOSE transA, CBLAS_TRANSPOSE transB, int M, int N,
                 int K, ByCblas alpha, const T* A, int lda, const T* B, int ldb, ByCblas beta, T* C,
                 int ldc) {
  by_columns(__func__, layout, NAME(gemm), transA, transB, M, N, K, alpha, A, lda, B, ldb, beta, C,
             ldc);
}
void BLAS(gemm)(Letter transA, Letter transB, Int M, Int N, Int K, const T* alpha, T* A, Int lda,
                T* B, Int ldb, const T* beta, T* C, Int ldc) {
  NAME(gemm)
  (trans_of(*transA), trans_of(*transB), *M, *N, *K, *alpha, A, *lda, B, *ldb, *beta, C, *ldc);
}

int LAPACKE(lacpy)(int layout, char uplo, int M, int N, const T* A, int lda, T* B, int ldb) {
  return by_columns(__func__, layout, NAME(lacpy), any_uplo_of(uplo), M, N, A, lda, B, ldb);
}
void LAPACK(lacpy)(Letter uplo, Int M, Int N, T* A, Int lda, T* B, Int ldb) {
  NAME(lacpy)(any_uplo_of(*uplo), *M, *N, A, *lda, B, *ldb);
}

int LAPACKE(laset)(int layout, char uplo, int M, int N, T alpha, T beta, T* A, int lda) {
  return by_columns(__func__, layout, NAME(laset), any_uplo_of(uplo), M, N, alpha, beta, A, lda);
}
void LAPACK(laset)(Letter uplo, Int M, Int N, const T* alpha, const T* beta, T* A, Int lda) {
  NAME(laset)(any_uplo_of(*uplo), *M, *N, *alpha, *beta, A, *lda);
}

R LAPACKE(lange)(int layout, char norm, int M, int N, const T* A, int lda) {
  return by_columns(__func__, layout, NAME(lange), norm_of(norm), M, N, A, lda);
}
R LAPACK(lange)(Letter norm, Int M, Int N, T* A, Int lda) {
  return NAME(lange)(norm_of(*norm), *M, *N, A, *lda);
}

R LAPACKE(lantr)(int layout, char norm, char uplo, char diag, int M, int N, const T* A, int lda) {
  return by_columns(__func__, layout, NAME(lantr), norm_of(norm), uplo_of(uplo), diag_of(diag), M,
                    N, A, lda);
}
R LAPACK(lantr)(Letter norm, Letter uplo, Letter diag, Int M, Int N, T* A, Int lda) {
  return NAME(lantr)(norm_of(*norm), uplo_of(*uplo), diag_of(*diag), *M, *N, A, *lda);
}

int LAPACKE(trtri)(int layout, char uplo, char diag, int N, T* A, int lda) {
  return by_columns(__func__, layout, NAME(trtri), uplo_of(uplo), diag_of(diag), N, A, lda);
}
void LAPACK(trtri)(Letter uplo, Letter diag, Int N, T* A, Int lda, int* info) {
  *info = NAME(trtri)(uplo_of(*uplo), diag_of(*diag), *N, A, *lda);
}
}
#pragma GCC visibility pop
