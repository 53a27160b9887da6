/* The program's own function on each tile. */
#ifndef CHAMELEON_MAP_H
#define CHAMELEON_MAP_H

#include <chameleon/struct.h>

BEGIN_C_DECLS

/* Called once per tile, on several threads at once. (row, col) counts tiles; `uplo` is the call's
 * on a diagonal tile, and ChamUpperLower elsewhere. The other ndata - 1 operands follow as pairs of
 * const CHAM_desc_t* and CHAM_tile_t*. A tile's `mat`, `m` and `n` are those of the part that lies
 * within its descriptor. A result other than 0 becomes the call's status on all ranks; if there are
 * several, the lowest does. The other tiles are still visited. */
typedef int (*cham_map_cpu_fct_t)(void* args, cham_uplo_t uplo, int row, int col, int ndata,
                                  const CHAM_desc_t* desc, CHAM_tile_t* tile, ...);

#ifdef CHAMELEON_USE_CUDA
/* The same for tiles in device memory. `handle` is a cublasHandle_t: the function enqueues its work
 * on the handle's stream, does not wait, and leaves the handle's settings as it found them. */
struct cublasContext;
typedef int (*cham_map_cuda_fct_t)(struct cublasContext* handle, void* args, cham_uplo_t uplo,
                                   int row, int col, int ndata, const CHAM_desc_t* desc,
                                   CHAM_tile_t* tile, ...);
#else
typedef void* cham_map_cuda_fct_t;
#endif
typedef void* cham_map_hip_fct_t;

/* A body may be NULL. Without `cpufunc`, every rank needs a GPU. `hipfunc` is ignored. */
typedef struct cham_map_operator_s {
  const char* name; /* for messages; may be NULL */
  cham_map_cpu_fct_t cpufunc;
  cham_map_cuda_fct_t cudafunc;
  cham_map_hip_fct_t hipfunc;
} cham_map_operator_t;

/* ChamW promises to overwrite the whole tile, or its triangle on the diagonal. */
typedef struct cham_map_data_s {
  cham_access_t access;
  const CHAM_desc_t* desc;
} cham_map_data_t;

/* Runs `op` on the `uplo` triangle of tiles of 1 to 3 descriptors, of any element types. The first
 * gives the range; the others are cut alike, and are at least as large. A tile's task runs where
 * the written operands live, which must be one rank; those that are only read may live anywhere.
 * `args` and the descriptors must last until the wait. */
ANOLE_API int CHAMELEON_mapv_Tile(cham_uplo_t uplo, int ndata, cham_map_data_t* data,
                                  cham_map_operator_t* op, void* args);
ANOLE_API int CHAMELEON_mapv_Tile_Async(cham_uplo_t uplo, int ndata, cham_map_data_t* data,
                                        cham_map_operator_t* op, void* args,
                                        RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);

/* The older form: one descriptor, on the CPU. Both calls block, but the second leaves a callback's
 * result to the wait. */
typedef int (*cham_unary_operator_t)(const CHAM_desc_t* desc, cham_uplo_t uplo, int row, int col,
                                     CHAM_tile_t* tile, void* args);
ANOLE_API int CHAMELEON_map_Tile(cham_access_t access, cham_uplo_t uplo, CHAM_desc_t* A,
                                 cham_unary_operator_t op, void* args);
ANOLE_API int CHAMELEON_map_Tile_Async(cham_access_t access, cham_uplo_t uplo, CHAM_desc_t* A,
                                       cham_unary_operator_t op, void* args,
                                       RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);

END_C_DECLS

#endif
