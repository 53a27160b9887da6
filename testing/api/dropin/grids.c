/* A ScaLAPACK program for 4 ranks, which takes turns on several grids. Run on the stock library, it
 * records all its arrays, padding included. Run on ours, it compares them.
 *
 *   dropin_grids record|compare FOLDER
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "testing/api/dropin/idle.h"
#include "testing/api/dropin/noise.h"
#include "testing/api/dropin/scalapack.h"

enum { order = 40, most = (order + 3) * order };

static FILE* file;
static int recording, failures, draws;
static int context, p, q, my_row, my_col;

static int draw(int count) { return (int)((creal(noise(0, ++draws, 0)) + 1) / 2 * count); }
static Letter one_of(Letter letters) { return letters + draw((int)strlen(letters)); }

static void note(const char* routine, const Z* values, int count) {
  static Z recorded[most];
  if (recording) {
    fwrite(values, sizeof(Z), count, file);
    return;
  }
  int same = fread(recorded, sizeof(Z), count, file) == (size_t)count;
  for (int k = 0; same && k < count; ++k) {
    same = cabs(values[k] - recorded[k]) <= 1e-10 * (1 + cabs(recorded[k]));
    if (!same) printf("%.17g is not %.17g\n", creal(values[k]), creal(recorded[k]));
  }
  if (!same) printf("FAILED: %s on %d x %d, after %d draws\n", routine, p, q, draws);
  failures += !same;
}

typedef struct {
  int desc[9], i, j, rows, cols;
  Z local[most];
} Matrix;
#define PASS(a) a.local, &a.i, &a.j, a.desc
#define NOTE(routine, a) note(routine, a.local, a.desc[8] * a.cols)

static int global(const Matrix* a, int side, int local) {
  return indxl2g_(&(int){local + 1}, &a->desc[4 + side], side ? &my_col : &my_row,
                  &a->desc[6 + side], side ? &q : &p);
}

/* The sub-matrix at (i, j) is positive definite, or random. Its column `flaw`, if any, is zero. */
static void make(Matrix* a, int mb, int nb, int row_source, int i, int j, int positive, int flaw) {
  *a = (Matrix){{1, context, order, order, mb, nb, row_source, draw(q)}, i + 1, j + 1, 0, 0, {0}};
  a->rows = numroc_(&a->desc[2], &mb, &my_row, &a->desc[6], &p);
  a->cols = numroc_(&a->desc[3], &nb, &my_col, &a->desc[7], &q);
  const int ld = a->desc[8] = a->rows + 1 + draw(3);
  for (int k = 0; k < ld * a->cols; ++k) {
    const int row = global(a, 0, k % ld) - a->i;
    const int col = global(a, 1, k / ld) - a->j;
    a->local[k] = positive ? definite(draws, order + row, order + col, order)
                           : noise(draws, order + row, order + col);
    if (flaw > 0 && col == flaw - 1) a->local[k] = 0;
  }
}

static Matrix a, b, c;

enum { room = 8000 };
static Z work[room];
static double rwork[room];
static int iwork[room];
#define WORK(x) \
  x, &(int) { room }

/* With block = 0, each operand has blocks of its own and starts anywhere. */
static void anywhere(Matrix* x, int block, int positive) {
  const int mb = block ? block : 1 + draw(7);
  const int nb = block ? block : 1 + draw(7);
  const int source = draw(p);
  const int i = block ? block * draw(3) : draw(15);
  make(x, mb, nb, source, i, block ? block * draw(3) : draw(15), positive, 0);
}

static void products(int block) {
  const int m = 1 + draw(20);
  const int n = 1 + draw(20);
  const int k = draw(20);
  const Z alpha = noise(1, draws, 0);
  const Z beta = draw(2) ? noise(2, draws, 0) : 0;
  Letter side = one_of("LR");
  Letter uplo = one_of("Lu");
  Letter trans = one_of("NTc");
  Letter other = one_of("nTC");
  anywhere(&a, block, 1);
  anywhere(&b, block, 0);
  anywhere(&c, block, 0);
  pzgemm_(trans, other, &m, &n, &k, &alpha, PASS(a), PASS(b), &beta, PASS(c));
  NOTE("pzgemm", c);
  pzhemm_(side, uplo, &m, &n, &alpha, PASS(a), PASS(b), &(Z){1}, PASS(c));
  pzsymm_(side, uplo, &m, &n, &alpha, PASS(b), PASS(a), &(Z){1}, PASS(c));
  NOTE("pzhemm or pzsymm", c);
  pzherk_(uplo, one_of("NC"), &n, &k, &(double){2}, PASS(b), &(double){creal(beta)}, PASS(c));
  pzsyrk_(uplo, one_of("NT"), &m, &k, &alpha, PASS(a), &(Z){1}, PASS(c));
  pzher2k_(uplo, one_of("NC"), &n, &k, &alpha, PASS(a), PASS(b), &(double){0.5}, PASS(c));
  NOTE("pzherk, pzsyrk or pzher2k", c);
  pztrmm_(side, uplo, other, one_of("NU"), &m, &n, &alpha, PASS(a), PASS(b));
  pztrsm_(side, uplo, trans, "N", &m, &n, &alpha, PASS(a), PASS(b));
  NOTE("pztrmm or pztrsm", b);
  NOTE("an input", a);
}

/* ScaLAPACK wants A to start on a block, and B's rows next to A's. */
static void make_system(int block, int positive, int flaw) {
  const int source = draw(p);
  const int above = draw(3);
  make(&a, block, block, source, block * above, block * draw(3), positive, flaw);
  make(&b, block, block, (source + above) % p, 0, block * draw(2), 0, 0);
}

static void note_info(const char* routine, int info) { note(routine, &(Z){info}, 1); }

static void note_pivots(const char* routine, const int* ipiv, int count) {
  for (int i = 0; i < a.rows; ++i) {
    const int k = global(&a, 0, i) - a.i;
    if (0 <= k && k < count) note_info(routine, ipiv[i]);
  }
}

static void solvers(int block) {
  const int n = 8 + draw(15);
  const int m = 1 + draw(22);
  const int nrhs = 1 + draw(9);
  Letter uplo = one_of("lU");
  int ipiv[2 * order] = {0};
  int info = 0;

  make_system(block, 1, 0);
  pzpotrf_(uplo, &n, PASS(a), &info, 1);
  pzpotrs_(uplo, &n, &nrhs, PASS(a), PASS(b), &info, 1);
  NOTE("pzpotrf", a), NOTE("pzpotrs", b);
  pztrtrs_(uplo, one_of("NTC"), "N", &n, &nrhs, PASS(a), PASS(b), &info, 1, 1, 1);
  pztrtri_(uplo, "N", &n, PASS(a), &info, 1, 1);
  NOTE("pztrtrs", b), NOTE("pztrtri", a);
  pzpotri_(uplo, &n, PASS(a), &info, 1);
  NOTE("pzpotri", a), note_info("pzpotri", info);

  make_system(block, 0, 0);
  pzgetrf_(&m, &n, PASS(a), ipiv, &info);
  NOTE("pzgetrf", a), note_pivots("pzgetrf", ipiv, m < n ? m : n);

  for (int flaw = 0; flaw <= 6; flaw += 6) {
    make_system(block, 1, flaw);
    pzposv_(uplo, &n, &nrhs, PASS(a), PASS(b), &info, 1);
    NOTE("pzposv", b), note_info("pzposv", info);
    make_system(block, 0, flaw);
    pzgesv_(&n, &nrhs, PASS(a), ipiv, PASS(b), &info);
    NOTE("pzgesv", b), note_info("pzgesv", info);
    if (flaw > 0) continue;
    note_pivots("pzgesv", ipiv, n);
    pzgetrs_(one_of("NTC"), &n, &nrhs, PASS(a), ipiv, PASS(b), &info, 1);
    NOTE("pzgetrs", b);
    pzgetri_(&n, PASS(a), ipiv, WORK(work), WORK(iwork), &info);
    NOTE("pzgetri", a), note_info("pzgetri", info);
  }
}

/* For a tall matrix, LAPACK's choice of signs makes the factors unique. */
static void factor_qr(int block) {
  const int n = 2 + draw(12);
  const int m = n + 1 + draw(8);
  const int k = 1 + draw(n);
  Z tau[order] = {0};
  int info = 0;
  make_system(block, 0, 0);
  pzgeqrf_(&m, &n, PASS(a), tau, WORK(work), &info);
  NOTE("pzgeqrf", a), note("pzgeqrf's tau", tau, order);
  pzunmqr_("L", one_of("NC"), &m, &n, &k, PASS(a), tau, PASS(b), WORK(work), &info, 1, 1);
  NOTE("pzunmqr", b);
  pzungqr_(&m, &n, &k, PASS(a), tau, WORK(work), &info);
  NOTE("pzungqr", a), note_info("pzungqr", info);
}

static void spectra(int block) {
  const int n = 8 + draw(15);
  Letter uplo = one_of("LU");
  double w[order];
  double s[order];
  double scale = 0;
  int info = 0;
  make(&a, block, block, 0, 0, 0, 1, 0);
  b = c = a;
  pzpotrf_(uplo, &(int){order}, PASS(b), &info, 1);
  pzhegst_(&(int){2 + draw(2)}, uplo, &n, PASS(c), PASS(b), &scale, &info, 1);
  pzhengst_(&(int){1}, uplo, &n, PASS(c), PASS(b), &scale, WORK(work), &info, 1);
  NOTE("pzhegst or pzhengst", c), note_info("their scale", (int)scale);
  c = a;
  pzheev_("N", uplo, &n, PASS(c), w, PASS(b), WORK(work), WORK(rwork), &info, 1, 1);
  for (int k = 0; k < n; ++k) note("pzheev", &(Z){w[k]}, 1);
  /* The stock routine is wrong on some of these grids, so the eigenvalues stand in for it. */
  for (int k = 0; k < n; ++k) s[k] = recording ? w[n - 1 - k] : 0;
  if (!recording)
    pzgesvd_("N", "N", &n, &n, PASS(a), s, PASS(b), PASS(b), WORK(work), rwork, &info, 1, 1);
  for (int k = 0; k < n; ++k) note("pzgesvd", &(Z){s[k]}, 1);
}

/* The stock routine goes wrong on sub-matrices, so this checks A Z = Z W and Z^H Z = I itself. */
static void eigenproblem(int block) {
  const int n = 8 + draw(15);
  double w[order];
  int info = -1;
  make_system(block, 1, 0);
  b = c = a;
  pzheevd_("V", one_of("LU"), &n, PASS(c), w, PASS(b), WORK(work), WORK(rwork), WORK(iwork), &info,
           1, 1);
  int right = info == 0 && iwork[0] > n;
  for (int gram = 0; gram < 2; ++gram) {
    pzgemm_("C", "N", &n, &n, &n, &(Z){1}, gram ? b.local : a.local, &a.i, &a.j, a.desc, PASS(b),
            &(Z){0}, PASS(c));
    for (int k = 0; k < c.desc[8] * c.cols; ++k) {
      const int i = global(&c, 0, k % c.desc[8]) - c.i;
      const int j = global(&c, 1, k / c.desc[8]) - c.j;
      const int inside = k % c.desc[8] < c.rows && 0 <= i && i < n && 0 <= j && j < n;
      right &= inside ? cabs(c.local[k] - (gram ? i == j : w[j] * b.local[k])) < 1e-11
                      : b.local[k] == a.local[k];
    }
  }
  if (!right) ++failures, printf("FAILED: pzheevd on %d x %d\n", p, q);
}

/* Each of these is forwarded once. */
static void refusals(void) {
  const int n = 9;
  int info = 0;
  make_system(3, 1, 4);
  pzpotri_("L", &n, PASS(a), &info, 1);
  NOTE("a singular pzpotri", a), note_info("a singular pzpotri", info);
  ++a.i;
  pzpotrf_("L", &n, PASS(a), &info, 1);
  note_info("pzpotrf within a block", info);
  --a.i;
  if (my_row == 0 && my_col == 0) a.desc[8] = 0;
  pzposv_("L", &n, &n, PASS(a), PASS(b), &info, 1);
  note_info("pzposv with one bad leading dimension", info);
}

int main(int argc, char** argv) {
  int rank = 0;
  int level = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Query_thread(&level);
  recording = argc == 3 && strcmp(argv[1], "record") == 0;
  char path[4096];
  snprintf(path, sizeof path, "%s/rank%d", argv[argc - 1], rank);
  file = fopen(path, recording ? "wb" : "rb");
  if (file == NULL) return perror(path), EXIT_FAILURE;

  /* Rows, columns, and ranks by columns. Some grids overlap, and two run at once. */
  static const int shapes[][6] = {{2, 2, 0, 2, 1, 3}, {2, 2, 0, 1, 2, 3}, {1, 4, 2, 0, 3, 1},
                                  {3, 1, 0, 1, 2},    {1, 2, 3, 1},       {2, 1, 0, 2},
                                  {1, 1, 0},          {4, 1, 3, 2, 1, 0}, {1, 2, 0, 3}};
  enum { grids = sizeof shapes / sizeof *shapes };
  int contexts[grids];
  for (int g = 0; g < grids; ++g) {
    Cblacs_get(-1, 0, &contexts[g]);
    Cblacs_gridmap(&contexts[g], &shapes[g][2], shapes[g][0], shapes[g][0], shapes[g][1]);
  }
  for (int g = 0; g < grids; ++g) {
    context = contexts[g];
    if (context < 0) continue;
    Cblacs_gridinfo(context, &p, &q, &my_row, &my_col);
    draws = 1000 * g;
    /* With tiles of 4, blocks of 5 are used in place. */
    products(0), products(5), solvers(2), solvers(5), factor_qr(2), factor_qr(5);
    spectra(g % 2 == 0 ? 5 : 2);
    if (g == 0) refusals();
    if (!recording) eigenproblem(g % 2 == 0 ? 2 : 5);
    Cblacs_gridexit(context);
  }

  if (!recording && level != MPI_THREAD_SERIALIZED) ++failures, puts("FAILED: the thread level");
  if (!recording && !idles()) ++failures, puts("FAILED: CPU time is used between calls");
  fclose(file);
  MPI_Finalize();
  return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
