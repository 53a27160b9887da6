// The argument lists that LAPACK and ScaLAPACK share. They differ only in how a matrix is passed,
// for which the including file defines MATRIX(x), its parameters; FIELD(x), its part of a Call; and
// NAMES(x), the parameters' names.
#pragma once

#include "api/dropin/symbol.hpp"
#include "api/workspace_size.hpp"

namespace anole::dropin {

/// An eigensolver's workspaces. We need none, but the program must not notice.
template <class Real>
struct Workspaces {
  struct Lengths {
    double work, rwork, iwork;
  };

  [[nodiscard]] bool queried() const {
    return *lwork == -1 || *liwork == -1 || real_length() == -1;
  }
  /// For lengths that the next library has reported. It may have rounded them to the nearest Real,
  /// so one that is too large to be exact goes up to the next.
  void round_up() const {
    constexpr Real largest_exact = 2 / std::numeric_limits<Real>::epsilon();
    for (Real* length : {work, rwork}) {
      if (length == nullptr || *length < largest_exact) continue;
      *length = std::nextafter(*length, std::numeric_limits<Real>::max());
    }
  }
  /// Serves the call if they have these lengths, which it then reports in them.
  bool serve(Symbol& symbol, Call call, Lengths needed) const {
    call.enough_workspace = *lwork >= needed.work && *liwork >= needed.iwork &&
                            (rwork == nullptr || *lrwork >= needed.rwork);
    if (!symbol.serves(call)) return false;
    work[0] = rounded_up<Real>(needed.work);
    iwork[0] = static_cast<int>(needed.iwork);
    if (rwork != nullptr) work[1] = 0, rwork[0] = rounded_up<Real>(needed.rwork);
    return true;
  }

  Real* work;
  Int lwork;
  int* iwork;
  Int liwork;
  Real* rwork = nullptr;  ///< Only in a complex precision, where `work` holds pairs.
  Int lrwork = nullptr;

 private:
  [[nodiscard]] int real_length() const { return lrwork == nullptr ? 0 : *lrwork; }
};

}  // namespace anole::dropin

// clang-format off
#define ANOLE_GEMM(name, routine_) ANOLE_SYMBOL(name, std::min({*m, *n, *k}),                     \
  (Letter transa, Letter transb, Int m, Int n, Int k, Number alpha, MATRIX(a), MATRIX(b),         \
   Number beta, MATRIX(c), Length l1, Length l2),                                                 \
  (.routine = routine_, .transa = *transa, .transb = *transb, .m = *m, .n = *n, .k = *k,          \
   .alpha = alpha, .beta = beta, FIELD(a), FIELD(b), FIELD(c)),                                   \
  (transa, transb, m, n, k, alpha, NAMES(a), NAMES(b), beta, NAMES(c), l1, l2))

#define ANOLE_SYMM(name, routine_) ANOLE_SYMBOL(name, std::min(*m, *n),                           \
  (Letter side, Letter uplo, Int m, Int n, Number alpha, MATRIX(a), MATRIX(b), Number beta,       \
   MATRIX(c), Length l1, Length l2),                                                              \
  (.routine = routine_, .side = *side, .uplo = *uplo, .m = *m, .n = *n, .alpha = alpha,           \
   .beta = beta, FIELD(a), FIELD(b), FIELD(c)),                                                   \
  (side, uplo, m, n, alpha, NAMES(a), NAMES(b), beta, NAMES(c), l1, l2))

#define ANOLE_SYRK(name, routine_) ANOLE_SYMBOL(name, std::min(*n, *k),                           \
  (Letter uplo, Letter trans, Int n, Int k, Number alpha, MATRIX(a), Number beta, MATRIX(c),      \
   Length l1, Length l2),                                                                         \
  (.routine = routine_, .uplo = *uplo, .transa = *trans, .n = *n, .k = *k,                        \
   .alpha = alpha, .beta = beta, FIELD(a), FIELD(c)),                                             \
  (uplo, trans, n, k, alpha, NAMES(a), beta, NAMES(c), l1, l2))

#define ANOLE_TRSM(name, routine_) ANOLE_SYMBOL(name, std::min(*m, *n),                           \
  (Letter side, Letter uplo, Letter trans, Letter diag, Int m, Int n, Number alpha, MATRIX(a),    \
   MATRIX(b), Length l1, Length l2, Length l3, Length l4),                                        \
  (.routine = routine_, .side = *side, .uplo = *uplo, .transa = *trans, .diag = *diag, .m = *m,   \
  .n = *n, .alpha = alpha, FIELD(a), FIELD(b)),                                                   \
  (side, uplo, trans, diag, m, n, alpha, NAMES(a), NAMES(b), l1, l2, l3, l4))

#define ANOLE_POTRF(name, routine_) ANOLE_SYMBOL(name, *n,                                        \
  (Letter uplo, Int n, MATRIX(a), int* info, Length l1),                                          \
  (.routine = routine_, .uplo = *uplo, .n = *n, FIELD(a), .info = info),                          \
  (uplo, n, NAMES(a), info, l1))

// A driver factors, whatever the number of right-hand sides.
#define ANOLE_POTRS(name, routine_)                                                               \
  ANOLE_SYMBOL(name, routine_ == Routine::Posv ? *n : std::min(*n, *nrhs),                        \
  (Letter uplo, Int n, Int nrhs, MATRIX(a), MATRIX(b), int* info, Length l1),                     \
  (.routine = routine_, .uplo = *uplo, .n = *n, .nrhs = *nrhs, FIELD(a), FIELD(b), .info = info), \
  (uplo, n, nrhs, NAMES(a), NAMES(b), info, l1))

#define ANOLE_GETRF(name, routine_) ANOLE_SYMBOL(name, std::min(*m, *n),                          \
  (Int m, Int n, MATRIX(a), int* ipiv, int* info),                                                \
  (.routine = routine_, .m = *m, .n = *n, FIELD(a), .pivots = ipiv, .info = info),                \
  (m, n, NAMES(a), ipiv, info))

#define ANOLE_GETRS(name, routine_) ANOLE_SYMBOL(name, std::min(*n, *nrhs),                       \
  (Letter trans, Int n, Int nrhs, MATRIX(a), int* ipiv, MATRIX(b), int* info, Length l1),         \
  (.routine = routine_, .transa = *trans, .n = *n, .nrhs = *nrhs, FIELD(a), FIELD(b),             \
   .pivots = ipiv, .info = info),                                                                 \
  (trans, n, nrhs, NAMES(a), ipiv, NAMES(b), info, l1))

#define ANOLE_GESV(name, routine_) ANOLE_SYMBOL(name, *n,                                         \
  (Int n, Int nrhs, MATRIX(a), int* ipiv, MATRIX(b), int* info),                                  \
  (.routine = routine_, .n = *n, .nrhs = *nrhs, FIELD(a), FIELD(b), .pivots = ipiv, .info = info),\
  (n, nrhs, NAMES(a), ipiv, NAMES(b), info))

// `define(name, the real type, the parameters that only complex ones have, their names)`
#define ANOLE_FOR_EIGENSOLVERS(define, prefix)                                  \
  define(prefix##ssyevd, float, (), ())                                         \
  define(prefix##dsyevd, double, (), ())                                        \
  define(prefix##cheevd, float, (float* rwork, Int lrwork,), (rwork, lrwork,))  \
  define(prefix##zheevd, double, (double* rwork, Int lrwork,), (rwork, lrwork,))

#define ANOLE_DEFINE_ROUTINES(prefix)               \
  ANOLE_FOR_ALL(ANOLE_GEMM, prefix, gemm, Gemm)     \
  ANOLE_FOR_ALL(ANOLE_SYMM, prefix, symm, Symm)     \
  ANOLE_FOR_COMPLEX(ANOLE_SYMM, prefix, hemm, Hemm) \
  ANOLE_FOR_ALL(ANOLE_SYRK, prefix, syrk, Syrk)     \
  ANOLE_FOR_COMPLEX(ANOLE_SYRK, prefix, herk, Herk) \
  ANOLE_FOR_ALL(ANOLE_TRSM, prefix, trmm, Trmm)     \
  ANOLE_FOR_ALL(ANOLE_TRSM, prefix, trsm, Trsm)     \
  ANOLE_FOR_ALL(ANOLE_POTRF, prefix, potrf, Potrf)  \
  ANOLE_FOR_ALL(ANOLE_POTRF, prefix, potri, Potri)  \
  ANOLE_FOR_ALL(ANOLE_POTRS, prefix, potrs, Potrs)  \
  ANOLE_FOR_ALL(ANOLE_POTRS, prefix, posv, Posv)    \
  ANOLE_FOR_ALL(ANOLE_GETRF, prefix, getrf, Getrf)  \
  ANOLE_FOR_ALL(ANOLE_GETRS, prefix, getrs, Getrs)  \
  ANOLE_FOR_ALL(ANOLE_GESV, prefix, gesv, Gesv)
// clang-format on
