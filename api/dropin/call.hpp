// What passes between a drop-in library and libanole, which it loads for its first large call.
#pragma once

#include <anole/config.h>

#include <cmath>
#include <cstdint>

namespace anole::dropin {

/// `X(name)` for each kind of routine that is served, by the name of its description.
// clang-format off
#define ANOLE_SERVED(X) X(Gemm) X(Symm) X(Hemm) X(Syrk) X(Herk) X(Syr2k) X(Her2k) X(Trmm) X(Trsm) \
  X(Potrf) X(Potrs) X(Posv) X(Potri) X(Trtri) X(Trtrs) X(Getrf) X(Getrs) X(Gesv) X(Getri)         \
  X(Geqrf) X(Ungqr) X(Unmqr) X(Gels) X(Gelsd) X(Geqp3) X(Hegst) X(Eigen) X(Svd)
// clang-format on
#define ANOLE_ENUMERATOR(name) name,
enum class Routine { ANOLE_SERVED(ANOLE_ENUMERATOR) };

/// An argument as Fortran passes it: an address, or the length of a string.
using Word = void*;

/// All that any routine takes, by netlib's names. Those that a routine lacks are null. Its matrices
/// are A, B and C, in their order, but eigenvectors and what Q multiplies are always C.
struct Arguments {
  Word side, uplo, transa, transb, diag, jobz, jobu, jobvt, range, itype;
  Word m, n, k, nrhs, alpha, beta;
  Word a, lda, ia, ja, desca, b, ldb, ib, jb, descb, c, ldc, ic, jc, descc;
  Word ipiv, tau, w, rcond, rank, scale;
  Word vl, vu, il, iu, abstol, orfac, found, nz, isuppz, ifail, iclustr, gap;
  Word work, lwork, rwork, lrwork, iwork, liwork, info;
  Word length1, length2, length3, length4;
};

/// Of the three workspaces.
struct Lengths {
  double work = HUGE_VAL, rwork = HUGE_VAL, iwork = HUGE_VAL;
};

/// A call, whose arguments are not checked yet.
struct Call : Arguments {
  Routine routine;
  const char* name;  ///< Such as "pzgemm".
  bool wide;         ///< Its integers have 64 bits.
  Lengths best{};    ///< As the next library's query gives them.
  /// It is worth serving only on GPUs that reach this rate, in its precision.
  double least_gpu_flops = 0;
  int processes = 1;  ///< Of its grid.

  [[nodiscard]] bool distributed() const { return name[0] == 'p'; }
  [[nodiscard]] char precision() const { return name[distributed() ? 1 : 0]; }
  [[nodiscard]] bool complex() const { return precision() == 'c' || precision() == 'z'; }
  [[nodiscard]] bool single() const { return precision() == 's' || precision() == 'c'; }

  // These read an argument, or give 0 for one that is null.

  /// As a capital.
  static char letter(const void* x) {
    return x == nullptr ? '\0' : static_cast<char>(*static_cast<const char*>(x) & ~' ');
  }
  [[nodiscard]] std::int64_t integer(const void* x, std::int64_t place = 0) const {
    if (x == nullptr) return 0;
    return wide ? static_cast<const std::int64_t*>(x)[place] : static_cast<const int*>(x)[place];
  }
  [[nodiscard]] double real(const void* x) const {
    if (x == nullptr) return 0;
    return single() ? *static_cast<const float*>(x) : *static_cast<const double*>(x);
  }

  // These write one, unless it is null.

  void set_integer(void* x, std::int64_t value, std::int64_t place = 0) const {
    if (x != nullptr && wide) static_cast<std::int64_t*>(x)[place] = value;
    if (x != nullptr && !wide) static_cast<int*>(x)[place] = static_cast<int>(value);
  }
  void set_real(void* x, double value, std::int64_t place = 0) const {
    if (x != nullptr && single()) static_cast<float*>(x)[place] = static_cast<float>(value);
    if (x != nullptr && !single()) static_cast<double*>(x)[place] = value;
  }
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
