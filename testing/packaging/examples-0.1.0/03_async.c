/* Asynchronous calls overlap: the solve starts on the first columns of the factor while the last
 * ones are still being generated. Failures are collected by the sequence. */
#include <chameleon.h>
#include <stdlib.h>

enum { n = 600, nrhs = 10, nb = 100 };

static CHAM_desc_t* matrix(int cols) {
  CHAM_desc_t* desc = NULL;
  CHAMELEON_Desc_Create(&desc, CHAMELEON_MAT_ALLOC_GLOBAL, ChamRealDouble, nb, nb, nb * nb, n, cols,
                        0, 0, n, cols, CHAMELEON_Comm_size(), 1);
  return desc;
}

int main(void) {
  if (CHAMELEON_Init(-1, -1) != CHAMELEON_SUCCESS) return EXIT_FAILURE;
  CHAM_desc_t* a = matrix(n);
  CHAM_desc_t* b = matrix(nrhs);
  CHAM_desc_t* x = matrix(nrhs);
  RUNTIME_sequence_t* sequence = NULL;
  RUNTIME_request_t request = RUNTIME_REQUEST_INITIALIZER;
  CHAMELEON_Sequence_Create(&sequence);

  CHAMELEON_dplgsy_Tile_Async(n, ChamLower, a, 1, sequence, &request);
  CHAMELEON_dplrnt_Tile_Async(b, 2, sequence, &request);
  CHAMELEON_dlacpy_Tile_Async(ChamUpperLower, b, x, sequence, &request);
  CHAMELEON_dposv_Tile_Async(ChamLower, a, x, sequence, &request);
  /* The residual, from the same A generated again. */
  CHAMELEON_dplgsy_Tile_Async(n, ChamUpperLower, a, 1, sequence, &request);
  CHAMELEON_dgemm_Tile_Async(ChamNoTrans, ChamNoTrans, -1, a, x, 1, b, NULL, sequence, &request);
  const int status = CHAMELEON_Sequence_Wait(sequence);

  const double residual = CHAMELEON_dlange_Tile(ChamMaxNorm, b);
  if (CHAMELEON_Comm_rank() == 0) printf("status %d, residual %.1e\n", status, residual);
  CHAMELEON_Sequence_Destroy(sequence);
  CHAMELEON_Desc_Destroy(&a);
  CHAMELEON_Desc_Destroy(&b);
  CHAMELEON_Desc_Destroy(&x);
  CHAMELEON_Finalize();
  return status == 0 && residual < 1e-13 ? EXIT_SUCCESS : EXIT_FAILURE;
}
