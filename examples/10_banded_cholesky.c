/* A tile algorithm of one's own, as programs for Chameleon 1.1 write them: Cholesky on a band of
 * tiles, through INSERT_TASK and the private headers. */
#include <control/async.h>
#include <control/context.h>
#include <control/descriptor.h>
#include <include/chameleon/flops.h>

static int extent(const CHAM_desc_t* A, int k) { return k == A->mt - 1 ? A->m - k * A->mb : A->mb; }

/* Only the tiles that lie fewer than `band` below the diagonal take part. */
static int banded_potrf(CHAM_desc_t* A, int band, RUNTIME_sequence_t* sequence,
                        RUNTIME_request_t* request) {
  CHAM_context_t* context = chameleon_context_self();
  if (chameleon_desc_check(A) != CHAMELEON_SUCCESS || A->mb != A->nb) {
    chameleon_error(__func__, "A needs square tiles");
    return chameleon_request_fail(sequence, request, CHAMELEON_ERR_ILLEGAL_VALUE);
  }
  RUNTIME_option_t options;
  RUNTIME_options_init(&options, context, sequence, request);
  for (int k = 0; k < A->mt; ++k) {
    const int end = chameleon_min(k + band, A->mt);
    const int width = extent(A, k);
    RUNTIME_iteration_push(context, k);
    INSERT_TASK_dpotrf(&options, ChamLower, width, A->mb, A, k, k, k * A->nb);
    for (int i = k + 1; i < end; ++i) {
      INSERT_TASK_dtrsm(&options, ChamRight, ChamLower, ChamTrans, ChamNonUnit, extent(A, i), width,
                        A->mb, 1, A, k, k, A, i, k);
    }
    RUNTIME_data_flush(sequence, A, k, k);
    for (int j = k + 1; j < end; ++j) {
      INSERT_TASK_dsyrk(&options, ChamLower, ChamNoTrans, extent(A, j), width, A->mb, -1, A, j, k,
                        1, A, j, j);
      for (int i = j + 1; i < end; ++i) {
        INSERT_TASK_dgemm(&options, ChamNoTrans, ChamTrans, extent(A, i), extent(A, j), width,
                          A->mb, -1, A, i, k, A, j, k, 1, A, i, j);
      }
      RUNTIME_data_flush(sequence, A, j, k);
    }
    RUNTIME_iteration_pop(context);
  }
  RUNTIME_options_finalize(&options, context);
  return CHAMELEON_SUCCESS;
}

static int factor(CHAM_desc_t* A, int band) {
  RUNTIME_sequence_t* sequence = NULL;
  RUNTIME_request_t request = RUNTIME_REQUEST_INITIALIZER;
  chameleon_sequence_create(chameleon_context_self(), &sequence);
  banded_potrf(A, band, sequence, &request);
  chameleon_sequence_wait(chameleon_context_self(), sequence);
  const int status = sequence->status;
  chameleon_sequence_destroy(chameleon_context_self(), sequence);
  return status;
}

/* A(i, j) falls to zero at a distance of `reach`. The diagonal has a zero in place `flaw`, from 1.
 */
static void fill(CHAM_desc_t* A, int reach, int flaw) {
  for (int col = 0; col < A->nt; ++col) {
    for (int row = 0; row < A->mt; ++row) {
      if (!chameleon_desc_islocal(A, row, col)) continue;
      double* tile = A->get_blkaddr(A, row, col);
      for (int j = 0; j < extent(A, col); ++j) {
        for (int i = 0; i < extent(A, row); ++i) {
          const int distance = abs(row * A->mb + i - col * A->nb - j);
          const int flawed = distance == 0 && row * A->mb + i + 1 == flaw;
          tile[i + j * BLKLDD(A, row)] = flawed ? 0 : chameleon_max(reach - distance, 0);
        }
      }
    }
  }
}

int main(void) {
  enum { n = 500, nb = 64, band = 3, flaw = 200 };
  CHAM_desc_t* A = NULL;
  CHAM_desc_t* B = NULL;
  if (CHAMELEON_Init(-1, -1) != CHAMELEON_SUCCESS) return EXIT_FAILURE;
  CHAMELEON_Desc_Create_User(&A, CHAMELEON_MAT_ALLOC_GLOBAL, ChamRealDouble, nb, nb, nb * nb, n, n,
                             0, 0, n, n, 1, CHAMELEON_Comm_size(), NULL, NULL, NULL);
  B = CHAMELEON_Desc_Copy(A, CHAMELEON_MAT_ALLOC_GLOBAL);
  fill(A, (band - 1) * nb, 0);
  fill(B, (band - 1) * nb, 0);
  const int status = factor(A, band) + CHAMELEON_dpotrf_Tile(ChamLower, B);
  CHAMELEON_dgeadd_Tile(ChamNoTrans, -1, A, 1, B);
  const double difference = CHAMELEON_dlange_Tile(ChamMaxNorm, B);
  fill(A, (band - 1) * nb, flaw);
  const int right = factor(A, band) == flaw && status == 0 && difference < 1e-10;
  if (CHAMELEON_Comm_rank() == 0) {
    printf("%.1e from dpotrf, which takes %.1e operations: %s\n", difference, flops_dpotrf(n),
           right ? "SUCCESS" : "FAILED");
  }
  CHAMELEON_Desc_Destroy(&A);
  CHAMELEON_Desc_Destroy(&B);
  CHAMELEON_Finalize();
  return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
