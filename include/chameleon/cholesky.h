/* Hermitian positive definite matrices. <chameleon/routines.h> has the conventions. */
#ifndef CHAMELEON_CHOLESKY_H
#define CHAMELEON_CHOLESKY_H

#include <chameleon/struct.h>

BEGIN_C_DECLS
#pragma GCC visibility push(default)

/* Factors A = L L^H or U^H U. A positive result is the order of the first leading minor that is
 * not positive definite. */
int CHAMELEON_spotrf(cham_uplo_t uplo, int N, float* A, int lda);
int CHAMELEON_dpotrf(cham_uplo_t uplo, int N, double* A, int lda);
int CHAMELEON_cpotrf(cham_uplo_t uplo, int N, CHAMELEON_Complex32_t* A, int lda);
int CHAMELEON_zpotrf(cham_uplo_t uplo, int N, CHAMELEON_Complex64_t* A, int lda);
int CHAMELEON_spotrf_Tile(cham_uplo_t uplo, CHAM_desc_t* A);
int CHAMELEON_dpotrf_Tile(cham_uplo_t uplo, CHAM_desc_t* A);
int CHAMELEON_cpotrf_Tile(cham_uplo_t uplo, CHAM_desc_t* A);
int CHAMELEON_zpotrf_Tile(cham_uplo_t uplo, CHAM_desc_t* A);
int CHAMELEON_spotrf_Tile_Async(cham_uplo_t uplo, CHAM_desc_t* A, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_dpotrf_Tile_Async(cham_uplo_t uplo, CHAM_desc_t* A, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_cpotrf_Tile_Async(cham_uplo_t uplo, CHAM_desc_t* A, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_zpotrf_Tile_Async(cham_uplo_t uplo, CHAM_desc_t* A, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);

/* Solves A X = B, given potrf's factor. X replaces B. */
int CHAMELEON_spotrs(cham_uplo_t uplo, int N, int nrhs, float* A, int lda, float* B, int ldb);
int CHAMELEON_dpotrs(cham_uplo_t uplo, int N, int nrhs, double* A, int lda, double* B, int ldb);
int CHAMELEON_cpotrs(cham_uplo_t uplo, int N, int nrhs, CHAMELEON_Complex32_t* A, int lda,
                     CHAMELEON_Complex32_t* B, int ldb);
int CHAMELEON_zpotrs(cham_uplo_t uplo, int N, int nrhs, CHAMELEON_Complex64_t* A, int lda,
                     CHAMELEON_Complex64_t* B, int ldb);
int CHAMELEON_spotrs_Tile(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B);
int CHAMELEON_dpotrs_Tile(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B);
int CHAMELEON_cpotrs_Tile(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B);
int CHAMELEON_zpotrs_Tile(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B);
int CHAMELEON_spotrs_Tile_Async(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_dpotrs_Tile_Async(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_cpotrs_Tile_Async(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_zpotrs_Tile_Async(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);

/* potrf, then potrs. If potrf fails, the blocking forms leave B alone. */
int CHAMELEON_sposv(cham_uplo_t uplo, int N, int nrhs, float* A, int lda, float* B, int ldb);
int CHAMELEON_dposv(cham_uplo_t uplo, int N, int nrhs, double* A, int lda, double* B, int ldb);
int CHAMELEON_cposv(cham_uplo_t uplo, int N, int nrhs, CHAMELEON_Complex32_t* A, int lda,
                    CHAMELEON_Complex32_t* B, int ldb);
int CHAMELEON_zposv(cham_uplo_t uplo, int N, int nrhs, CHAMELEON_Complex64_t* A, int lda,
                    CHAMELEON_Complex64_t* B, int ldb);
int CHAMELEON_sposv_Tile(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B);
int CHAMELEON_dposv_Tile(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B);
int CHAMELEON_cposv_Tile(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B);
int CHAMELEON_zposv_Tile(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B);
int CHAMELEON_sposv_Tile_Async(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B,
                               RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_dposv_Tile_Async(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B,
                               RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_cposv_Tile_Async(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B,
                               RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_zposv_Tile_Async(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B,
                               RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);

#pragma GCC visibility pop
END_C_DECLS

#endif
