/* Descriptors: matrices cut into tiles and spread over the ranks. */
#ifndef CHAMELEON_DESCRIPTOR_H
#define CHAMELEON_DESCRIPTOR_H

#include <chameleon/struct.h>

BEGIN_C_DECLS

/* An lm x ln matrix in tiles of mb x nb on a p x q grid; routines use its m x n part at (i, j).
 * `bsiz` is ignored. `mat` is one of:
 *   CHAMELEON_MAT_ALLOC_GLOBAL  one block per rank, pinned if there is a GPU, at (*desc)->mat;
 *   CHAMELEON_MAT_ALLOC_TILE    each tile is allocated where it is first used, and may stay on a
 *                               GPU between calls;
 *   CHAMELEON_MAT_OOC           the same, with room set aside in the folder that STARPU_DISK_SWAP
 *                               names, if any, so that the matrix may be larger than memory;
 *   the program's buffer for this rank's tiles, in the layout of chameleon_getaddr_ccrb.
 * A block or buffer is the program's to read and write after any wait or blocking call. */
ANOLE_API int CHAMELEON_Desc_Create(CHAM_desc_t** desc, void* mat, cham_flttype_t dtyp, int mb,
                                    int nb, int bsiz, int lm, int ln, int i, int j, int m, int n,
                                    int p, int q);

/* The same, with the program's own layout or distribution. A null callback is the default one. They
 * are asked here, and the answers kept; a tile whose address is null is allocated on demand. Under
 * another distribution than the 2D one, a buffer needs its own `get_blkaddr`; without one,
 * CHAMELEON_MAT_ALLOC_GLOBAL acts as CHAMELEON_MAT_ALLOC_TILE. */
ANOLE_API int CHAMELEON_Desc_Create_User(CHAM_desc_t** desc, void* mat, cham_flttype_t dtyp, int mb,
                                         int nb, int bsiz, int lm, int ln, int i, int j, int m,
                                         int n, int p, int q, blkaddr_fct_t get_blkaddr,
                                         blkldd_fct_t get_blkldd, blkrankof_fct_t get_rankof,
                                         void* get_rankof_arg);

/* The two above, with `mat` = CHAMELEON_MAT_OOC. */
ANOLE_API int CHAMELEON_Desc_Create_OOC(CHAM_desc_t** desc, cham_flttype_t dtyp, int mb, int nb,
                                        int bsiz, int lm, int ln, int i, int j, int m, int n, int p,
                                        int q);
ANOLE_API int CHAMELEON_Desc_Create_OOC_User(CHAM_desc_t** desc, cham_flttype_t dtyp, int mb,
                                             int nb, int bsiz, int lm, int ln, int i, int j, int m,
                                             int n, int p, int q, blkrankof_fct_t get_rankof,
                                             void* get_rankof_arg);

/* A descriptor of the same shape, type and distribution, with `mat` as for Desc_Create; no value is
 * copied. NULL on error. */
ANOLE_API CHAM_desc_t* CHAMELEON_Desc_Copy(const CHAM_desc_t* A, void* mat);
/* The same on a 1 x 1 grid. A rank function of the program's own is kept, and decides the
 * owners. */
ANOLE_API CHAM_desc_t* CHAMELEON_Desc_CopyOnZero(const CHAM_desc_t* A, void* mat);

/* The m x n view at element (i, j) of A, which may be anywhere; NULL on error. Release it with
 * free() or CHAMELEON_Desc_Destroy; neither affects A. */
ANOLE_API CHAM_desc_t* CHAMELEON_Desc_SubMatrix(CHAM_desc_t* A, int i, int j, int m, int n);

/* Waits for the tasks on a block or buffer, and sets *desc to NULL. Also works after Finalize. */
ANOLE_API int CHAMELEON_Desc_Destroy(CHAM_desc_t** desc);

/* Prints a line on stdout for each of this rank's tiles: its place, size and leading dimension, and
 * where it starts in `A->mat`, if it lies there. Not collective. */
ANOLE_API void CHAMELEON_Desc_Print(const CHAM_desc_t* A);

/* Without blocking, drops other ranks' copies of the tiles, and starts returning them from GPUs
 * to their buffer. Every wait does so too. */
ANOLE_API int CHAMELEON_Desc_Flush(const CHAM_desc_t* A, const RUNTIME_sequence_t* sequence);

/* Waits for the tasks on this rank's tiles of A, and brings them to host memory; not collective.
 * A->get_blktile(A, row, col)->mat is then valid for each of them, also if tiles are allocated one
 * by one, until CHAMELEON_Desc_Release or the next call that writes or moves the tile. */
ANOLE_API int CHAMELEON_Desc_Acquire(const CHAM_desc_t* A);
/* Ends that access; not collective. */
ANOLE_API int CHAMELEON_Desc_Release(const CHAM_desc_t* A);

/* Moves the tiles of the `uplo` triangle of tiles to the ranks that `get_rankof` names; the others
 * stay. A null function is the 2D distribution; it finds `get_rankof_arg` in
 * A->get_rankof_init_arg. On several ranks, A's tiles must be allocated one by one. A must not be a
 * view, and the `get_rankof` of its earlier views is not updated. */
ANOLE_API int CHAMELEON_Desc_Change_Distribution(cham_uplo_t uplo, CHAM_desc_t* A,
                                                 blkrankof_fct_t get_rankof, void* get_rankof_arg);
/* The same, but it returns once the moves are submitted, unless A's tiles are on disk. */
ANOLE_API int CHAMELEON_Desc_Change_Distribution_Async(cham_uplo_t uplo, CHAM_desc_t* A,
                                                       blkrankof_fct_t get_rankof,
                                                       void* get_rankof_arg,
                                                       RUNTIME_sequence_t* sequence);

/* Copy the `uplo` part between rank 0's column-major array and a descriptor. They block. */
ANOLE_API int CHAMELEON_Lap2Desc(cham_uplo_t uplo, void* array, int lda, CHAM_desc_t* A);
ANOLE_API int CHAMELEON_Desc2Lap(cham_uplo_t uplo, CHAM_desc_t* A, void* array, int lda);
/* The same, for the whole matrix. */
ANOLE_API int CHAMELEON_Lapack_to_Tile(void* array, int lda, CHAM_desc_t* A);
ANOLE_API int CHAMELEON_Tile_to_Lapack(CHAM_desc_t* A, void* array, int lda);

/* Before version 1.3, CHAMELEON_Desc_Create_User had no `get_rankof_arg`. Both forms are accepted.
 */
static inline int anole_desc_create_user(CHAM_desc_t** desc, void* mat, cham_flttype_t dtyp, int mb,
                                         int nb, int bsiz, int lm, int ln, int i, int j, int m,
                                         int n, int p, int q, blkaddr_fct_t get_blkaddr,
                                         blkldd_fct_t get_blkldd, blkrankof_fct_t get_rankof,
                                         void* get_rankof_arg, ...) {
  return CHAMELEON_Desc_Create_User(desc, mat, dtyp, mb, nb, bsiz, lm, ln, i, j, m, n, p, q,
                                    get_blkaddr, get_blkldd, get_rankof, get_rankof_arg);
}
#define CHAMELEON_Desc_Create_User(...) anole_desc_create_user(__VA_ARGS__, (void*)0)

END_C_DECLS

#endif
