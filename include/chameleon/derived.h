/* Routines that are made of the others. <chameleon/routines.h> has the conventions. */
#ifndef CHAMELEON_DERIVED_H
#define CHAMELEON_DERIVED_H

#include <chameleon/struct.h>

BEGIN_C_DECLS
#pragma GCC visibility push(default)

/* Factors a complex symmetric A = L L^T or U^T U without pivoting, which is stable only for some
 * matrices; see <chameleon/indefinite.h>. A positive result is the place of a zero pivot. */
int CHAMELEON_csytrf(cham_uplo_t uplo, int N, CHAMELEON_Complex32_t* A, int lda);
int CHAMELEON_zsytrf(cham_uplo_t uplo, int N, CHAMELEON_Complex64_t* A, int lda);
int CHAMELEON_csytrf_Tile(cham_uplo_t uplo, CHAM_desc_t* A);
int CHAMELEON_zsytrf_Tile(cham_uplo_t uplo, CHAM_desc_t* A);
int CHAMELEON_csytrf_Tile_Async(cham_uplo_t uplo, CHAM_desc_t* A, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_zsytrf_Tile_Async(cham_uplo_t uplo, CHAM_desc_t* A, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);

/* Solves A X = B, given sytrf's factor. X replaces B. */
int CHAMELEON_csytrs(cham_uplo_t uplo, int N, int nrhs, CHAMELEON_Complex32_t* A, int lda,
                     CHAMELEON_Complex32_t* B, int ldb);
int CHAMELEON_zsytrs(cham_uplo_t uplo, int N, int nrhs, CHAMELEON_Complex64_t* A, int lda,
                     CHAMELEON_Complex64_t* B, int ldb);
int CHAMELEON_csytrs_Tile(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B);
int CHAMELEON_zsytrs_Tile(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B);
int CHAMELEON_csytrs_Tile_Async(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_zsytrs_Tile_Async(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);

/* sytrf, then sytrs. */
int CHAMELEON_csysv(cham_uplo_t uplo, int N, int nrhs, CHAMELEON_Complex32_t* A, int lda,
                    CHAMELEON_Complex32_t* B, int ldb);
int CHAMELEON_zsysv(cham_uplo_t uplo, int N, int nrhs, CHAMELEON_Complex64_t* A, int lda,
                    CHAMELEON_Complex64_t* B, int ldb);
int CHAMELEON_csysv_Tile(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B);
int CHAMELEON_zsysv_Tile(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B);
int CHAMELEON_csysv_Tile_Async(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B,
                               RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_zsysv_Tile_Async(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B,
                               RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);

/* Replaces the positive definite A by its inverse, and sets C to B times that. */
int CHAMELEON_spotrimm(cham_uplo_t uplo, int N, float* A, int lda, float* B, int ldb, float* C,
                       int ldc);
int CHAMELEON_dpotrimm(cham_uplo_t uplo, int N, double* A, int lda, double* B, int ldb, double* C,
                       int ldc);
int CHAMELEON_cpotrimm(cham_uplo_t uplo, int N, CHAMELEON_Complex32_t* A, int lda,
                       CHAMELEON_Complex32_t* B, int ldb, CHAMELEON_Complex32_t* C, int ldc);
int CHAMELEON_zpotrimm(cham_uplo_t uplo, int N, CHAMELEON_Complex64_t* A, int lda,
                       CHAMELEON_Complex64_t* B, int ldb, CHAMELEON_Complex64_t* C, int ldc);
int CHAMELEON_spotrimm_Tile(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B, CHAM_desc_t* C);
int CHAMELEON_dpotrimm_Tile(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B, CHAM_desc_t* C);
int CHAMELEON_cpotrimm_Tile(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B, CHAM_desc_t* C);
int CHAMELEON_zpotrimm_Tile(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B, CHAM_desc_t* C);
int CHAMELEON_spotrimm_Tile_Async(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B, CHAM_desc_t* C,
                                  RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_dpotrimm_Tile_Async(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B, CHAM_desc_t* C,
                                  RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_cpotrimm_Tile_Async(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B, CHAM_desc_t* C,
                                  RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_zpotrimm_Tile_Async(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B, CHAM_desc_t* C,
                                  RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);

/* C = X Y, where X is plrnt's M x K matrix for seedA, and Y its K x N one for seedB. Blocks. */
int CHAMELEON_splrnk(int M, int N, int K, float* C, int ldc, unsigned long long seedA,
                     unsigned long long seedB);
int CHAMELEON_dplrnk(int M, int N, int K, double* C, int ldc, unsigned long long seedA,
                     unsigned long long seedB);
int CHAMELEON_cplrnk(int M, int N, int K, CHAMELEON_Complex32_t* C, int ldc,
                     unsigned long long seedA, unsigned long long seedB);
int CHAMELEON_zplrnk(int M, int N, int K, CHAMELEON_Complex64_t* C, int ldc,
                     unsigned long long seedA, unsigned long long seedB);
int CHAMELEON_splrnk_Tile(int K, CHAM_desc_t* C, unsigned long long seedA,
                          unsigned long long seedB);
int CHAMELEON_dplrnk_Tile(int K, CHAM_desc_t* C, unsigned long long seedA,
                          unsigned long long seedB);
int CHAMELEON_cplrnk_Tile(int K, CHAM_desc_t* C, unsigned long long seedA,
                          unsigned long long seedB);
int CHAMELEON_zplrnk_Tile(int K, CHAM_desc_t* C, unsigned long long seedA,
                          unsigned long long seedB);
int CHAMELEON_splrnk_Tile_Async(int K, CHAM_desc_t* C, unsigned long long seedA,
                                unsigned long long seedB, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_dplrnk_Tile_Async(int K, CHAM_desc_t* C, unsigned long long seedA,
                                unsigned long long seedB, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_cplrnk_Tile_Async(int K, CHAM_desc_t* C, unsigned long long seedA,
                                unsigned long long seedB, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_zplrnk_Tile_Async(int K, CHAM_desc_t* C, unsigned long long seedA,
                                unsigned long long seedB, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);

/* A random matrix with the singular values d (ChamNonsymPosv; ChamSymPosv, which is symmetric), or
 * a Hermitian one with those eigenvalues (ChamHermPoev; ChamHermGeev, with random signs). Blocks.
 *
 * With mode 0, d is rank 0's. Otherwise it is written unless it is NULL. Modes 1 to 5 span the
 * factor `cond` below `dmax`: one large value, one small, geometric, arithmetic, or random
 * logarithms. Mode 6 draws from `dist`. A negative mode reverses the order. */
int CHAMELEON_slatms(int M, int N, cham_dist_t dist, unsigned long long seed, cham_sym_t sym,
                     float* d, int mode, float cond, float dmax, float* A, int lda);
int CHAMELEON_dlatms(int M, int N, cham_dist_t dist, unsigned long long seed, cham_sym_t sym,
                     double* d, int mode, double cond, double dmax, double* A, int lda);
int CHAMELEON_clatms(int M, int N, cham_dist_t dist, unsigned long long seed, cham_sym_t sym,
                     float* d, int mode, float cond, float dmax, CHAMELEON_Complex32_t* A, int lda);
int CHAMELEON_zlatms(int M, int N, cham_dist_t dist, unsigned long long seed, cham_sym_t sym,
                     double* d, int mode, double cond, double dmax, CHAMELEON_Complex64_t* A,
                     int lda);
int CHAMELEON_slatms_Tile(cham_dist_t dist, unsigned long long seed, cham_sym_t sym, float* d,
                          int mode, float cond, float dmax, CHAM_desc_t* A);
int CHAMELEON_dlatms_Tile(cham_dist_t dist, unsigned long long seed, cham_sym_t sym, double* d,
                          int mode, double cond, double dmax, CHAM_desc_t* A);
int CHAMELEON_clatms_Tile(cham_dist_t dist, unsigned long long seed, cham_sym_t sym, float* d,
                          int mode, float cond, float dmax, CHAM_desc_t* A);
int CHAMELEON_zlatms_Tile(cham_dist_t dist, unsigned long long seed, cham_sym_t sym, double* d,
                          int mode, double cond, double dmax, CHAM_desc_t* A);
int CHAMELEON_slatms_Tile_Async(cham_dist_t dist, unsigned long long seed, cham_sym_t sym, float* d,
                                int mode, float cond, float dmax, CHAM_desc_t* A,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_dlatms_Tile_Async(cham_dist_t dist, unsigned long long seed, cham_sym_t sym,
                                double* d, int mode, double cond, double dmax, CHAM_desc_t* A,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_clatms_Tile_Async(cham_dist_t dist, unsigned long long seed, cham_sym_t sym, float* d,
                                int mode, float cond, float dmax, CHAM_desc_t* A,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_zlatms_Tile_Async(cham_dist_t dist, unsigned long long seed, cham_sym_t sym,
                                double* d, int mode, double cond, double dmax, CHAM_desc_t* A,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);

/* Subtracts from each column or row its mean, and divides by the 2-norm that it had, unless that is
 * 0. Blocks.
 *
 * ChamEltwise centres both ways. With `scale`, A(i, j) then becomes (A(i, j) - r c / s) / sqrt(r
 * c), for the sums r of its row, c of its column and s of all; those r and c go to sr and sc,
 * unless they are NULL. */
int CHAMELEON_scesca(int center, int scale, cham_store_t axis, int M, int N, float* A, int lda,
                     float* sr, float* sc);
int CHAMELEON_dcesca(int center, int scale, cham_store_t axis, int M, int N, double* A, int lda,
                     double* sr, double* sc);
int CHAMELEON_ccesca(int center, int scale, cham_store_t axis, int M, int N,
                     CHAMELEON_Complex32_t* A, int lda, CHAMELEON_Complex32_t* sr,
                     CHAMELEON_Complex32_t* sc);
int CHAMELEON_zcesca(int center, int scale, cham_store_t axis, int M, int N,
                     CHAMELEON_Complex64_t* A, int lda, CHAMELEON_Complex64_t* sr,
                     CHAMELEON_Complex64_t* sc);
int CHAMELEON_scesca_Tile(int center, int scale, cham_store_t axis, CHAM_desc_t* A, float* sr,
                          float* sc);
int CHAMELEON_dcesca_Tile(int center, int scale, cham_store_t axis, CHAM_desc_t* A, double* sr,
                          double* sc);
int CHAMELEON_ccesca_Tile(int center, int scale, cham_store_t axis, CHAM_desc_t* A,
                          CHAMELEON_Complex32_t* sr, CHAMELEON_Complex32_t* sc);
int CHAMELEON_zcesca_Tile(int center, int scale, cham_store_t axis, CHAM_desc_t* A,
                          CHAMELEON_Complex64_t* sr, CHAMELEON_Complex64_t* sc);
int CHAMELEON_scesca_Tile_Async(int center, int scale, cham_store_t axis, CHAM_desc_t* A, void* ws,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_dcesca_Tile_Async(int center, int scale, cham_store_t axis, CHAM_desc_t* A, void* ws,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_ccesca_Tile_Async(int center, int scale, cham_store_t axis, CHAM_desc_t* A, void* ws,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_zcesca_Tile_Async(int center, int scale, cham_store_t axis, CHAM_desc_t* A, void* ws,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
void* CHAMELEON_scesca_WS_Alloc(const CHAM_desc_t* A);
void* CHAMELEON_dcesca_WS_Alloc(const CHAM_desc_t* A);
void* CHAMELEON_ccesca_WS_Alloc(const CHAM_desc_t* A);
void* CHAMELEON_zcesca_WS_Alloc(const CHAM_desc_t* A);
void CHAMELEON_scesca_WS_Free(void* ws);
void CHAMELEON_dcesca_WS_Free(void* ws);
void CHAMELEON_ccesca_WS_Free(void* ws);
void CHAMELEON_zcesca_WS_Free(void* ws);

/* From distances to inner products: squares the elements, centres them both ways, and multiplies by
 * -1/2. Blocks. */
int CHAMELEON_sgram(cham_uplo_t uplo, int N, float* A, int lda);
int CHAMELEON_dgram(cham_uplo_t uplo, int N, double* A, int lda);
int CHAMELEON_cgram(cham_uplo_t uplo, int N, CHAMELEON_Complex32_t* A, int lda);
int CHAMELEON_zgram(cham_uplo_t uplo, int N, CHAMELEON_Complex64_t* A, int lda);
int CHAMELEON_sgram_Tile(cham_uplo_t uplo, CHAM_desc_t* A);
int CHAMELEON_dgram_Tile(cham_uplo_t uplo, CHAM_desc_t* A);
int CHAMELEON_cgram_Tile(cham_uplo_t uplo, CHAM_desc_t* A);
int CHAMELEON_zgram_Tile(cham_uplo_t uplo, CHAM_desc_t* A);
int CHAMELEON_sgram_Tile_Async(cham_uplo_t uplo, CHAM_desc_t* A, void* ws,
                               RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_dgram_Tile_Async(cham_uplo_t uplo, CHAM_desc_t* A, void* ws,
                               RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_cgram_Tile_Async(cham_uplo_t uplo, CHAM_desc_t* A, void* ws,
                               RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_zgram_Tile_Async(cham_uplo_t uplo, CHAM_desc_t* A, void* ws,
                               RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
void* CHAMELEON_sgram_WS_Alloc(const CHAM_desc_t* A);
void* CHAMELEON_dgram_WS_Alloc(const CHAM_desc_t* A);
void* CHAMELEON_cgram_WS_Alloc(const CHAM_desc_t* A);
void* CHAMELEON_zgram_WS_Alloc(const CHAM_desc_t* A);
void CHAMELEON_sgram_WS_Free(void* ws);
void CHAMELEON_dgram_WS_Free(void* ws);
void CHAMELEON_cgram_WS_Free(void* ws);
void CHAMELEON_zgram_WS_Free(void* ws);

/* The workspace L of the routines below, and an array that they ignore and the program frees. */
int CHAMELEON_Alloc_Workspace_sgetrf_incpiv(int M, int N, CHAM_desc_t** L, int** ipiv, int p,
                                            int q);
int CHAMELEON_Alloc_Workspace_dgetrf_incpiv(int M, int N, CHAM_desc_t** L, int** ipiv, int p,
                                            int q);
int CHAMELEON_Alloc_Workspace_cgetrf_incpiv(int M, int N, CHAM_desc_t** L, int** ipiv, int p,
                                            int q);
int CHAMELEON_Alloc_Workspace_zgetrf_incpiv(int M, int N, CHAM_desc_t** L, int** ipiv, int p,
                                            int q);
int CHAMELEON_Alloc_Workspace_sgetrf_incpiv_Tile(int N, CHAM_desc_t** L, int** ipiv, int p, int q);
int CHAMELEON_Alloc_Workspace_dgetrf_incpiv_Tile(int N, CHAM_desc_t** L, int** ipiv, int p, int q);
int CHAMELEON_Alloc_Workspace_cgetrf_incpiv_Tile(int N, CHAM_desc_t** L, int** ipiv, int p, int q);
int CHAMELEON_Alloc_Workspace_zgetrf_incpiv_Tile(int N, CHAM_desc_t** L, int** ipiv, int p, int q);
int CHAMELEON_Alloc_Workspace_sgesv_incpiv(int N, CHAM_desc_t** L, int** ipiv, int p, int q);
int CHAMELEON_Alloc_Workspace_dgesv_incpiv(int N, CHAM_desc_t** L, int** ipiv, int p, int q);
int CHAMELEON_Alloc_Workspace_cgesv_incpiv(int N, CHAM_desc_t** L, int** ipiv, int p, int q);
int CHAMELEON_Alloc_Workspace_zgesv_incpiv(int N, CHAM_desc_t** L, int** ipiv, int p, int q);
int CHAMELEON_Alloc_Workspace_sgesv_incpiv_Tile(int N, CHAM_desc_t** L, int** ipiv, int p, int q);
int CHAMELEON_Alloc_Workspace_dgesv_incpiv_Tile(int N, CHAM_desc_t** L, int** ipiv, int p, int q);
int CHAMELEON_Alloc_Workspace_cgesv_incpiv_Tile(int N, CHAM_desc_t** L, int** ipiv, int p, int q);
int CHAMELEON_Alloc_Workspace_zgesv_incpiv_Tile(int N, CHAM_desc_t** L, int** ipiv, int p, int q);

/* getrf, getrs and gesv, with the pivots in L. These block. */
int CHAMELEON_sgetrf_incpiv(int M, int N, float* A, int lda, CHAM_desc_t* L, int* ipiv);
int CHAMELEON_dgetrf_incpiv(int M, int N, double* A, int lda, CHAM_desc_t* L, int* ipiv);
int CHAMELEON_cgetrf_incpiv(int M, int N, CHAMELEON_Complex32_t* A, int lda, CHAM_desc_t* L,
                            int* ipiv);
int CHAMELEON_zgetrf_incpiv(int M, int N, CHAMELEON_Complex64_t* A, int lda, CHAM_desc_t* L,
                            int* ipiv);
int CHAMELEON_sgetrf_incpiv_Tile(CHAM_desc_t* A, CHAM_desc_t* L, int* ipiv);
int CHAMELEON_dgetrf_incpiv_Tile(CHAM_desc_t* A, CHAM_desc_t* L, int* ipiv);
int CHAMELEON_cgetrf_incpiv_Tile(CHAM_desc_t* A, CHAM_desc_t* L, int* ipiv);
int CHAMELEON_zgetrf_incpiv_Tile(CHAM_desc_t* A, CHAM_desc_t* L, int* ipiv);
int CHAMELEON_sgetrf_incpiv_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* L, int* ipiv,
                                       RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_dgetrf_incpiv_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* L, int* ipiv,
                                       RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_cgetrf_incpiv_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* L, int* ipiv,
                                       RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_zgetrf_incpiv_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* L, int* ipiv,
                                       RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_sgetrs_incpiv(cham_trans_t trans, int N, int nrhs, float* A, int lda, CHAM_desc_t* L,
                            int* ipiv, float* B, int ldb);
int CHAMELEON_dgetrs_incpiv(cham_trans_t trans, int N, int nrhs, double* A, int lda, CHAM_desc_t* L,
                            int* ipiv, double* B, int ldb);
int CHAMELEON_cgetrs_incpiv(cham_trans_t trans, int N, int nrhs, CHAMELEON_Complex32_t* A, int lda,
                            CHAM_desc_t* L, int* ipiv, CHAMELEON_Complex32_t* B, int ldb);
int CHAMELEON_zgetrs_incpiv(cham_trans_t trans, int N, int nrhs, CHAMELEON_Complex64_t* A, int lda,
                            CHAM_desc_t* L, int* ipiv, CHAMELEON_Complex64_t* B, int ldb);
int CHAMELEON_sgetrs_incpiv_Tile(CHAM_desc_t* A, CHAM_desc_t* L, int* ipiv, CHAM_desc_t* B);
int CHAMELEON_dgetrs_incpiv_Tile(CHAM_desc_t* A, CHAM_desc_t* L, int* ipiv, CHAM_desc_t* B);
int CHAMELEON_cgetrs_incpiv_Tile(CHAM_desc_t* A, CHAM_desc_t* L, int* ipiv, CHAM_desc_t* B);
int CHAMELEON_zgetrs_incpiv_Tile(CHAM_desc_t* A, CHAM_desc_t* L, int* ipiv, CHAM_desc_t* B);
int CHAMELEON_sgetrs_incpiv_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* L, int* ipiv, CHAM_desc_t* B,
                                       RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_dgetrs_incpiv_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* L, int* ipiv, CHAM_desc_t* B,
                                       RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_cgetrs_incpiv_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* L, int* ipiv, CHAM_desc_t* B,
                                       RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_zgetrs_incpiv_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* L, int* ipiv, CHAM_desc_t* B,
                                       RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_sgesv_incpiv(int N, int nrhs, float* A, int lda, CHAM_desc_t* L, int* ipiv, float* B,
                           int ldb);
int CHAMELEON_dgesv_incpiv(int N, int nrhs, double* A, int lda, CHAM_desc_t* L, int* ipiv,
                           double* B, int ldb);
int CHAMELEON_cgesv_incpiv(int N, int nrhs, CHAMELEON_Complex32_t* A, int lda, CHAM_desc_t* L,
                           int* ipiv, CHAMELEON_Complex32_t* B, int ldb);
int CHAMELEON_zgesv_incpiv(int N, int nrhs, CHAMELEON_Complex64_t* A, int lda, CHAM_desc_t* L,
                           int* ipiv, CHAMELEON_Complex64_t* B, int ldb);
int CHAMELEON_sgesv_incpiv_Tile(CHAM_desc_t* A, CHAM_desc_t* L, int* ipiv, CHAM_desc_t* B);
int CHAMELEON_dgesv_incpiv_Tile(CHAM_desc_t* A, CHAM_desc_t* L, int* ipiv, CHAM_desc_t* B);
int CHAMELEON_cgesv_incpiv_Tile(CHAM_desc_t* A, CHAM_desc_t* L, int* ipiv, CHAM_desc_t* B);
int CHAMELEON_zgesv_incpiv_Tile(CHAM_desc_t* A, CHAM_desc_t* L, int* ipiv, CHAM_desc_t* B);
int CHAMELEON_sgesv_incpiv_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* L, int* ipiv, CHAM_desc_t* B,
                                      RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_dgesv_incpiv_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* L, int* ipiv, CHAM_desc_t* B,
                                      RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_cgesv_incpiv_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* L, int* ipiv, CHAM_desc_t* B,
                                      RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_zgesv_incpiv_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* L, int* ipiv, CHAM_desc_t* B,
                                      RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);

/* The first half of getrs_incpiv. A solve with A's upper triangle completes it. Blocks. */
int CHAMELEON_strsmpl(int N, int nrhs, float* A, int lda, CHAM_desc_t* L, int* ipiv, float* B,
                      int ldb);
int CHAMELEON_dtrsmpl(int N, int nrhs, double* A, int lda, CHAM_desc_t* L, int* ipiv, double* B,
                      int ldb);
int CHAMELEON_ctrsmpl(int N, int nrhs, CHAMELEON_Complex32_t* A, int lda, CHAM_desc_t* L, int* ipiv,
                      CHAMELEON_Complex32_t* B, int ldb);
int CHAMELEON_ztrsmpl(int N, int nrhs, CHAMELEON_Complex64_t* A, int lda, CHAM_desc_t* L, int* ipiv,
                      CHAMELEON_Complex64_t* B, int ldb);
int CHAMELEON_strsmpl_Tile(CHAM_desc_t* A, CHAM_desc_t* L, int* ipiv, CHAM_desc_t* B);
int CHAMELEON_dtrsmpl_Tile(CHAM_desc_t* A, CHAM_desc_t* L, int* ipiv, CHAM_desc_t* B);
int CHAMELEON_ctrsmpl_Tile(CHAM_desc_t* A, CHAM_desc_t* L, int* ipiv, CHAM_desc_t* B);
int CHAMELEON_ztrsmpl_Tile(CHAM_desc_t* A, CHAM_desc_t* L, int* ipiv, CHAM_desc_t* B);
int CHAMELEON_strsmpl_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* L, int* ipiv, CHAM_desc_t* B,
                                 RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_dtrsmpl_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* L, int* ipiv, CHAM_desc_t* B,
                                 RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_ctrsmpl_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* L, int* ipiv, CHAM_desc_t* B,
                                 RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_ztrsmpl_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* L, int* ipiv, CHAM_desc_t* B,
                                 RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);

/* Batches: each tile is a problem of its own, so all operands have as many tiles. */
int CHAMELEON_sgemm_batch_Tile(cham_trans_t transA, cham_trans_t transB, float alpha,
                               CHAM_desc_t* A, CHAM_desc_t* B, float beta, CHAM_desc_t* C);
int CHAMELEON_dgemm_batch_Tile(cham_trans_t transA, cham_trans_t transB, double alpha,
                               CHAM_desc_t* A, CHAM_desc_t* B, double beta, CHAM_desc_t* C);
int CHAMELEON_cgemm_batch_Tile(cham_trans_t transA, cham_trans_t transB,
                               CHAMELEON_Complex32_t alpha, CHAM_desc_t* A, CHAM_desc_t* B,
                               CHAMELEON_Complex32_t beta, CHAM_desc_t* C);
int CHAMELEON_zgemm_batch_Tile(cham_trans_t transA, cham_trans_t transB,
                               CHAMELEON_Complex64_t alpha, CHAM_desc_t* A, CHAM_desc_t* B,
                               CHAMELEON_Complex64_t beta, CHAM_desc_t* C);
int CHAMELEON_ssyrk_batch_Tile(cham_uplo_t uplo, cham_trans_t trans, float alpha, CHAM_desc_t* A,
                               float beta, CHAM_desc_t* C);
int CHAMELEON_dsyrk_batch_Tile(cham_uplo_t uplo, cham_trans_t trans, double alpha, CHAM_desc_t* A,
                               double beta, CHAM_desc_t* C);
int CHAMELEON_cherk_batch_Tile(cham_uplo_t uplo, cham_trans_t trans, float alpha, CHAM_desc_t* A,
                               float beta, CHAM_desc_t* C);
int CHAMELEON_zherk_batch_Tile(cham_uplo_t uplo, cham_trans_t trans, double alpha, CHAM_desc_t* A,
                               double beta, CHAM_desc_t* C);
int CHAMELEON_strsm_batch_Tile(cham_side_t side, cham_uplo_t uplo, cham_trans_t trans,
                               cham_diag_t diag, float alpha, CHAM_desc_t* A, CHAM_desc_t* B);
int CHAMELEON_dtrsm_batch_Tile(cham_side_t side, cham_uplo_t uplo, cham_trans_t trans,
                               cham_diag_t diag, double alpha, CHAM_desc_t* A, CHAM_desc_t* B);
int CHAMELEON_ctrsm_batch_Tile(cham_side_t side, cham_uplo_t uplo, cham_trans_t trans,
                               cham_diag_t diag, CHAMELEON_Complex32_t alpha, CHAM_desc_t* A,
                               CHAM_desc_t* B);
int CHAMELEON_ztrsm_batch_Tile(cham_side_t side, cham_uplo_t uplo, cham_trans_t trans,
                               cham_diag_t diag, CHAMELEON_Complex64_t alpha, CHAM_desc_t* A,
                               CHAM_desc_t* B);
int CHAMELEON_spotrf_batch_Tile(cham_uplo_t uplo, CHAM_desc_t* A);
int CHAMELEON_dpotrf_batch_Tile(cham_uplo_t uplo, CHAM_desc_t* A);
int CHAMELEON_cpotrf_batch_Tile(cham_uplo_t uplo, CHAM_desc_t* A);
int CHAMELEON_zpotrf_batch_Tile(cham_uplo_t uplo, CHAM_desc_t* A);

/* Tile k, counted by columns, is the whole matrix of plghe for seed + k. */
int CHAMELEON_splgsy_batch_Tile(float bump, CHAM_desc_t* A, unsigned long long seed);
int CHAMELEON_dplgsy_batch_Tile(double bump, CHAM_desc_t* A, unsigned long long seed);
int CHAMELEON_cplghe_batch_Tile(float bump, CHAM_desc_t* A, unsigned long long seed);
int CHAMELEON_zplghe_batch_Tile(double bump, CHAM_desc_t* A, unsigned long long seed);

/* The unit roundoff, which is half the spacing of the numbers at 1. */
float CHAMELEON_slamch(void);
double CHAMELEON_dlamch(void);

#pragma GCC visibility pop
END_C_DECLS

#endif
