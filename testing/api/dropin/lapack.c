/* A LAPACK program that checks its own results. It is built with 32-bit and with 64-bit integers.
 *
 *   dropin_lapack [solve|invert|rank|query|eigenvalues]...
 */
#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "testing/api/dropin/noise.h"

typedef INTEGER Int;
void dgesv_(Int* n, Int* nrhs, double* a, Int* lda, Int* ipiv, double* b, Int* ldb, Int* info);
void dpotrf_(const char* uplo, Int* n, double* a, Int* lda, Int* info, size_t);
void dpotri_(const char* uplo, Int* n, double* a, Int* lda, Int* info, size_t);
void dgelsd_(Int* m, Int* n, Int* nrhs, double* a, Int* lda, double* b, Int* ldb, double* s,
             double* rcond, Int* rank, double* work, Int* lwork, Int* iwork, Int* info);
void ssyevd_(const char* job, const char* uplo, Int* n, float* a, Int* lda, float* w, float* work,
             Int* lwork, Int* iwork, Int* liwork, Int* info, size_t, size_t);
void cheevd_(const char* job, const char* uplo, Int* n, void* a, Int* lda, float* w, void* work,
             Int* lwork, float* rwork, Int* lrwork, Int* iwork, Int* liwork, Int* info, size_t,
             size_t);

static void require(int holds, const char* what) {
  if (!holds) fprintf(stderr, "FAILED: %s\n", what), exit(EXIT_FAILURE);
}

static void solve(void) {
  enum { order = 40 };
  static double a[order * order], b[order];
  Int ipiv[order];
  Int n = order;
  Int info = -1;
  for (int k = 0; k < n * n; ++k) b[k % n] += a[k] = creal(noise(1, k, 0));
  memset(ipiv, -1, sizeof ipiv);
  feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW); /* as gfortran's -ffpe-trap does */
  dgesv_(&n, &(Int){1}, a, &n, ipiv, b, &n, &info);
  require(fedisableexcept(FE_ALL_EXCEPT) == (FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW), "the traps");
  require(info == 0, "info");
  for (int k = 0; k < n; ++k) require(k < ipiv[k] && ipiv[k] <= n, "a pivot");
  for (int k = 0; k < n; ++k) require(fabs(b[k] - 1) <= 1e-11, "the solution");
}

static double covariance(int i, int j) { return exp(-pow((i - j) / 60.0, 2)) + (i == j) * 1e-10; }

/* LAPACK's own inverse has the diagonal of X A right to about 1e-5. */
static void invert(void) {
  enum { order = 1200 };
  static double x[order * order];
  Int n = order;
  Int info = -1;
  for (int k = 0; k < order * order; ++k) x[k] = covariance(k % order, k / order);
  dpotrf_("L", &n, x, &n, &info, 1);
  require(info == 0, "dpotrf");
  dpotri_("L", &n, x, &n, &info, 1);
  require(info == 0, "dpotri");
  for (int i = 0; i < order; ++i) {
    double sum = 0;
    for (int k = 0; k < order; ++k) {
      sum += x[i < k ? k + i * order : i + k * order] * covariance(k, i);
    }
    require(fabs(sum - 1) <= 3e-4, "the diagonal of X A");
  }
}

/* Singular values on either side of the unit roundoff, which stands in for an rcond out of range.
 */
static Int rank_at(double rcond) {
  enum { order = 4, room = 2000 };
  double a[order][order] = {{1}, {0, 1e-8}, {0, 0, 1.5e-16}, {0, 0, 0, 8e-17}};
  double b[order] = {1};
  double values[order];
  double work[room];
  Int iwork[room];
  Int n = order;
  Int rank = -1;
  Int info = -1;
  dgelsd_(&n, &n, &(Int){1}, a[0], &n, b, &n, values, &rcond, &rank, work, &(Int){room}, iwork,
          &info);
  require(info == 0, "dgelsd");
  return rank;
}

static void rank(void) {
  require(rank_at(1e-12) == 2, "the rank at an rcond in range");
  require(rank_at(-1) == 3 && rank_at(0) == 3 && rank_at(1) == 3, "the rank at one out of range");
}

/* The nearest float to this length is below it. */
enum { large = 2896, least_work = 1 + 6 * large + 2 * large * large };

static void query(void) {
  float work[2];
  float rwork;
  Int iwork;
  Int ask = -1;
  Int info = -1;
  Int n = large;
  ssyevd_("V", "L", &n, NULL, &n, NULL, work, &ask, &iwork, &ask, &info, 1, 1);
  require(info == 0 && (double)work[0] >= least_work, "the length of ssyevd's work");
  for (n = large; n < large + 8; ++n) {
    cheevd_("V", "L", &n, NULL, &n, NULL, work, &ask, &rwork, &ask, &iwork, &ask, &info, 1, 1);
    require(info == 0 && (double)rwork >= 1 + 5 * n + 2 * n * n, "the length of cheevd's rwork");
  }
}

static void eigenvalues(void) {
  static float a[large * large], w[large], work[least_work];
  static Int iwork[3 + 5 * large];
  Int n = large;
  Int info = -1;
  for (int k = 0; k < large; ++k) a[k + k * large] = (float)(large - k);
  ssyevd_("V", "L", &n, a, &n, w, work, &(Int){least_work}, iwork, &(Int){3 + 5 * large}, &info, 1,
          1);
  require(info == 0 && fabsf(w[0] - 1) <= 1e-2, "the least eigenvalue");
  require((double)work[0] >= least_work, "the length of ssyevd's work");
}

int main(int argc, char** argv) {
  for (int k = 1; k < argc; ++k) {
    if (strcmp(argv[k], "solve") == 0) solve();
    if (strcmp(argv[k], "invert") == 0) invert();
    if (strcmp(argv[k], "rank") == 0) rank();
    if (strcmp(argv[k], "query") == 0) query();
    if (strcmp(argv[k], "eigenvalues") == 0) eigenvalues();
  }
  return EXIT_SUCCESS;
}
