/* Filling, copying and adding. <chameleon/routines.h> has the conventions. */
#ifndef CHAMELEON_ELEMENTWISE_H
#define CHAMELEON_ELEMENTWISE_H

#include <chameleon/struct.h>
#include <stdio.h>

BEGIN_C_DECLS
#pragma GCC visibility push(default)

/* Sets the `uplo` part of A to alpha, and its diagonal to beta. */
int CHAMELEON_slaset(cham_uplo_t uplo, int M, int N, float alpha, float beta, float* A, int lda);
int CHAMELEON_dlaset(cham_uplo_t uplo, int M, int N, double alpha, double beta, double* A, int lda);
int CHAMELEON_claset(cham_uplo_t uplo, int M, int N, CHAMELEON_Complex32_t alpha,
                     CHAMELEON_Complex32_t beta, CHAMELEON_Complex32_t* A, int lda);
int CHAMELEON_zlaset(cham_uplo_t uplo, int M, int N, CHAMELEON_Complex64_t alpha,
                     CHAMELEON_Complex64_t beta, CHAMELEON_Complex64_t* A, int lda);
int CHAMELEON_slaset_Tile(cham_uplo_t uplo, float alpha, float beta, CHAM_desc_t* A);
int CHAMELEON_dlaset_Tile(cham_uplo_t uplo, double alpha, double beta, CHAM_desc_t* A);
int CHAMELEON_claset_Tile(cham_uplo_t uplo, CHAMELEON_Complex32_t alpha, CHAMELEON_Complex32_t beta,
                          CHAM_desc_t* A);
int CHAMELEON_zlaset_Tile(cham_uplo_t uplo, CHAMELEON_Complex64_t alpha, CHAMELEON_Complex64_t beta,
                          CHAM_desc_t* A);
int CHAMELEON_slaset_Tile_Async(cham_uplo_t uplo, float alpha, float beta, CHAM_desc_t* A,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_dlaset_Tile_Async(cham_uplo_t uplo, double alpha, double beta, CHAM_desc_t* A,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_claset_Tile_Async(cham_uplo_t uplo, CHAMELEON_Complex32_t alpha,
                                CHAMELEON_Complex32_t beta, CHAM_desc_t* A,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_zlaset_Tile_Async(cham_uplo_t uplo, CHAMELEON_Complex64_t alpha,
                                CHAMELEON_Complex64_t beta, CHAM_desc_t* A,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);

/* Copies the `uplo` part of A to B, between any two tilings and grids. */
int CHAMELEON_slacpy(cham_uplo_t uplo, int M, int N, float* A, int lda, float* B, int ldb);
int CHAMELEON_dlacpy(cham_uplo_t uplo, int M, int N, double* A, int lda, double* B, int ldb);
int CHAMELEON_clacpy(cham_uplo_t uplo, int M, int N, CHAMELEON_Complex32_t* A, int lda,
                     CHAMELEON_Complex32_t* B, int ldb);
int CHAMELEON_zlacpy(cham_uplo_t uplo, int M, int N, CHAMELEON_Complex64_t* A, int lda,
                     CHAMELEON_Complex64_t* B, int ldb);
int CHAMELEON_slacpy_Tile(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B);
int CHAMELEON_dlacpy_Tile(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B);
int CHAMELEON_clacpy_Tile(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B);
int CHAMELEON_zlacpy_Tile(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B);
int CHAMELEON_slacpy_Tile_Async(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_dlacpy_Tile_Async(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_clacpy_Tile_Async(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_zlacpy_Tile_Async(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);

/* B = op(A), for the `uplo` part of the M x N matrix A. The rest of B is left alone. */
int CHAMELEON_slatro(cham_uplo_t uplo, cham_trans_t trans, int M, int N, float* A, int lda,
                     float* B, int ldb);
int CHAMELEON_dlatro(cham_uplo_t uplo, cham_trans_t trans, int M, int N, double* A, int lda,
                     double* B, int ldb);
int CHAMELEON_clatro(cham_uplo_t uplo, cham_trans_t trans, int M, int N, CHAMELEON_Complex32_t* A,
                     int lda, CHAMELEON_Complex32_t* B, int ldb);
int CHAMELEON_zlatro(cham_uplo_t uplo, cham_trans_t trans, int M, int N, CHAMELEON_Complex64_t* A,
                     int lda, CHAMELEON_Complex64_t* B, int ldb);
int CHAMELEON_slatro_Tile(cham_uplo_t uplo, cham_trans_t trans, CHAM_desc_t* A, CHAM_desc_t* B);
int CHAMELEON_dlatro_Tile(cham_uplo_t uplo, cham_trans_t trans, CHAM_desc_t* A, CHAM_desc_t* B);
int CHAMELEON_clatro_Tile(cham_uplo_t uplo, cham_trans_t trans, CHAM_desc_t* A, CHAM_desc_t* B);
int CHAMELEON_zlatro_Tile(cham_uplo_t uplo, cham_trans_t trans, CHAM_desc_t* A, CHAM_desc_t* B);
int CHAMELEON_slatro_Tile_Async(cham_uplo_t uplo, cham_trans_t trans, CHAM_desc_t* A,
                                CHAM_desc_t* B, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_dlatro_Tile_Async(cham_uplo_t uplo, cham_trans_t trans, CHAM_desc_t* A,
                                CHAM_desc_t* B, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_clatro_Tile_Async(cham_uplo_t uplo, cham_trans_t trans, CHAM_desc_t* A,
                                CHAM_desc_t* B, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_zlatro_Tile_Async(cham_uplo_t uplo, cham_trans_t trans, CHAM_desc_t* A,
                                CHAM_desc_t* B, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);

/* B = alpha op(A) + beta B. */
int CHAMELEON_sgeadd(cham_trans_t trans, int M, int N, float alpha, float* A, int lda, float beta,
                     float* B, int ldb);
int CHAMELEON_dgeadd(cham_trans_t trans, int M, int N, double alpha, double* A, int lda,
                     double beta, double* B, int ldb);
int CHAMELEON_cgeadd(cham_trans_t trans, int M, int N, CHAMELEON_Complex32_t alpha,
                     CHAMELEON_Complex32_t* A, int lda, CHAMELEON_Complex32_t beta,
                     CHAMELEON_Complex32_t* B, int ldb);
int CHAMELEON_zgeadd(cham_trans_t trans, int M, int N, CHAMELEON_Complex64_t alpha,
                     CHAMELEON_Complex64_t* A, int lda, CHAMELEON_Complex64_t beta,
                     CHAMELEON_Complex64_t* B, int ldb);
int CHAMELEON_sgeadd_Tile(cham_trans_t trans, float alpha, CHAM_desc_t* A, float beta,
                          CHAM_desc_t* B);
int CHAMELEON_dgeadd_Tile(cham_trans_t trans, double alpha, CHAM_desc_t* A, double beta,
                          CHAM_desc_t* B);
int CHAMELEON_cgeadd_Tile(cham_trans_t trans, CHAMELEON_Complex32_t alpha, CHAM_desc_t* A,
                          CHAMELEON_Complex32_t beta, CHAM_desc_t* B);
int CHAMELEON_zgeadd_Tile(cham_trans_t trans, CHAMELEON_Complex64_t alpha, CHAM_desc_t* A,
                          CHAMELEON_Complex64_t beta, CHAM_desc_t* B);
int CHAMELEON_sgeadd_Tile_Async(cham_trans_t trans, float alpha, CHAM_desc_t* A, float beta,
                                CHAM_desc_t* B, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_dgeadd_Tile_Async(cham_trans_t trans, double alpha, CHAM_desc_t* A, double beta,
                                CHAM_desc_t* B, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_cgeadd_Tile_Async(cham_trans_t trans, CHAMELEON_Complex32_t alpha, CHAM_desc_t* A,
                                CHAMELEON_Complex32_t beta, CHAM_desc_t* B,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_zgeadd_Tile_Async(cham_trans_t trans, CHAMELEON_Complex64_t alpha, CHAM_desc_t* A,
                                CHAMELEON_Complex64_t beta, CHAM_desc_t* B,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);

/* B = alpha op(A) + beta B, on the `uplo` part of B. */
int CHAMELEON_stradd(cham_uplo_t uplo, cham_trans_t trans, int M, int N, float alpha, float* A,
                     int lda, float beta, float* B, int ldb);
int CHAMELEON_dtradd(cham_uplo_t uplo, cham_trans_t trans, int M, int N, double alpha, double* A,
                     int lda, double beta, double* B, int ldb);
int CHAMELEON_ctradd(cham_uplo_t uplo, cham_trans_t trans, int M, int N,
                     CHAMELEON_Complex32_t alpha, CHAMELEON_Complex32_t* A, int lda,
                     CHAMELEON_Complex32_t beta, CHAMELEON_Complex32_t* B, int ldb);
int CHAMELEON_ztradd(cham_uplo_t uplo, cham_trans_t trans, int M, int N,
                     CHAMELEON_Complex64_t alpha, CHAMELEON_Complex64_t* A, int lda,
                     CHAMELEON_Complex64_t beta, CHAMELEON_Complex64_t* B, int ldb);
int CHAMELEON_stradd_Tile(cham_uplo_t uplo, cham_trans_t trans, float alpha, CHAM_desc_t* A,
                          float beta, CHAM_desc_t* B);
int CHAMELEON_dtradd_Tile(cham_uplo_t uplo, cham_trans_t trans, double alpha, CHAM_desc_t* A,
                          double beta, CHAM_desc_t* B);
int CHAMELEON_ctradd_Tile(cham_uplo_t uplo, cham_trans_t trans, CHAMELEON_Complex32_t alpha,
                          CHAM_desc_t* A, CHAMELEON_Complex32_t beta, CHAM_desc_t* B);
int CHAMELEON_ztradd_Tile(cham_uplo_t uplo, cham_trans_t trans, CHAMELEON_Complex64_t alpha,
                          CHAM_desc_t* A, CHAMELEON_Complex64_t beta, CHAM_desc_t* B);
int CHAMELEON_stradd_Tile_Async(cham_uplo_t uplo, cham_trans_t trans, float alpha, CHAM_desc_t* A,
                                float beta, CHAM_desc_t* B, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_dtradd_Tile_Async(cham_uplo_t uplo, cham_trans_t trans, double alpha, CHAM_desc_t* A,
                                double beta, CHAM_desc_t* B, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_ctradd_Tile_Async(cham_uplo_t uplo, cham_trans_t trans, CHAMELEON_Complex32_t alpha,
                                CHAM_desc_t* A, CHAMELEON_Complex32_t beta, CHAM_desc_t* B,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_ztradd_Tile_Async(cham_uplo_t uplo, cham_trans_t trans, CHAMELEON_Complex64_t alpha,
                                CHAM_desc_t* A, CHAMELEON_Complex64_t beta, CHAM_desc_t* B,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);

/* A = alpha A, on the `uplo` part. */
int CHAMELEON_slascal(cham_uplo_t uplo, int M, int N, float alpha, float* A, int lda);
int CHAMELEON_dlascal(cham_uplo_t uplo, int M, int N, double alpha, double* A, int lda);
int CHAMELEON_clascal(cham_uplo_t uplo, int M, int N, CHAMELEON_Complex32_t alpha,
                      CHAMELEON_Complex32_t* A, int lda);
int CHAMELEON_zlascal(cham_uplo_t uplo, int M, int N, CHAMELEON_Complex64_t alpha,
                      CHAMELEON_Complex64_t* A, int lda);
int CHAMELEON_slascal_Tile(cham_uplo_t uplo, float alpha, CHAM_desc_t* A);
int CHAMELEON_dlascal_Tile(cham_uplo_t uplo, double alpha, CHAM_desc_t* A);
int CHAMELEON_clascal_Tile(cham_uplo_t uplo, CHAMELEON_Complex32_t alpha, CHAM_desc_t* A);
int CHAMELEON_zlascal_Tile(cham_uplo_t uplo, CHAMELEON_Complex64_t alpha, CHAM_desc_t* A);
int CHAMELEON_slascal_Tile_Async(cham_uplo_t uplo, float alpha, CHAM_desc_t* A,
                                 RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_dlascal_Tile_Async(cham_uplo_t uplo, double alpha, CHAM_desc_t* A,
                                 RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_clascal_Tile_Async(cham_uplo_t uplo, CHAMELEON_Complex32_t alpha, CHAM_desc_t* A,
                                 RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_zlascal_Tile_Async(cham_uplo_t uplo, CHAMELEON_Complex64_t alpha, CHAM_desc_t* A,
                                 RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);

/* A random matrix, uniform in [-0.5, 0.5]. Its bits do not depend on tiles, grid or workers. */
int CHAMELEON_splrnt(int M, int N, float* A, int lda, unsigned long long seed);
int CHAMELEON_dplrnt(int M, int N, double* A, int lda, unsigned long long seed);
int CHAMELEON_cplrnt(int M, int N, CHAMELEON_Complex32_t* A, int lda, unsigned long long seed);
int CHAMELEON_zplrnt(int M, int N, CHAMELEON_Complex64_t* A, int lda, unsigned long long seed);
int CHAMELEON_splrnt_Tile(CHAM_desc_t* A, unsigned long long seed);
int CHAMELEON_dplrnt_Tile(CHAM_desc_t* A, unsigned long long seed);
int CHAMELEON_cplrnt_Tile(CHAM_desc_t* A, unsigned long long seed);
int CHAMELEON_zplrnt_Tile(CHAM_desc_t* A, unsigned long long seed);
int CHAMELEON_splrnt_Tile_Async(CHAM_desc_t* A, unsigned long long seed,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_dplrnt_Tile_Async(CHAM_desc_t* A, unsigned long long seed,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_cplrnt_Tile_Async(CHAM_desc_t* A, unsigned long long seed,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_zplrnt_Tile_Async(CHAM_desc_t* A, unsigned long long seed,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);

/* A random symmetric matrix, plus `bump` on the diagonal. Tiles that meet `uplo` are set in full.
 * An array has its other triangle left alone, unless a tile size has been set. */
int CHAMELEON_splgsy(float bump, cham_uplo_t uplo, int N, float* A, int lda,
                     unsigned long long seed);
int CHAMELEON_dplgsy(double bump, cham_uplo_t uplo, int N, double* A, int lda,
                     unsigned long long seed);
int CHAMELEON_cplgsy(CHAMELEON_Complex32_t bump, cham_uplo_t uplo, int N, CHAMELEON_Complex32_t* A,
                     int lda, unsigned long long seed);
int CHAMELEON_zplgsy(CHAMELEON_Complex64_t bump, cham_uplo_t uplo, int N, CHAMELEON_Complex64_t* A,
                     int lda, unsigned long long seed);
int CHAMELEON_splgsy_Tile(float bump, cham_uplo_t uplo, CHAM_desc_t* A, unsigned long long seed);
int CHAMELEON_dplgsy_Tile(double bump, cham_uplo_t uplo, CHAM_desc_t* A, unsigned long long seed);
int CHAMELEON_cplgsy_Tile(CHAMELEON_Complex32_t bump, cham_uplo_t uplo, CHAM_desc_t* A,
                          unsigned long long seed);
int CHAMELEON_zplgsy_Tile(CHAMELEON_Complex64_t bump, cham_uplo_t uplo, CHAM_desc_t* A,
                          unsigned long long seed);
int CHAMELEON_splgsy_Tile_Async(float bump, cham_uplo_t uplo, CHAM_desc_t* A,
                                unsigned long long seed, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_dplgsy_Tile_Async(double bump, cham_uplo_t uplo, CHAM_desc_t* A,
                                unsigned long long seed, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_cplgsy_Tile_Async(CHAMELEON_Complex32_t bump, cham_uplo_t uplo, CHAM_desc_t* A,
                                unsigned long long seed, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_zplgsy_Tile_Async(CHAMELEON_Complex64_t bump, cham_uplo_t uplo, CHAM_desc_t* A,
                                unsigned long long seed, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);

/* As plgsy, but Hermitian. With bump = N it is positive definite. */
int CHAMELEON_cplghe(float bump, cham_uplo_t uplo, int N, CHAMELEON_Complex32_t* A, int lda,
                     unsigned long long seed);
int CHAMELEON_zplghe(double bump, cham_uplo_t uplo, int N, CHAMELEON_Complex64_t* A, int lda,
                     unsigned long long seed);
int CHAMELEON_cplghe_Tile(float bump, cham_uplo_t uplo, CHAM_desc_t* A, unsigned long long seed);
int CHAMELEON_zplghe_Tile(double bump, cham_uplo_t uplo, CHAM_desc_t* A, unsigned long long seed);
int CHAMELEON_cplghe_Tile_Async(float bump, cham_uplo_t uplo, CHAM_desc_t* A,
                                unsigned long long seed, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_zplghe_Tile_Async(double bump, cham_uplo_t uplo, CHAM_desc_t* A,
                                unsigned long long seed, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);

/* As plgsy, but A need not be square. */
int CHAMELEON_splgtr(float bump, cham_uplo_t uplo, int M, int N, float* A, int lda,
                     unsigned long long seed);
int CHAMELEON_dplgtr(double bump, cham_uplo_t uplo, int M, int N, double* A, int lda,
                     unsigned long long seed);
int CHAMELEON_cplgtr(CHAMELEON_Complex32_t bump, cham_uplo_t uplo, int M, int N,
                     CHAMELEON_Complex32_t* A, int lda, unsigned long long seed);
int CHAMELEON_zplgtr(CHAMELEON_Complex64_t bump, cham_uplo_t uplo, int M, int N,
                     CHAMELEON_Complex64_t* A, int lda, unsigned long long seed);
int CHAMELEON_splgtr_Tile(float bump, cham_uplo_t uplo, CHAM_desc_t* A, unsigned long long seed);
int CHAMELEON_dplgtr_Tile(double bump, cham_uplo_t uplo, CHAM_desc_t* A, unsigned long long seed);
int CHAMELEON_cplgtr_Tile(CHAMELEON_Complex32_t bump, cham_uplo_t uplo, CHAM_desc_t* A,
                          unsigned long long seed);
int CHAMELEON_zplgtr_Tile(CHAMELEON_Complex64_t bump, cham_uplo_t uplo, CHAM_desc_t* A,
                          unsigned long long seed);
int CHAMELEON_splgtr_Tile_Async(float bump, cham_uplo_t uplo, CHAM_desc_t* A,
                                unsigned long long seed, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_dplgtr_Tile_Async(double bump, cham_uplo_t uplo, CHAM_desc_t* A,
                                unsigned long long seed, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_cplgtr_Tile_Async(CHAMELEON_Complex32_t bump, cham_uplo_t uplo, CHAM_desc_t* A,
                                unsigned long long seed, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_zplgtr_Tile_Async(CHAMELEON_Complex64_t bump, cham_uplo_t uplo, CHAM_desc_t* A,
                                unsigned long long seed, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);

/* Writes `header`, unless it is NULL or empty, and then A, a line each row, to rank 0's `file`;
 * NULL stands for stdout. Numbers read back exactly; a complex one is "(re,im)", and an element
 * outside `uplo` is ".". All ranks call it. */
int CHAMELEON_sprint(FILE* file, const char* header, cham_uplo_t uplo, int M, int N, float* A,
                     int lda);
int CHAMELEON_dprint(FILE* file, const char* header, cham_uplo_t uplo, int M, int N, double* A,
                     int lda);
int CHAMELEON_cprint(FILE* file, const char* header, cham_uplo_t uplo, int M, int N,
                     CHAMELEON_Complex32_t* A, int lda);
int CHAMELEON_zprint(FILE* file, const char* header, cham_uplo_t uplo, int M, int N,
                     CHAMELEON_Complex64_t* A, int lda);
int CHAMELEON_sprint_Tile(FILE* file, const char* header, cham_uplo_t uplo, CHAM_desc_t* A);
int CHAMELEON_dprint_Tile(FILE* file, const char* header, cham_uplo_t uplo, CHAM_desc_t* A);
int CHAMELEON_cprint_Tile(FILE* file, const char* header, cham_uplo_t uplo, CHAM_desc_t* A);
int CHAMELEON_zprint_Tile(FILE* file, const char* header, cham_uplo_t uplo, CHAM_desc_t* A);

/* The conversions of <chameleon/descriptor.h>, for one precision. */
int CHAMELEON_sLap2Desc(cham_uplo_t uplo, float* array, int lda, CHAM_desc_t* A);
int CHAMELEON_dLap2Desc(cham_uplo_t uplo, double* array, int lda, CHAM_desc_t* A);
int CHAMELEON_cLap2Desc(cham_uplo_t uplo, CHAMELEON_Complex32_t* array, int lda, CHAM_desc_t* A);
int CHAMELEON_zLap2Desc(cham_uplo_t uplo, CHAMELEON_Complex64_t* array, int lda, CHAM_desc_t* A);
int CHAMELEON_sDesc2Lap(cham_uplo_t uplo, CHAM_desc_t* A, float* array, int lda);
int CHAMELEON_dDesc2Lap(cham_uplo_t uplo, CHAM_desc_t* A, double* array, int lda);
int CHAMELEON_cDesc2Lap(cham_uplo_t uplo, CHAM_desc_t* A, CHAMELEON_Complex32_t* array, int lda);
int CHAMELEON_zDesc2Lap(cham_uplo_t uplo, CHAM_desc_t* A, CHAMELEON_Complex64_t* array, int lda);
int CHAMELEON_sLapack_to_Tile(float* array, int lda, CHAM_desc_t* A);
int CHAMELEON_dLapack_to_Tile(double* array, int lda, CHAM_desc_t* A);
int CHAMELEON_cLapack_to_Tile(CHAMELEON_Complex32_t* array, int lda, CHAM_desc_t* A);
int CHAMELEON_zLapack_to_Tile(CHAMELEON_Complex64_t* array, int lda, CHAM_desc_t* A);
int CHAMELEON_sTile_to_Lapack(CHAM_desc_t* A, float* array, int lda);
int CHAMELEON_dTile_to_Lapack(CHAM_desc_t* A, double* array, int lda);
int CHAMELEON_cTile_to_Lapack(CHAM_desc_t* A, CHAMELEON_Complex32_t* array, int lda);
int CHAMELEON_zTile_to_Lapack(CHAM_desc_t* A, CHAMELEON_Complex64_t* array, int lda);

#pragma GCC visibility pop
END_C_DECLS

#endif
