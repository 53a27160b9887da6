/* LAPACK's mixed-precision solvers: they factor in single precision, on a GPU's tensor cores if
 * there is one, and refine X in double precision. They decide on the host, so they block, and have
 * no asynchronous form. <chameleon/routines.h> has the other conventions.
 *
 * Every rank gets *iter. If it is 0 or more, it counts the refinement steps, and A is left alone.
 * Otherwise A was factored in double precision, in place, because
 *
 *    -1  B has over 128 columns or 2^26 elements, A is out of core, or memory is too small;
 *    -2  A or B holds Inf or NaN, or A's norm is not a normal number;
 *    -3  the factorization failed in single precision;
 *   -31  the refinement broke down, or needed more than 30 steps.
 *
 * A positive result is the info of that factorization; X is then left alone. X may be B, also
 * as an array. */
#ifndef CHAMELEON_MIXED_H
#define CHAMELEON_MIXED_H

#include <chameleon/lu.h>

BEGIN_C_DECLS
#pragma GCC visibility push(default)

/* Solves A X = B for a Hermitian positive definite A. */
int CHAMELEON_dsposv(cham_uplo_t uplo, int N, int nrhs, double* A, int lda, double* B, int ldb,
                     double* X, int ldx, int* iter);
int CHAMELEON_zcposv(cham_uplo_t uplo, int N, int nrhs, CHAMELEON_Complex64_t* A, int lda,
                     CHAMELEON_Complex64_t* B, int ldb, CHAMELEON_Complex64_t* X, int ldx,
                     int* iter);
int CHAMELEON_dsposv_Tile(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B, CHAM_desc_t* X,
                          int* iter);
int CHAMELEON_zcposv_Tile(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B, CHAM_desc_t* X,
                          int* iter);

/* Solves A X = B for a general A. `ipiv` gets the pivots of the factorization that was used. */
int CHAMELEON_dsgesv(int N, int nrhs, double* A, int lda, int* ipiv, double* B, int ldb, double* X,
                     int ldx, int* iter);
int CHAMELEON_zcgesv(int N, int nrhs, CHAMELEON_Complex64_t* A, int lda, int* ipiv,
                     CHAMELEON_Complex64_t* B, int ldb, CHAMELEON_Complex64_t* X, int ldx,
                     int* iter);
int CHAMELEON_dsgesv_Tile(CHAM_desc_t* A, CHAM_ipiv_t* ipiv, CHAM_desc_t* B, CHAM_desc_t* X,
                          int* iter);
int CHAMELEON_zcgesv_Tile(CHAM_desc_t* A, CHAM_ipiv_t* ipiv, CHAM_desc_t* B, CHAM_desc_t* X,
                          int* iter);

/* A precision for each tile, as in <anole/reduced.hpp>. gered and hered replace the `uplo` part of
 * A by a reduced copy, within the tolerance `prec`. CHAMELEON_?potrf_Tile then factors that copy,
 * if it has the same `uplo`. gerst brings the values back, as does any other function that needs
 * them and that all ranks call. Until then, the program must not touch that part of A's memory,
 * and Desc_Acquire and RUNTIME_data_getaddr fail. All these calls block. */
int CHAMELEON_dgered_Tile(cham_uplo_t uplo, double prec, CHAM_desc_t* A);
int CHAMELEON_dgered_Tile_Async(cham_uplo_t uplo, double prec, CHAM_desc_t* A,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_zgered_Tile(cham_uplo_t uplo, double prec, CHAM_desc_t* A);
int CHAMELEON_zgered_Tile_Async(cham_uplo_t uplo, double prec, CHAM_desc_t* A,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_dhered_Tile(cham_uplo_t uplo, double prec, CHAM_desc_t* A);
int CHAMELEON_dhered_Tile_Async(cham_uplo_t uplo, double prec, CHAM_desc_t* A,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_zhered_Tile(cham_uplo_t uplo, double prec, CHAM_desc_t* A);
int CHAMELEON_zhered_Tile_Async(cham_uplo_t uplo, double prec, CHAM_desc_t* A,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_dgerst_Tile(cham_uplo_t uplo, CHAM_desc_t* A);
int CHAMELEON_dgerst_Tile_Async(cham_uplo_t uplo, CHAM_desc_t* A, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_zgerst_Tile(cham_uplo_t uplo, CHAM_desc_t* A);
int CHAMELEON_zgerst_Tile_Async(cham_uplo_t uplo, CHAM_desc_t* A, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);

#pragma GCC visibility pop
END_C_DECLS

#endif
