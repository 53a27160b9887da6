/* <chameleon_lapack.h> and its Fortran twins, against CBLAS and LAPACKE. P is a precision. */
#include <chameleon_lapack.h>
#include <coreblas/lapacke.h>
#include <string.h>

#include "testing/api/dropin/noise.h"

#ifndef P
#define P z
#endif
#define JOIN_(a, b, c) a##b##c
#define JOIN(a, b, c) JOIN_(a, b, c)
#define TYPE_s float
#define TYPE_d double
#define TYPE_c float complex
#define TYPE_z double complex
#define REAL_s float
#define REAL_d double
#define REAL_c float
#define REAL_z double
#define COMPLEX_c 1
#define COMPLEX_z 1
typedef JOIN(TYPE_, P, ) T;
typedef JOIN(REAL_, P, ) R;
#if JOIN(COMPLEX_, P, )
#define BY_CBLAS(x) &x
#else
#define BY_CBLAS(x) x
#endif

enum { ld = 12, size = ld * ld };
static const int m = 9, n = 7, k = 5, lead = ld;
static T a[size], b[size], c[size], expected[3][size];
static int failures;

static void reset(void) {
  for (int e = 0; e < size; ++e) {
    a[e] = (T)definite(1, e % ld, e / ld, ld), b[e] = (T)noise(2, e, 0), c[e] = (T)noise(3, e, 0);
  }
}

static void require(int holds, const char* what) {
  if (!holds) ++failures, printf("FAILED: %s\n", what);
}

/* Keeps the reference's arrays, or compares with them. */
static void settle(int reference, const char* what) {
  const T* arrays[] = {a, b, c};
  int same = 1;
  for (int x = 0; x < 3; ++x) {
    if (reference) memcpy(expected[x], arrays[x], sizeof a);
    for (int e = 0; e < size; ++e) {
      const double complex wanted = expected[x][e];
      same &= cabs(arrays[x][e] - wanted) <= 1e-5 * (1 + cabs(wanted));
    }
  }
  require(same, what);
  reset();
}

/* The twins have no prototypes, as for a Fortran program. */
#define CHECK_BLAS(name, twins_arguments, ...)                                   \
  JOIN(cblas_, P, name)(CblasColMajor, __VA_ARGS__), settle(1, #name);           \
  JOIN(CHAMELEON_cblas_, P, name)(CblasColMajor, __VA_ARGS__), settle(0, #name); \
  void JOIN(chameleon_blas_, P, name##_)();                                      \
  JOIN(chameleon_blas_, P, name##_) twins_arguments, settle(0, #name "'s twin")
#define CHECK_LAPACK(name, twins_arguments, ...)                                         \
  JOIN(LAPACKE_, P, name)(LAPACK_COL_MAJOR, __VA_ARGS__), settle(1, #name);              \
  require(JOIN(CHAMELEON_lapacke_, P, name)(LAPACK_COL_MAJOR, __VA_ARGS__) == 0, #name), \
      settle(0, #name);                                                                  \
  void JOIN(chameleon_lapack_, P, name##_)();                                            \
  JOIN(chameleon_lapack_, P, name##_) twins_arguments, settle(0, #name "'s twin")
#define CHECK_NORM(name, twins_arguments, ...)                                                    \
  const R name = JOIN(LAPACKE_, P, name)(LAPACK_COL_MAJOR, __VA_ARGS__);                          \
  require(                                                                                        \
      fabs(JOIN(CHAMELEON_lapacke_, P, name)(LAPACK_COL_MAJOR, __VA_ARGS__) / name - 1.0) < 1e-5, \
      #name);                                                                                     \
  R JOIN(chameleon_lapack_, P, name##_)();                                                        \
  require(fabs(JOIN(chameleon_lapack_, P, name##_) twins_arguments / name - 1.0) < 1e-5,          \
          #name "'s twin")

static void check_all(void) {
  const T x = (T)noise(4, 0, 0);
  const T y = (T)noise(5, 0, 0);
  int info = -1;
  reset();
  CHECK_BLAS(gemm, ("c", "N", &m, &n, &k, &x, a, &lead, b, &lead, &y, c, &lead), CblasConjTrans,
             CblasNoTrans, m, n, k, BY_CBLAS(x), a, ld, b, ld, BY_CBLAS(y), c, ld);
  CHECK_BLAS(symm, ("R", "U", &m, &n, &x, b, &lead, a, &lead, &y, c, &lead), CblasRight, CblasUpper,
             m, n, BY_CBLAS(x), b, ld, a, ld, BY_CBLAS(y), c, ld);
  CHECK_BLAS(syrk, ("L", "T", &n, &k, &x, b, &lead, &y, c, &lead), CblasLower, CblasTrans, n, k,
             BY_CBLAS(x), b, ld, BY_CBLAS(y), c, ld);
  CHECK_BLAS(syr2k, ("U", "N", &n, &k, &x, a, &lead, b, &lead, &y, c, &lead), CblasUpper,
             CblasNoTrans, n, k, BY_CBLAS(x), a, ld, b, ld, BY_CBLAS(y), c, ld);
  CHECK_BLAS(trmm, ("L", "L", "T", "U", &m, &n, &x, a, &lead, b, &lead), CblasLeft, CblasLower,
             CblasTrans, CblasUnit, m, n, BY_CBLAS(x), a, ld, b, ld);
  CHECK_BLAS(trsm, ("R", "U", "N", "N", &m, &n, &x, a, &lead, b, &lead), CblasRight, CblasUpper,
             CblasNoTrans, CblasNonUnit, m, n, BY_CBLAS(x), a, ld, b, ld);
  CHECK_LAPACK(lacpy, ("A", &m, &n, a, &lead, b, &lead), 'A', m, n, a, ld, b, ld);
  CHECK_LAPACK(laset, ("U", &m, &n, &x, &y, a, &lead), 'U', m, n, x, y, a, ld);
  CHECK_LAPACK(lauum, ("L", &n, a, &lead, &info), 'L', n, a, ld);
  CHECK_LAPACK(potrf, ("u", &n, a, &lead, &info), 'u', n, a, ld);
  CHECK_LAPACK(potri, ("L", &n, a, &lead, &info), 'L', n, a, ld);
  CHECK_LAPACK(potrs, ("U", &n, &k, a, &lead, b, &lead, &info), 'U', n, k, a, ld, b, ld);
  CHECK_LAPACK(posv, ("L", &n, &k, a, &lead, b, &lead, &info), 'L', n, k, a, ld, b, ld);
  CHECK_LAPACK(trtri, ("U", "U", &n, a, &lead, &info), 'U', 'U', n, a, ld);
  require(info == 0, "the twins' info");
  CHECK_NORM(lange, ("1", &m, &n, b, &lead), '1', m, n, b, ld);
  CHECK_NORM(lansy, ("F", "L", &n, b, &lead), 'F', 'L', n, b, ld);
  CHECK_NORM(lantr, ("I", "U", "U", &n, &m, b, &lead), 'I', 'U', 'U', n, m, b, ld);
#if JOIN(COMPLEX_, P, )
  const R r = 0.5;
  const R s = 2;
  CHECK_BLAS(hemm, ("L", "L", &m, &n, &x, a, &lead, b, &lead, &y, c, &lead), CblasLeft, CblasLower,
             m, n, &x, a, ld, b, ld, &y, c, ld);
  CHECK_BLAS(herk, ("U", "C", &n, &k, &r, b, &lead, &s, c, &lead), CblasUpper, CblasConjTrans, n, k,
             r, b, ld, s, c, ld);
  CHECK_BLAS(her2k, ("L", "N", &n, &k, &x, a, &lead, b, &lead, &s, c, &lead), CblasLower,
             CblasNoTrans, n, k, &x, a, ld, b, ld, s, c, ld);
  CHECK_NORM(lanhe, ("M", "U", &n, b, &lead), 'M', 'U', n, b, ld);
#endif

  settle(1, "nothing");
  require(JOIN(CHAMELEON_lapacke_, P, potrf)(LAPACK_ROW_MAJOR, 'L', n, a, ld) == -1, "row-major");
  require(JOIN(CHAMELEON_lapacke_, P, potrf)(LAPACK_COL_MAJOR, 'X', n, a, ld) == -2, "a bad uplo");
  JOIN(chameleon_lapack_, P, potrf_)("L", &n, a, &k, &info);
  require(info == -4, "a bad leading dimension");
  settle(0, "a refused call");
  a[2 + 2 * ld] = -1;
  require(JOIN(CHAMELEON_lapacke_, P, potrf)(LAPACK_COL_MAJOR, 'L', n, a, ld) == 3, "info");
}

int main(void) {
  if (CHAMELEON_Init(1, -1) != 0 || CHAMELEON_Set(CHAMELEON_TILE_SIZE, 4) != 0) return 1;
  check_all();
  return CHAMELEON_Finalize() == 0 && failures == 0 ? 0 : 1;
}
