/* Norms. Every form blocks, and every rank gets the value. A negative one is an error code. */
#ifndef CHAMELEON_NORMS_H
#define CHAMELEON_NORMS_H

#include <chameleon/struct.h>

BEGIN_C_DECLS
#pragma GCC visibility push(default)

/* The one, infinity, Frobenius or max norm of a general matrix. ChamTwoNorm is genm2 with a
 * tolerance of 0.1. */
float CHAMELEON_slange(cham_normtype_t norm, int M, int N, float* A, int lda);
double CHAMELEON_dlange(cham_normtype_t norm, int M, int N, double* A, int lda);
float CHAMELEON_clange(cham_normtype_t norm, int M, int N, CHAMELEON_Complex32_t* A, int lda);
double CHAMELEON_zlange(cham_normtype_t norm, int M, int N, CHAMELEON_Complex64_t* A, int lda);
float CHAMELEON_slange_Tile(cham_normtype_t norm, CHAM_desc_t* A);
double CHAMELEON_dlange_Tile(cham_normtype_t norm, CHAM_desc_t* A);
float CHAMELEON_clange_Tile(cham_normtype_t norm, CHAM_desc_t* A);
double CHAMELEON_zlange_Tile(cham_normtype_t norm, CHAM_desc_t* A);
int CHAMELEON_slange_Tile_Async(cham_normtype_t norm, CHAM_desc_t* A, float* value,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_dlange_Tile_Async(cham_normtype_t norm, CHAM_desc_t* A, double* value,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_clange_Tile_Async(cham_normtype_t norm, CHAM_desc_t* A, float* value,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_zlange_Tile_Async(cham_normtype_t norm, CHAM_desc_t* A, double* value,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);

/* Estimates the 2-norm from below, with a relative error of at most tol. */
float CHAMELEON_sgenm2(float tol, int M, int N, float* A, int lda);
double CHAMELEON_dgenm2(double tol, int M, int N, double* A, int lda);
float CHAMELEON_cgenm2(float tol, int M, int N, CHAMELEON_Complex32_t* A, int lda);
double CHAMELEON_zgenm2(double tol, int M, int N, CHAMELEON_Complex64_t* A, int lda);
float CHAMELEON_sgenm2_Tile(float tol, CHAM_desc_t* A);
double CHAMELEON_dgenm2_Tile(double tol, CHAM_desc_t* A);
float CHAMELEON_cgenm2_Tile(float tol, CHAM_desc_t* A);
double CHAMELEON_zgenm2_Tile(double tol, CHAM_desc_t* A);
int CHAMELEON_sgenm2_Tile_Async(float tol, CHAM_desc_t* A, float* value,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_dgenm2_Tile_Async(double tol, CHAM_desc_t* A, double* value,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_cgenm2_Tile_Async(float tol, CHAM_desc_t* A, float* value,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_zgenm2_Tile_Async(double tol, CHAM_desc_t* A, double* value,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);

/* As lange, without the 2-norm, for a symmetric matrix, from one triangle. */
float CHAMELEON_slansy(cham_normtype_t norm, cham_uplo_t uplo, int N, float* A, int lda);
double CHAMELEON_dlansy(cham_normtype_t norm, cham_uplo_t uplo, int N, double* A, int lda);
float CHAMELEON_clansy(cham_normtype_t norm, cham_uplo_t uplo, int N, CHAMELEON_Complex32_t* A,
                       int lda);
double CHAMELEON_zlansy(cham_normtype_t norm, cham_uplo_t uplo, int N, CHAMELEON_Complex64_t* A,
                        int lda);
float CHAMELEON_slansy_Tile(cham_normtype_t norm, cham_uplo_t uplo, CHAM_desc_t* A);
double CHAMELEON_dlansy_Tile(cham_normtype_t norm, cham_uplo_t uplo, CHAM_desc_t* A);
float CHAMELEON_clansy_Tile(cham_normtype_t norm, cham_uplo_t uplo, CHAM_desc_t* A);
double CHAMELEON_zlansy_Tile(cham_normtype_t norm, cham_uplo_t uplo, CHAM_desc_t* A);
int CHAMELEON_slansy_Tile_Async(cham_normtype_t norm, cham_uplo_t uplo, CHAM_desc_t* A,
                                float* value, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_dlansy_Tile_Async(cham_normtype_t norm, cham_uplo_t uplo, CHAM_desc_t* A,
                                double* value, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_clansy_Tile_Async(cham_normtype_t norm, cham_uplo_t uplo, CHAM_desc_t* A,
                                float* value, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_zlansy_Tile_Async(cham_normtype_t norm, cham_uplo_t uplo, CHAM_desc_t* A,
                                double* value, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);

/* The same for a Hermitian matrix. The imaginary part of its diagonal is taken as zero. */
float CHAMELEON_clanhe(cham_normtype_t norm, cham_uplo_t uplo, int N, CHAMELEON_Complex32_t* A,
                       int lda);
double CHAMELEON_zlanhe(cham_normtype_t norm, cham_uplo_t uplo, int N, CHAMELEON_Complex64_t* A,
                        int lda);
float CHAMELEON_clanhe_Tile(cham_normtype_t norm, cham_uplo_t uplo, CHAM_desc_t* A);
double CHAMELEON_zlanhe_Tile(cham_normtype_t norm, cham_uplo_t uplo, CHAM_desc_t* A);
int CHAMELEON_clanhe_Tile_Async(cham_normtype_t norm, cham_uplo_t uplo, CHAM_desc_t* A,
                                float* value, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_zlanhe_Tile_Async(cham_normtype_t norm, cham_uplo_t uplo, CHAM_desc_t* A,
                                double* value, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);

/* The same for a triangular or trapezoidal matrix. */
float CHAMELEON_slantr(cham_normtype_t norm, cham_uplo_t uplo, cham_diag_t diag, int M, int N,
                       float* A, int lda);
double CHAMELEON_dlantr(cham_normtype_t norm, cham_uplo_t uplo, cham_diag_t diag, int M, int N,
                        double* A, int lda);
float CHAMELEON_clantr(cham_normtype_t norm, cham_uplo_t uplo, cham_diag_t diag, int M, int N,
                       CHAMELEON_Complex32_t* A, int lda);
double CHAMELEON_zlantr(cham_normtype_t norm, cham_uplo_t uplo, cham_diag_t diag, int M, int N,
                        CHAMELEON_Complex64_t* A, int lda);
float CHAMELEON_slantr_Tile(cham_normtype_t norm, cham_uplo_t uplo, cham_diag_t diag,
                            CHAM_desc_t* A);
double CHAMELEON_dlantr_Tile(cham_normtype_t norm, cham_uplo_t uplo, cham_diag_t diag,
                             CHAM_desc_t* A);
float CHAMELEON_clantr_Tile(cham_normtype_t norm, cham_uplo_t uplo, cham_diag_t diag,
                            CHAM_desc_t* A);
double CHAMELEON_zlantr_Tile(cham_normtype_t norm, cham_uplo_t uplo, cham_diag_t diag,
                             CHAM_desc_t* A);
int CHAMELEON_slantr_Tile_Async(cham_normtype_t norm, cham_uplo_t uplo, cham_diag_t diag,
                                CHAM_desc_t* A, float* value, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_dlantr_Tile_Async(cham_normtype_t norm, cham_uplo_t uplo, cham_diag_t diag,
                                CHAM_desc_t* A, double* value, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_clantr_Tile_Async(cham_normtype_t norm, cham_uplo_t uplo, cham_diag_t diag,
                                CHAM_desc_t* A, float* value, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_zlantr_Tile_Async(cham_normtype_t norm, cham_uplo_t uplo, cham_diag_t diag,
                                CHAM_desc_t* A, double* value, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);

#pragma GCC visibility pop
END_C_DECLS

#endif
