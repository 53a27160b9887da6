/* A program that knows nothing of Anole, for versus_preload.sh. It calls LAPACK, or with SCALAPACK
 * defined, ScaLAPACK with blocks of 64. It prints the seconds of each run, and checks the last.
 *
 *   unchanged_lapack|unchanged_scalapack gemm|potrf|small|grids ORDER RUNS
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "testing/api/dropin/noise.h"

#ifdef SCALAPACK
#include "testing/api/dropin/scalapack.h"
#else
typedef double complex Z;
typedef const int* Int;
void zgemm_(const char*, const char*, Int, Int, Int, const Z*, Z*, Int, Z*, Int, const Z*, Z*, Int);
void dgemm_(const char*, const char*, Int, Int, Int, const double*, double*, Int, double*, Int,
            const double*, double*, Int);
void zpotrf_(const char*, Int, Z*, Int, int*, size_t);
#endif

enum { block = 64 };
static int n, rank, p = 1, q = 1, rows, cols;

static int global_row(int i) { return (i / block * p + rank / q) * block + i % block; }
static int global_col(int j) { return (j / block * q + rank % q) * block + j % block; }

static double now(void) {
#ifdef SCALAPACK
  MPI_Barrier(MPI_COMM_WORLD);
#endif
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void fill(Z* a, int seed) {
#pragma omp parallel for
  for (int j = 0; j < cols; ++j) {
    for (int i = 0; i < rows; ++i)
      a[i + (size_t)j * rows] = definite(seed, global_row(i), global_col(j), n);
  }
}

/* Replaces x by A x, L x or L^H x, where L is A's lower triangle. */
typedef enum { whole, lower, lower_adjoint } Form;
static void apply(Form form, const Z* a, Z* x) {
  Z* y = calloc(n, sizeof *y);
#pragma omp parallel for reduction(+ : y[:n]) schedule(static, 16)
  for (int j = 0; j < cols; ++j) {
    const int col = global_col(j);
    for (int i = 0; i < rows; ++i) {
      const int row = global_row(i);
      const Z element = form == whole || row >= col ? a[i + (size_t)j * rows] : 0;
      if (form == lower_adjoint) y[col] += conj(element) * x[row];
      if (form != lower_adjoint) y[row] += element * x[col];
    }
  }
#ifdef SCALAPACK
  MPI_Allreduce(MPI_IN_PLACE, y, 2 * n, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
#endif
  memcpy(x, y, n * sizeof *y);
  free(y);
}

#ifdef SCALAPACK
static int desc[9];
static const int first = 1;
#define PASS(a) a, &first, &first, desc
#define CALL(name) p##name##_

/* This rank's part of a matrix on the first `ranks` ranks. */
static void lay_out(int ranks) {
  for (p = (int)sqrt(ranks); ranks % p != 0;) --p;
  q = ranks / p;
  int grid = 0;
  Cblacs_get(-1, 0, &grid);
  Cblacs_gridinit(&grid, "Row", p, q);
  rows = rank < ranks ? numroc_(&n, &(int){block}, &(int){rank / q}, &(int){0}, &p) : 0;
  cols = numroc_(&n, &(int){block}, &(int){rank % q}, &(int){0}, &q);
  memcpy(desc, (int[]){1, grid, n, n, block, block, 0, 0, rows > 0 ? rows : 1}, sizeof desc);
}

static void start(void) {
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &q);
  lay_out(q);
}

/* A run factors a matrix on all ranks, and then on half of them. */
static double grids(int runs) {
  const int all = p * q;
  Z* a = malloc(sizeof *a * n * n);
  double error = 0;
  for (int run = 0; run < runs; ++run) {
    const double begin = now();
    for (int ranks = all, turn = 0; turn < 2; ranks = (all + 1) / 2, ++turn) {
      lay_out(ranks);
      if (rank >= ranks) continue;
      int info = 0;
      fill(a, 1);
      const double corner = creal(a[0]);
      pzpotrf_("L", &n, PASS(a), &info, 1);
      if (rank == 0) error += abs(info) + cabs(a[0] * a[0] / corner - 1) / runs;
      Cblacs_gridexit(desc[1]);
    }
    const double seconds = now() - begin;
    if (rank == 0) printf("%.5f\n", seconds);
  }
  free(a);
  return error;
}
#else
#define PASS(a) a, &n
#define CALL(name) name##_

static void start(void) { rows = cols = n; }

/* A million products of ones; returns the relative error. */
static double small(int runs) {
  enum { calls = 1000000 };
  const double one = 1;
  double* a = aligned_alloc(64, 128 * sizeof *a * n * n);
  double* c = a + 64 * n * n;
  for (int k = 0; k < n * n; ++k) a[k] = 1, c[k] = 0;
  for (int run = 0; run < runs; ++run) {
    const double begin = now();
    for (int k = 0; k < calls; ++k) dgemm_("N", "N", &n, &n, &n, &one, a, &n, a, &n, &one, c, &n);
    printf("%.5f\n", now() - begin);
  }
  const double error = fabs(c[n * n - 1] / calls / runs / n - 1);
  free(a);
  return error;
}
#endif

/* Returns the relative error, as a random vector sees it. */
static double large(int product, int runs) {
  const size_t size = (size_t)rows * cols;
  Z* a = malloc(sizeof *a * (size * (product ? 3 : 1) + 2 * n));
  if (a == NULL) return NAN;
  Z* expected = a + size * (product ? 3 : 1);
  Z* actual = expected + n;
  Z* b = product ? a + size : a;
  Z* c = product ? b + size : a;
  for (int k = 0; k < n; ++k) expected[k] = actual[k] = noise(0, k, 0);
  fill(c, 1);
  if (product) fill(a, 2), fill(b, 3), apply(whole, b, expected);
  apply(whole, a, expected);

  int info = 0;
  for (int run = 0; run < runs; ++run) {
    if (run > 0 && !product) fill(a, 1);
    const double begin = now();
    if (product) CALL(zgemm)("N", "N", &n, &n, &n, &(Z){1}, PASS(a), PASS(b), &(Z){0}, PASS(c));
    if (!product) CALL(zpotrf)("L", &n, PASS(a), &info, 1);
    const double seconds = now() - begin;
    if (rank == 0) printf("%.5f\n", seconds);
  }

  if (!product) apply(lower_adjoint, c, actual);
  apply(product ? whole : lower, c, actual);
  double error = 0;
  double scale = 0;
  for (int k = 0; k < n; ++k) error += cabs(actual[k] - expected[k]), scale += cabs(expected[k]);
  free(a);
  return info == 0 ? error / scale : NAN;
}

int main(int argc, char** argv) {
  if (argc != 4 || (n = atoi(argv[2])) < 1 || atoi(argv[3]) < 1) {
    fprintf(stderr, "usage: %s gemm|potrf|small|grids ORDER RUNS\n", argv[0]);
    return EXIT_FAILURE;
  }
  const int runs = atoi(argv[3]);
  setvbuf(stdout, NULL, _IOLBF, 0);
  start();
  double error = NAN;
  if (strcmp(argv[1], "gemm") == 0) error = large(1, runs);
  if (strcmp(argv[1], "potrf") == 0) error = large(0, runs);
#ifdef SCALAPACK
  if (strcmp(argv[1], "grids") == 0) error = grids(runs);
  MPI_Finalize();
#else
  if (strcmp(argv[1], "small") == 0) error = small(runs);
#endif
  if (rank == 0) printf("error %.1e %s\n", error, error < 1e-13 ? "SUCCESS" : "FAILED");
  return error < 1e-13 ? EXIT_SUCCESS : EXIT_FAILURE;
}
