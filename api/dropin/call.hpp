// What passes between a drop-in library and libanole, which it loads for its first large call.
#pragma once

#include <anole/config.h>

namespace anole::dropin {

/// `X(name)` for each routine that is served, by the name of its description in api/routines.
// clang-format off
#define ANOLE_SERVED(X) X(Gemm) X(Symm) X(Hemm) X(Syrk) X(Herk) X(Trmm) X(Trsm) X(Potrf) X(Potrs) \
  X(Posv) X(Potri) X(Getrf) X(Getrs) X(Gesv) X(Heevd) X(Heevdx)
// clang-format on
#define ANOLE_ENUMERATOR(name) name,
enum class Routine { ANOLE_SERVED(ANOLE_ENUMERATOR) };

/// A matrix argument: this process's array, and ScaLAPACK's description of the whole, if any.
struct Argument {
  void* data = nullptr;
  int ld = 1;
  const int* descriptor = nullptr;
  int row = 0, col = 0;  ///< Where the sub-matrix starts, from 0.
};

/// A call's arguments, unchecked.
struct Call {
  Routine routine;
  char side = 'L', uplo = 'L', transa = 'N', transb = 'N', diag = 'N', job = 'V';
  int m = 0, n = 0, k = 0, nrhs = 0;
  const void* alpha = nullptr;
  const void* beta = nullptr;
  Argument a{}, b{}, c{};
  int* pivots = nullptr;
  void* eigenvalues = nullptr;
  int* info = nullptr;
  bool enough_workspace = true;
  const char* name = nullptr;  ///< Such as "pzgemm".
  char precision = 0;          ///< Its letter.
};

/// This process's place in a BLACS grid.
struct ProcessGrid {
  const void* comm;  ///< Points to the MPI_Comm of its processes.
  int rows, cols, row, col;
};

/// The last two return false, with all arguments untouched, if the call is to be forwarded.
struct Service {
  const char* version;
  /// Whether this thread is running one of our kernels.
  bool (*in_kernel)();
  bool (*lapack)(const Call&);
  bool (*scalapack)(const Call&, const ProcessGrid&);
};

}  // namespace anole::dropin

/// Private to the libraries of one version.
extern "C" ANOLE_API const anole::dropin::Service chameleon_drop_in_service;
