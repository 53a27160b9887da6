/* The program's own work on tiles, in the two ways: a callback fills a covariance matrix, and
 * StarPU tasks add the logarithms of its factor's diagonal, all without a wait in between. */
#include <runtime/starpu/chameleon_starpu.h>
#include <stdlib.h>

enum { n = 500, nb = 100 };

/* Element (i, j) is rho^|i - j|. */
static int covariance(void* args, cham_uplo_t uplo, int row, int col, int ndata,
                      const CHAM_desc_t* desc, CHAM_tile_t* tile, ...) {
  const double rho = *(const double*)args;
  double* a = CHAM_tile_get_ptr(tile);
  (void)uplo;
  (void)ndata;
  for (int j = 0; j < tile->n; ++j) {
    for (int i = 0; i < tile->m; ++i) {
      a[i + j * tile->ld] = pow(rho, abs(row * desc->mb + i - col * desc->nb - j));
    }
  }
  return 0;
}

static void add_logarithms(void* buffers[], void* args) {
  const CHAM_tile_t* factor = cti_interface_get(buffers[0]);
  const double* l = CHAM_tile_get_ptr(factor);
  double* sum = CHAM_tile_get_ptr(cti_interface_get(buffers[1]));
  (void)args;
  for (int i = 0; i < factor->m; ++i) *sum += 2 * log(l[i + i * factor->ld]);
}

static struct starpu_codelet logarithms = {.name = "logarithms",
                                           .cpu_funcs = {add_logarithms},
                                           .nbuffers = 2,
                                           .modes = {STARPU_R, STARPU_RW}};

int main(void) {
  if (CHAMELEON_Init(-1, -1) != CHAMELEON_SUCCESS) return EXIT_FAILURE;
  double rho = 0.5;
  double log_determinant = 0; /* on rank 0 */
  CHAM_desc_t* a = NULL;
  CHAM_desc_t* sum = NULL;
  CHAMELEON_Desc_Create(&a, NULL, ChamRealDouble, nb, nb, nb * nb, n, n, 0, 0, n, n,
                        CHAMELEON_Comm_size(), 1);
  CHAMELEON_Desc_Create(&sum, &log_determinant, ChamRealDouble, 1, 1, 1, 1, 1, 0, 0, 1, 1, 1, 1);
  RUNTIME_sequence_t* sequence = NULL;
  RUNTIME_request_t request = RUNTIME_REQUEST_INITIALIZER;
  CHAMELEON_Sequence_Create(&sequence);

  cham_map_data_t data = {.access = ChamW, .desc = a};
  cham_map_operator_t op = {.name = "covariance", .cpufunc = covariance};
  CHAMELEON_mapv_Tile_Async(ChamLower, 1, &data, &op, &rho, sequence, &request);
  CHAMELEON_dpotrf_Tile_Async(ChamLower, a, sequence, &request);
  for (int k = 0; k < a->mt; ++k) {
    starpu_data_handle_t diagonal = RTBLKADDR(a, ChamRealDouble, k, k);
    starpu_data_handle_t total = RTBLKADDR(sum, ChamRealDouble, 0, 0);
#ifdef CHAMELEON_USE_MPI
    starpu_mpi_task_insert(MPI_COMM_WORLD, &logarithms, STARPU_R, diagonal, STARPU_RW, total, 0);
#else
    starpu_task_insert(&logarithms, STARPU_R, diagonal, STARPU_RW, total, 0);
#endif
  }
  int failed = CHAMELEON_Sequence_Wait(sequence) != 0;

  if (CHAMELEON_Comm_rank() == 0) {
    const double exact = (n - 1) * log(1 - rho * rho);
    printf("log-determinant %.10f, exactly %.10f\n", log_determinant, exact);
    failed |= !(fabs(log_determinant - exact) < 1e-9);
  }
  CHAMELEON_Sequence_Destroy(sequence);
  CHAMELEON_Desc_Destroy(&a);
  CHAMELEON_Desc_Destroy(&sum);
  CHAMELEON_Finalize();
  return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
