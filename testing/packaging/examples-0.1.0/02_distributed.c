/* A complex product and a Cholesky factorization over all ranks and their GPUs:
 *
 *   mpirun -np 4 02_distributed [order [tile size]]
 *
 * It forms A = B B^H + n I, factors A = L L^H, and checks both steps by solving with L a system
 * whose right-hand side was made from B alone. */
#include <chameleon.h>
#include <chameleon/flops.h>
#include <chameleon/timer.h>
#include <stdlib.h>

static void must(int status) {
  if (status == CHAMELEON_SUCCESS) return;
  fprintf(stderr, "failed with status %d\n", status);
  exit(EXIT_FAILURE);
}

static CHAM_desc_t* matrix(int m, int n, int nb) {
  int p = (int)sqrt(CHAMELEON_Comm_size());
  while (CHAMELEON_Comm_size() % p != 0) --p;
  CHAM_desc_t* desc = NULL;
  must(CHAMELEON_Desc_Create(&desc, CHAMELEON_MAT_ALLOC_TILE, ChamComplexDouble, nb, nb, nb * nb, m,
                             n, 0, 0, m, n, p, CHAMELEON_Comm_size() / p));
  return desc;
}

static void report(const char* routine, double flops, double start) {
  const double seconds = CHAMELEON_timer() - start;
  if (CHAMELEON_Comm_rank() != 0) return;
  printf("%-6s %8.3f s %9.1f Gflop/s\n", routine, seconds, 1e-9 * flops / seconds);
}

int main(int argc, char** argv) {
  must(CHAMELEON_Init(-1, -1));
  const int n = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 1000;
  const int nb = argc > 2 ? (int)strtol(argv[2], NULL, 10) : CHAMELEON_Tile_Size(n);
  CHAM_desc_t* a = matrix(n, n, nb);
  CHAM_desc_t* b = matrix(n, n, nb);
  must(CHAMELEON_zplrnt_Tile(b, 1));
  must(CHAMELEON_zlaset_Tile(ChamUpperLower, 0, n, a));

  double start = CHAMELEON_timer();
  must(CHAMELEON_zgemm_Tile(ChamNoTrans, ChamConjTrans, 1, b, b, 1, a));
  report("zgemm", flops_zgemm(n, n, n), start);

  start = CHAMELEON_timer();
  must(CHAMELEON_zpotrf_Tile(ChamLower, a));
  report("zpotrf", flops_zpotrf(n), start);

  /* y = B (B^H x) + n x, then y = A^-1 y - x, which should vanish. */
  CHAM_desc_t* x = matrix(n, 1, nb);
  CHAM_desc_t* y = matrix(n, 1, nb);
  CHAM_desc_t* t = matrix(n, 1, nb);
  must(CHAMELEON_zplrnt_Tile(x, 2));
  must(CHAMELEON_zlacpy_Tile(ChamUpperLower, x, y));
  must(CHAMELEON_zgemm_Tile(ChamConjTrans, ChamNoTrans, 1, b, x, 0, t));
  must(CHAMELEON_zgemm_Tile(ChamNoTrans, ChamNoTrans, 1, b, t, n, y));
  must(CHAMELEON_zpotrs_Tile(ChamLower, a, y));
  must(CHAMELEON_zgeadd_Tile(ChamNoTrans, -1, x, 1, y));
  const double error = CHAMELEON_zlange_Tile(ChamMaxNorm, y);
  const int right = error >= 0 && error < 1e-12;
  if (CHAMELEON_Comm_rank() == 0) printf("error  %8.1e %s\n", error, right ? "SUCCESS" : "FAILED");

  CHAM_desc_t* all[] = {a, b, x, y, t};
  for (int k = 0; k < 5; ++k) CHAMELEON_Desc_Destroy(&all[k]);
  CHAMELEON_Finalize();
  return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
