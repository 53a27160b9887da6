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

/* Inverts a triangular A. A positive result is the place of the first zero on its diagonal; the
 * blocking forms then leave A alone. */
int CHAMELEON_strtri(cham_uplo_t uplo, cham_diag_t diag, int N, float* A, int lda);
int CHAMELEON_dtrtri(cham_uplo_t uplo, cham_diag_t diag, int N, double* A, int lda);
int CHAMELEON_ctrtri(cham_uplo_t uplo, cham_diag_t diag, int N, CHAMELEON_Complex32_t* A, int lda);
int CHAMELEON_ztrtri(cham_uplo_t uplo, cham_diag_t diag, int N, CHAMELEON_Complex64_t* A, int lda);
int CHAMELEON_strtri_Tile(cham_uplo_t uplo, cham_diag_t diag, CHAM_desc_t* A);
int CHAMELEON_dtrtri_Tile(cham_uplo_t uplo, cham_diag_t diag, CHAM_desc_t* A);
int CHAMELEON_ctrtri_Tile(cham_uplo_t uplo, cham_diag_t diag, CHAM_desc_t* A);
int CHAMELEON_ztrtri_Tile(cham_uplo_t uplo, cham_diag_t diag, CHAM_desc_t* A);
int CHAMELEON_strtri_Tile_Async(cham_uplo_t uplo, cham_diag_t diag, CHAM_desc_t* A,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_dtrtri_Tile_Async(cham_uplo_t uplo, cham_diag_t diag, CHAM_desc_t* A,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_ctrtri_Tile_Async(cham_uplo_t uplo, cham_diag_t diag, CHAM_desc_t* A,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_ztrtri_Tile_Async(cham_uplo_t uplo, cham_diag_t diag, CHAM_desc_t* A,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);

/* Replaces a triangle by that of L^H L or U U^H. */
int CHAMELEON_slauum(cham_uplo_t uplo, int N, float* A, int lda);
int CHAMELEON_dlauum(cham_uplo_t uplo, int N, double* A, int lda);
int CHAMELEON_clauum(cham_uplo_t uplo, int N, CHAMELEON_Complex32_t* A, int lda);
int CHAMELEON_zlauum(cham_uplo_t uplo, int N, CHAMELEON_Complex64_t* A, int lda);
int CHAMELEON_slauum_Tile(cham_uplo_t uplo, CHAM_desc_t* A);
int CHAMELEON_dlauum_Tile(cham_uplo_t uplo, CHAM_desc_t* A);
int CHAMELEON_clauum_Tile(cham_uplo_t uplo, CHAM_desc_t* A);
int CHAMELEON_zlauum_Tile(cham_uplo_t uplo, CHAM_desc_t* A);
int CHAMELEON_slauum_Tile_Async(cham_uplo_t uplo, CHAM_desc_t* A, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_dlauum_Tile_Async(cham_uplo_t uplo, CHAM_desc_t* A, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_clauum_Tile_Async(cham_uplo_t uplo, CHAM_desc_t* A, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_zlauum_Tile_Async(cham_uplo_t uplo, CHAM_desc_t* A, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);

/* Replaces potrf's factor of A by that triangle of A's inverse. The result is as for trtri. */
int CHAMELEON_spotri(cham_uplo_t uplo, int N, float* A, int lda);
int CHAMELEON_dpotri(cham_uplo_t uplo, int N, double* A, int lda);
int CHAMELEON_cpotri(cham_uplo_t uplo, int N, CHAMELEON_Complex32_t* A, int lda);
int CHAMELEON_zpotri(cham_uplo_t uplo, int N, CHAMELEON_Complex64_t* A, int lda);
int CHAMELEON_spotri_Tile(cham_uplo_t uplo, CHAM_desc_t* A);
int CHAMELEON_dpotri_Tile(cham_uplo_t uplo, CHAM_desc_t* A);
int CHAMELEON_cpotri_Tile(cham_uplo_t uplo, CHAM_desc_t* A);
int CHAMELEON_zpotri_Tile(cham_uplo_t uplo, CHAM_desc_t* A);
int CHAMELEON_spotri_Tile_Async(cham_uplo_t uplo, CHAM_desc_t* A, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_dpotri_Tile_Async(cham_uplo_t uplo, CHAM_desc_t* A, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_cpotri_Tile_Async(cham_uplo_t uplo, CHAM_desc_t* A, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_zpotri_Tile_Async(cham_uplo_t uplo, CHAM_desc_t* A, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);

/* potrf, then potri. If potrf fails, A is undefined. */
int CHAMELEON_spoinv(cham_uplo_t uplo, int N, float* A, int lda);
int CHAMELEON_dpoinv(cham_uplo_t uplo, int N, double* A, int lda);
int CHAMELEON_cpoinv(cham_uplo_t uplo, int N, CHAMELEON_Complex32_t* A, int lda);
int CHAMELEON_zpoinv(cham_uplo_t uplo, int N, CHAMELEON_Complex64_t* A, int lda);
int CHAMELEON_spoinv_Tile(cham_uplo_t uplo, CHAM_desc_t* A);
int CHAMELEON_dpoinv_Tile(cham_uplo_t uplo, CHAM_desc_t* A);
int CHAMELEON_cpoinv_Tile(cham_uplo_t uplo, CHAM_desc_t* A);
int CHAMELEON_zpoinv_Tile(cham_uplo_t uplo, CHAM_desc_t* A);
int CHAMELEON_spoinv_Tile_Async(cham_uplo_t uplo, CHAM_desc_t* A, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_dpoinv_Tile_Async(cham_uplo_t uplo, CHAM_desc_t* A, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_cpoinv_Tile_Async(cham_uplo_t uplo, CHAM_desc_t* A, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_zpoinv_Tile_Async(cham_uplo_t uplo, CHAM_desc_t* A, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);

/* Given potrf's factor of A, and A's one norm, estimates the reciprocal of A's condition number in
 * that norm. It is 0 for a singular factor. Every form blocks, and every rank gets the value. */
int CHAMELEON_spocon(cham_uplo_t uplo, int N, float* A, int lda, float anorm, float* rcond);
int CHAMELEON_dpocon(cham_uplo_t uplo, int N, double* A, int lda, double anorm, double* rcond);
int CHAMELEON_cpocon(cham_uplo_t uplo, int N, CHAMELEON_Complex32_t* A, int lda, float anorm,
                     float* rcond);
int CHAMELEON_zpocon(cham_uplo_t uplo, int N, CHAMELEON_Complex64_t* A, int lda, double anorm,
                     double* rcond);
int CHAMELEON_spocon_Tile(cham_uplo_t uplo, CHAM_desc_t* A, float anorm, float* rcond);
int CHAMELEON_dpocon_Tile(cham_uplo_t uplo, CHAM_desc_t* A, double anorm, double* rcond);
int CHAMELEON_cpocon_Tile(cham_uplo_t uplo, CHAM_desc_t* A, float anorm, float* rcond);
int CHAMELEON_zpocon_Tile(cham_uplo_t uplo, CHAM_desc_t* A, double anorm, double* rcond);
int CHAMELEON_spocon_Tile_Async(cham_uplo_t uplo, CHAM_desc_t* A, float anorm, float* rcond,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_dpocon_Tile_Async(cham_uplo_t uplo, CHAM_desc_t* A, double anorm, double* rcond,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_cpocon_Tile_Async(cham_uplo_t uplo, CHAM_desc_t* A, float anorm, float* rcond,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_zpocon_Tile_Async(cham_uplo_t uplo, CHAM_desc_t* A, double anorm, double* rcond,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);

/* log det A, given either of potrf's factors of A. Every form blocks, and every rank gets the
 * value. */
int CHAMELEON_slogdet(int N, float* A, int lda, double* value);
int CHAMELEON_dlogdet(int N, double* A, int lda, double* value);
int CHAMELEON_clogdet(int N, CHAMELEON_Complex32_t* A, int lda, double* value);
int CHAMELEON_zlogdet(int N, CHAMELEON_Complex64_t* A, int lda, double* value);
int CHAMELEON_slogdet_Tile(CHAM_desc_t* A, double* value);
int CHAMELEON_dlogdet_Tile(CHAM_desc_t* A, double* value);
int CHAMELEON_clogdet_Tile(CHAM_desc_t* A, double* value);
int CHAMELEON_zlogdet_Tile(CHAM_desc_t* A, double* value);
int CHAMELEON_slogdet_Tile_Async(CHAM_desc_t* A, double* value, RUNTIME_sequence_t* sequence,
                                 RUNTIME_request_t* request);
int CHAMELEON_dlogdet_Tile_Async(CHAM_desc_t* A, double* value, RUNTIME_sequence_t* sequence,
                                 RUNTIME_request_t* request);
int CHAMELEON_clogdet_Tile_Async(CHAM_desc_t* A, double* value, RUNTIME_sequence_t* sequence,
                                 RUNTIME_request_t* request);
int CHAMELEON_zlogdet_Tile_Async(CHAM_desc_t* A, double* value, RUNTIME_sequence_t* sequence,
                                 RUNTIME_request_t* request);

#pragma GCC visibility pop
END_C_DECLS

#endif
