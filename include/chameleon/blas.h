/* BLAS 3. <chameleon/routines.h> has the conventions. */
#ifndef CHAMELEON_BLAS_H
#define CHAMELEON_BLAS_H

#include <chameleon/struct.h>

BEGIN_C_DECLS
#pragma GCC visibility push(default)

/* C = alpha op(A) op(B) + beta C. */
int CHAMELEON_sgemm(cham_trans_t transA, cham_trans_t transB, int M, int N, int K, float alpha,
                    float* A, int lda, float* B, int ldb, float beta, float* C, int ldc);
int CHAMELEON_dgemm(cham_trans_t transA, cham_trans_t transB, int M, int N, int K, double alpha,
                    double* A, int lda, double* B, int ldb, double beta, double* C, int ldc);
int CHAMELEON_cgemm(cham_trans_t transA, cham_trans_t transB, int M, int N, int K,
                    CHAMELEON_Complex32_t alpha, CHAMELEON_Complex32_t* A, int lda,
                    CHAMELEON_Complex32_t* B, int ldb, CHAMELEON_Complex32_t beta,
                    CHAMELEON_Complex32_t* C, int ldc);
int CHAMELEON_zgemm(cham_trans_t transA, cham_trans_t transB, int M, int N, int K,
                    CHAMELEON_Complex64_t alpha, CHAMELEON_Complex64_t* A, int lda,
                    CHAMELEON_Complex64_t* B, int ldb, CHAMELEON_Complex64_t beta,
                    CHAMELEON_Complex64_t* C, int ldc);
int CHAMELEON_sgemm_Tile(cham_trans_t transA, cham_trans_t transB, float alpha, CHAM_desc_t* A,
                         CHAM_desc_t* B, float beta, CHAM_desc_t* C);
int CHAMELEON_dgemm_Tile(cham_trans_t transA, cham_trans_t transB, double alpha, CHAM_desc_t* A,
                         CHAM_desc_t* B, double beta, CHAM_desc_t* C);
int CHAMELEON_cgemm_Tile(cham_trans_t transA, cham_trans_t transB, CHAMELEON_Complex32_t alpha,
                         CHAM_desc_t* A, CHAM_desc_t* B, CHAMELEON_Complex32_t beta,
                         CHAM_desc_t* C);
int CHAMELEON_zgemm_Tile(cham_trans_t transA, cham_trans_t transB, CHAMELEON_Complex64_t alpha,
                         CHAM_desc_t* A, CHAM_desc_t* B, CHAMELEON_Complex64_t beta,
                         CHAM_desc_t* C);
int CHAMELEON_sgemm_Tile_Async(cham_trans_t transA, cham_trans_t transB, float alpha,
                               CHAM_desc_t* A, CHAM_desc_t* B, float beta, CHAM_desc_t* C, void* ws,
                               RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_dgemm_Tile_Async(cham_trans_t transA, cham_trans_t transB, double alpha,
                               CHAM_desc_t* A, CHAM_desc_t* B, double beta, CHAM_desc_t* C,
                               void* ws, RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_cgemm_Tile_Async(cham_trans_t transA, cham_trans_t transB,
                               CHAMELEON_Complex32_t alpha, CHAM_desc_t* A, CHAM_desc_t* B,
                               CHAMELEON_Complex32_t beta, CHAM_desc_t* C, void* ws,
                               RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_zgemm_Tile_Async(cham_trans_t transA, cham_trans_t transB,
                               CHAMELEON_Complex64_t alpha, CHAM_desc_t* A, CHAM_desc_t* B,
                               CHAMELEON_Complex64_t beta, CHAM_desc_t* C, void* ws,
                               RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);

/* A NULL `ws` makes the asynchronous form block. Any other will do, and is never read. WS_Alloc
 * returns a token that is not NULL, and WS_Free does nothing. */
void* CHAMELEON_sgemm_WS_Alloc(cham_trans_t transA, cham_trans_t transB, const CHAM_desc_t* A,
                               const CHAM_desc_t* B, const CHAM_desc_t* C);
void* CHAMELEON_dgemm_WS_Alloc(cham_trans_t transA, cham_trans_t transB, const CHAM_desc_t* A,
                               const CHAM_desc_t* B, const CHAM_desc_t* C);
void* CHAMELEON_cgemm_WS_Alloc(cham_trans_t transA, cham_trans_t transB, const CHAM_desc_t* A,
                               const CHAM_desc_t* B, const CHAM_desc_t* C);
void* CHAMELEON_zgemm_WS_Alloc(cham_trans_t transA, cham_trans_t transB, const CHAM_desc_t* A,
                               const CHAM_desc_t* B, const CHAM_desc_t* C);
void CHAMELEON_sgemm_WS_Free(void* ws);
void CHAMELEON_dgemm_WS_Free(void* ws);
void CHAMELEON_cgemm_WS_Free(void* ws);
void CHAMELEON_zgemm_WS_Free(void* ws);

/* C = alpha A B + beta C or alpha B A + beta C, from one triangle of the symmetric A. */
int CHAMELEON_ssymm(cham_side_t side, cham_uplo_t uplo, int M, int N, float alpha, float* A,
                    int lda, float* B, int ldb, float beta, float* C, int ldc);
int CHAMELEON_dsymm(cham_side_t side, cham_uplo_t uplo, int M, int N, double alpha, double* A,
                    int lda, double* B, int ldb, double beta, double* C, int ldc);
int CHAMELEON_csymm(cham_side_t side, cham_uplo_t uplo, int M, int N, CHAMELEON_Complex32_t alpha,
                    CHAMELEON_Complex32_t* A, int lda, CHAMELEON_Complex32_t* B, int ldb,
                    CHAMELEON_Complex32_t beta, CHAMELEON_Complex32_t* C, int ldc);
int CHAMELEON_zsymm(cham_side_t side, cham_uplo_t uplo, int M, int N, CHAMELEON_Complex64_t alpha,
                    CHAMELEON_Complex64_t* A, int lda, CHAMELEON_Complex64_t* B, int ldb,
                    CHAMELEON_Complex64_t beta, CHAMELEON_Complex64_t* C, int ldc);
int CHAMELEON_ssymm_Tile(cham_side_t side, cham_uplo_t uplo, float alpha, CHAM_desc_t* A,
                         CHAM_desc_t* B, float beta, CHAM_desc_t* C);
int CHAMELEON_dsymm_Tile(cham_side_t side, cham_uplo_t uplo, double alpha, CHAM_desc_t* A,
                         CHAM_desc_t* B, double beta, CHAM_desc_t* C);
int CHAMELEON_csymm_Tile(cham_side_t side, cham_uplo_t uplo, CHAMELEON_Complex32_t alpha,
                         CHAM_desc_t* A, CHAM_desc_t* B, CHAMELEON_Complex32_t beta,
                         CHAM_desc_t* C);
int CHAMELEON_zsymm_Tile(cham_side_t side, cham_uplo_t uplo, CHAMELEON_Complex64_t alpha,
                         CHAM_desc_t* A, CHAM_desc_t* B, CHAMELEON_Complex64_t beta,
                         CHAM_desc_t* C);
int CHAMELEON_ssymm_Tile_Async(cham_side_t side, cham_uplo_t uplo, float alpha, CHAM_desc_t* A,
                               CHAM_desc_t* B, float beta, CHAM_desc_t* C, void* ws,
                               RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_dsymm_Tile_Async(cham_side_t side, cham_uplo_t uplo, double alpha, CHAM_desc_t* A,
                               CHAM_desc_t* B, double beta, CHAM_desc_t* C, void* ws,
                               RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_csymm_Tile_Async(cham_side_t side, cham_uplo_t uplo, CHAMELEON_Complex32_t alpha,
                               CHAM_desc_t* A, CHAM_desc_t* B, CHAMELEON_Complex32_t beta,
                               CHAM_desc_t* C, void* ws, RUNTIME_sequence_t* sequence,
                               RUNTIME_request_t* request);
int CHAMELEON_zsymm_Tile_Async(cham_side_t side, cham_uplo_t uplo, CHAMELEON_Complex64_t alpha,
                               CHAM_desc_t* A, CHAM_desc_t* B, CHAMELEON_Complex64_t beta,
                               CHAM_desc_t* C, void* ws, RUNTIME_sequence_t* sequence,
                               RUNTIME_request_t* request);

/* `ws` is as for gemm. */
void* CHAMELEON_ssymm_WS_Alloc(cham_side_t side, cham_uplo_t uplo, const CHAM_desc_t* A,
                               const CHAM_desc_t* B, const CHAM_desc_t* C);
void* CHAMELEON_dsymm_WS_Alloc(cham_side_t side, cham_uplo_t uplo, const CHAM_desc_t* A,
                               const CHAM_desc_t* B, const CHAM_desc_t* C);
void* CHAMELEON_csymm_WS_Alloc(cham_side_t side, cham_uplo_t uplo, const CHAM_desc_t* A,
                               const CHAM_desc_t* B, const CHAM_desc_t* C);
void* CHAMELEON_zsymm_WS_Alloc(cham_side_t side, cham_uplo_t uplo, const CHAM_desc_t* A,
                               const CHAM_desc_t* B, const CHAM_desc_t* C);
void CHAMELEON_ssymm_WS_Free(void* ws);
void CHAMELEON_dsymm_WS_Free(void* ws);
void CHAMELEON_csymm_WS_Free(void* ws);
void CHAMELEON_zsymm_WS_Free(void* ws);

/* As symm, with a Hermitian A. The imaginary part of its diagonal is taken as zero. */
int CHAMELEON_chemm(cham_side_t side, cham_uplo_t uplo, int M, int N, CHAMELEON_Complex32_t alpha,
                    CHAMELEON_Complex32_t* A, int lda, CHAMELEON_Complex32_t* B, int ldb,
                    CHAMELEON_Complex32_t beta, CHAMELEON_Complex32_t* C, int ldc);
int CHAMELEON_zhemm(cham_side_t side, cham_uplo_t uplo, int M, int N, CHAMELEON_Complex64_t alpha,
                    CHAMELEON_Complex64_t* A, int lda, CHAMELEON_Complex64_t* B, int ldb,
                    CHAMELEON_Complex64_t beta, CHAMELEON_Complex64_t* C, int ldc);
int CHAMELEON_chemm_Tile(cham_side_t side, cham_uplo_t uplo, CHAMELEON_Complex32_t alpha,
                         CHAM_desc_t* A, CHAM_desc_t* B, CHAMELEON_Complex32_t beta,
                         CHAM_desc_t* C);
int CHAMELEON_zhemm_Tile(cham_side_t side, cham_uplo_t uplo, CHAMELEON_Complex64_t alpha,
                         CHAM_desc_t* A, CHAM_desc_t* B, CHAMELEON_Complex64_t beta,
                         CHAM_desc_t* C);
int CHAMELEON_chemm_Tile_Async(cham_side_t side, cham_uplo_t uplo, CHAMELEON_Complex32_t alpha,
                               CHAM_desc_t* A, CHAM_desc_t* B, CHAMELEON_Complex32_t beta,
                               CHAM_desc_t* C, void* ws, RUNTIME_sequence_t* sequence,
                               RUNTIME_request_t* request);
int CHAMELEON_zhemm_Tile_Async(cham_side_t side, cham_uplo_t uplo, CHAMELEON_Complex64_t alpha,
                               CHAM_desc_t* A, CHAM_desc_t* B, CHAMELEON_Complex64_t beta,
                               CHAM_desc_t* C, void* ws, RUNTIME_sequence_t* sequence,
                               RUNTIME_request_t* request);

/* `ws` is as for gemm. */
void* CHAMELEON_chemm_WS_Alloc(cham_side_t side, cham_uplo_t uplo, const CHAM_desc_t* A,
                               const CHAM_desc_t* B, const CHAM_desc_t* C);
void* CHAMELEON_zhemm_WS_Alloc(cham_side_t side, cham_uplo_t uplo, const CHAM_desc_t* A,
                               const CHAM_desc_t* B, const CHAM_desc_t* C);
void CHAMELEON_chemm_WS_Free(void* ws);
void CHAMELEON_zhemm_WS_Free(void* ws);

/* C = alpha op(A) op(A)^T + beta C, on one triangle. In c and z, `trans` is not ChamConjTrans. */
int CHAMELEON_ssyrk(cham_uplo_t uplo, cham_trans_t trans, int N, int K, float alpha, float* A,
                    int lda, float beta, float* C, int ldc);
int CHAMELEON_dsyrk(cham_uplo_t uplo, cham_trans_t trans, int N, int K, double alpha, double* A,
                    int lda, double beta, double* C, int ldc);
int CHAMELEON_csyrk(cham_uplo_t uplo, cham_trans_t trans, int N, int K, CHAMELEON_Complex32_t alpha,
                    CHAMELEON_Complex32_t* A, int lda, CHAMELEON_Complex32_t beta,
                    CHAMELEON_Complex32_t* C, int ldc);
int CHAMELEON_zsyrk(cham_uplo_t uplo, cham_trans_t trans, int N, int K, CHAMELEON_Complex64_t alpha,
                    CHAMELEON_Complex64_t* A, int lda, CHAMELEON_Complex64_t beta,
                    CHAMELEON_Complex64_t* C, int ldc);
int CHAMELEON_ssyrk_Tile(cham_uplo_t uplo, cham_trans_t trans, float alpha, CHAM_desc_t* A,
                         float beta, CHAM_desc_t* C);
int CHAMELEON_dsyrk_Tile(cham_uplo_t uplo, cham_trans_t trans, double alpha, CHAM_desc_t* A,
                         double beta, CHAM_desc_t* C);
int CHAMELEON_csyrk_Tile(cham_uplo_t uplo, cham_trans_t trans, CHAMELEON_Complex32_t alpha,
                         CHAM_desc_t* A, CHAMELEON_Complex32_t beta, CHAM_desc_t* C);
int CHAMELEON_zsyrk_Tile(cham_uplo_t uplo, cham_trans_t trans, CHAMELEON_Complex64_t alpha,
                         CHAM_desc_t* A, CHAMELEON_Complex64_t beta, CHAM_desc_t* C);
int CHAMELEON_ssyrk_Tile_Async(cham_uplo_t uplo, cham_trans_t trans, float alpha, CHAM_desc_t* A,
                               float beta, CHAM_desc_t* C, RUNTIME_sequence_t* sequence,
                               RUNTIME_request_t* request);
int CHAMELEON_dsyrk_Tile_Async(cham_uplo_t uplo, cham_trans_t trans, double alpha, CHAM_desc_t* A,
                               double beta, CHAM_desc_t* C, RUNTIME_sequence_t* sequence,
                               RUNTIME_request_t* request);
int CHAMELEON_csyrk_Tile_Async(cham_uplo_t uplo, cham_trans_t trans, CHAMELEON_Complex32_t alpha,
                               CHAM_desc_t* A, CHAMELEON_Complex32_t beta, CHAM_desc_t* C,
                               RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_zsyrk_Tile_Async(cham_uplo_t uplo, cham_trans_t trans, CHAMELEON_Complex64_t alpha,
                               CHAM_desc_t* A, CHAMELEON_Complex64_t beta, CHAM_desc_t* C,
                               RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);

/* C = alpha op(A) op(A)^H + beta C, on one triangle. `trans` is not ChamTrans. */
int CHAMELEON_cherk(cham_uplo_t uplo, cham_trans_t trans, int N, int K, float alpha,
                    CHAMELEON_Complex32_t* A, int lda, float beta, CHAMELEON_Complex32_t* C,
                    int ldc);
int CHAMELEON_zherk(cham_uplo_t uplo, cham_trans_t trans, int N, int K, double alpha,
                    CHAMELEON_Complex64_t* A, int lda, double beta, CHAMELEON_Complex64_t* C,
                    int ldc);
int CHAMELEON_cherk_Tile(cham_uplo_t uplo, cham_trans_t trans, float alpha, CHAM_desc_t* A,
                         float beta, CHAM_desc_t* C);
int CHAMELEON_zherk_Tile(cham_uplo_t uplo, cham_trans_t trans, double alpha, CHAM_desc_t* A,
                         double beta, CHAM_desc_t* C);
int CHAMELEON_cherk_Tile_Async(cham_uplo_t uplo, cham_trans_t trans, float alpha, CHAM_desc_t* A,
                               float beta, CHAM_desc_t* C, RUNTIME_sequence_t* sequence,
                               RUNTIME_request_t* request);
int CHAMELEON_zherk_Tile_Async(cham_uplo_t uplo, cham_trans_t trans, double alpha, CHAM_desc_t* A,
                               double beta, CHAM_desc_t* C, RUNTIME_sequence_t* sequence,
                               RUNTIME_request_t* request);

/* C = alpha op(A) op(B)^T + alpha op(B) op(A)^T + beta C, on one triangle. `trans` is as for
 * syrk. */
int CHAMELEON_ssyr2k(cham_uplo_t uplo, cham_trans_t trans, int N, int K, float alpha, float* A,
                     int lda, float* B, int ldb, float beta, float* C, int ldc);
int CHAMELEON_dsyr2k(cham_uplo_t uplo, cham_trans_t trans, int N, int K, double alpha, double* A,
                     int lda, double* B, int ldb, double beta, double* C, int ldc);
int CHAMELEON_csyr2k(cham_uplo_t uplo, cham_trans_t trans, int N, int K,
                     CHAMELEON_Complex32_t alpha, CHAMELEON_Complex32_t* A, int lda,
                     CHAMELEON_Complex32_t* B, int ldb, CHAMELEON_Complex32_t beta,
                     CHAMELEON_Complex32_t* C, int ldc);
int CHAMELEON_zsyr2k(cham_uplo_t uplo, cham_trans_t trans, int N, int K,
                     CHAMELEON_Complex64_t alpha, CHAMELEON_Complex64_t* A, int lda,
                     CHAMELEON_Complex64_t* B, int ldb, CHAMELEON_Complex64_t beta,
                     CHAMELEON_Complex64_t* C, int ldc);
int CHAMELEON_ssyr2k_Tile(cham_uplo_t uplo, cham_trans_t trans, float alpha, CHAM_desc_t* A,
                          CHAM_desc_t* B, float beta, CHAM_desc_t* C);
int CHAMELEON_dsyr2k_Tile(cham_uplo_t uplo, cham_trans_t trans, double alpha, CHAM_desc_t* A,
                          CHAM_desc_t* B, double beta, CHAM_desc_t* C);
int CHAMELEON_csyr2k_Tile(cham_uplo_t uplo, cham_trans_t trans, CHAMELEON_Complex32_t alpha,
                          CHAM_desc_t* A, CHAM_desc_t* B, CHAMELEON_Complex32_t beta,
                          CHAM_desc_t* C);
int CHAMELEON_zsyr2k_Tile(cham_uplo_t uplo, cham_trans_t trans, CHAMELEON_Complex64_t alpha,
                          CHAM_desc_t* A, CHAM_desc_t* B, CHAMELEON_Complex64_t beta,
                          CHAM_desc_t* C);
int CHAMELEON_ssyr2k_Tile_Async(cham_uplo_t uplo, cham_trans_t trans, float alpha, CHAM_desc_t* A,
                                CHAM_desc_t* B, float beta, CHAM_desc_t* C,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_dsyr2k_Tile_Async(cham_uplo_t uplo, cham_trans_t trans, double alpha, CHAM_desc_t* A,
                                CHAM_desc_t* B, double beta, CHAM_desc_t* C,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_csyr2k_Tile_Async(cham_uplo_t uplo, cham_trans_t trans, CHAMELEON_Complex32_t alpha,
                                CHAM_desc_t* A, CHAM_desc_t* B, CHAMELEON_Complex32_t beta,
                                CHAM_desc_t* C, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_zsyr2k_Tile_Async(cham_uplo_t uplo, cham_trans_t trans, CHAMELEON_Complex64_t alpha,
                                CHAM_desc_t* A, CHAM_desc_t* B, CHAMELEON_Complex64_t beta,
                                CHAM_desc_t* C, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);

/* C = alpha op(A) op(B)^H + conj(alpha) op(B) op(A)^H + beta C, on one triangle. `trans` is as for
 * herk. */
int CHAMELEON_cher2k(cham_uplo_t uplo, cham_trans_t trans, int N, int K,
                     CHAMELEON_Complex32_t alpha, CHAMELEON_Complex32_t* A, int lda,
                     CHAMELEON_Complex32_t* B, int ldb, float beta, CHAMELEON_Complex32_t* C,
                     int ldc);
int CHAMELEON_zher2k(cham_uplo_t uplo, cham_trans_t trans, int N, int K,
                     CHAMELEON_Complex64_t alpha, CHAMELEON_Complex64_t* A, int lda,
                     CHAMELEON_Complex64_t* B, int ldb, double beta, CHAMELEON_Complex64_t* C,
                     int ldc);
int CHAMELEON_cher2k_Tile(cham_uplo_t uplo, cham_trans_t trans, CHAMELEON_Complex32_t alpha,
                          CHAM_desc_t* A, CHAM_desc_t* B, float beta, CHAM_desc_t* C);
int CHAMELEON_zher2k_Tile(cham_uplo_t uplo, cham_trans_t trans, CHAMELEON_Complex64_t alpha,
                          CHAM_desc_t* A, CHAM_desc_t* B, double beta, CHAM_desc_t* C);
int CHAMELEON_cher2k_Tile_Async(cham_uplo_t uplo, cham_trans_t trans, CHAMELEON_Complex32_t alpha,
                                CHAM_desc_t* A, CHAM_desc_t* B, float beta, CHAM_desc_t* C,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_zher2k_Tile_Async(cham_uplo_t uplo, cham_trans_t trans, CHAMELEON_Complex64_t alpha,
                                CHAM_desc_t* A, CHAM_desc_t* B, double beta, CHAM_desc_t* C,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);

/* B = alpha op(A) B or alpha B op(A) with a triangular A. */
int CHAMELEON_strmm(cham_side_t side, cham_uplo_t uplo, cham_trans_t trans, cham_diag_t diag, int M,
                    int N, float alpha, float* A, int lda, float* B, int ldb);
int CHAMELEON_dtrmm(cham_side_t side, cham_uplo_t uplo, cham_trans_t trans, cham_diag_t diag, int M,
                    int N, double alpha, double* A, int lda, double* B, int ldb);
int CHAMELEON_ctrmm(cham_side_t side, cham_uplo_t uplo, cham_trans_t trans, cham_diag_t diag, int M,
                    int N, CHAMELEON_Complex32_t alpha, CHAMELEON_Complex32_t* A, int lda,
                    CHAMELEON_Complex32_t* B, int ldb);
int CHAMELEON_ztrmm(cham_side_t side, cham_uplo_t uplo, cham_trans_t trans, cham_diag_t diag, int M,
                    int N, CHAMELEON_Complex64_t alpha, CHAMELEON_Complex64_t* A, int lda,
                    CHAMELEON_Complex64_t* B, int ldb);
int CHAMELEON_strmm_Tile(cham_side_t side, cham_uplo_t uplo, cham_trans_t trans, cham_diag_t diag,
                         float alpha, CHAM_desc_t* A, CHAM_desc_t* B);
int CHAMELEON_dtrmm_Tile(cham_side_t side, cham_uplo_t uplo, cham_trans_t trans, cham_diag_t diag,
                         double alpha, CHAM_desc_t* A, CHAM_desc_t* B);
int CHAMELEON_ctrmm_Tile(cham_side_t side, cham_uplo_t uplo, cham_trans_t trans, cham_diag_t diag,
                         CHAMELEON_Complex32_t alpha, CHAM_desc_t* A, CHAM_desc_t* B);
int CHAMELEON_ztrmm_Tile(cham_side_t side, cham_uplo_t uplo, cham_trans_t trans, cham_diag_t diag,
                         CHAMELEON_Complex64_t alpha, CHAM_desc_t* A, CHAM_desc_t* B);
int CHAMELEON_strmm_Tile_Async(cham_side_t side, cham_uplo_t uplo, cham_trans_t trans,
                               cham_diag_t diag, float alpha, CHAM_desc_t* A, CHAM_desc_t* B,
                               RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_dtrmm_Tile_Async(cham_side_t side, cham_uplo_t uplo, cham_trans_t trans,
                               cham_diag_t diag, double alpha, CHAM_desc_t* A, CHAM_desc_t* B,
                               RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_ctrmm_Tile_Async(cham_side_t side, cham_uplo_t uplo, cham_trans_t trans,
                               cham_diag_t diag, CHAMELEON_Complex32_t alpha, CHAM_desc_t* A,
                               CHAM_desc_t* B, RUNTIME_sequence_t* sequence,
                               RUNTIME_request_t* request);
int CHAMELEON_ztrmm_Tile_Async(cham_side_t side, cham_uplo_t uplo, cham_trans_t trans,
                               cham_diag_t diag, CHAMELEON_Complex64_t alpha, CHAM_desc_t* A,
                               CHAM_desc_t* B, RUNTIME_sequence_t* sequence,
                               RUNTIME_request_t* request);

/* Solves op(A) X = alpha B or X op(A) = alpha B with a triangular A. X replaces B. */
int CHAMELEON_strsm(cham_side_t side, cham_uplo_t uplo, cham_trans_t trans, cham_diag_t diag, int M,
                    int N, float alpha, float* A, int lda, float* B, int ldb);
int CHAMELEON_dtrsm(cham_side_t side, cham_uplo_t uplo, cham_trans_t trans, cham_diag_t diag, int M,
                    int N, double alpha, double* A, int lda, double* B, int ldb);
int CHAMELEON_ctrsm(cham_side_t side, cham_uplo_t uplo, cham_trans_t trans, cham_diag_t diag, int M,
                    int N, CHAMELEON_Complex32_t alpha, CHAMELEON_Complex32_t* A, int lda,
                    CHAMELEON_Complex32_t* B, int ldb);
int CHAMELEON_ztrsm(cham_side_t side, cham_uplo_t uplo, cham_trans_t trans, cham_diag_t diag, int M,
                    int N, CHAMELEON_Complex64_t alpha, CHAMELEON_Complex64_t* A, int lda,
                    CHAMELEON_Complex64_t* B, int ldb);
int CHAMELEON_strsm_Tile(cham_side_t side, cham_uplo_t uplo, cham_trans_t trans, cham_diag_t diag,
                         float alpha, CHAM_desc_t* A, CHAM_desc_t* B);
int CHAMELEON_dtrsm_Tile(cham_side_t side, cham_uplo_t uplo, cham_trans_t trans, cham_diag_t diag,
                         double alpha, CHAM_desc_t* A, CHAM_desc_t* B);
int CHAMELEON_ctrsm_Tile(cham_side_t side, cham_uplo_t uplo, cham_trans_t trans, cham_diag_t diag,
                         CHAMELEON_Complex32_t alpha, CHAM_desc_t* A, CHAM_desc_t* B);
int CHAMELEON_ztrsm_Tile(cham_side_t side, cham_uplo_t uplo, cham_trans_t trans, cham_diag_t diag,
                         CHAMELEON_Complex64_t alpha, CHAM_desc_t* A, CHAM_desc_t* B);
int CHAMELEON_strsm_Tile_Async(cham_side_t side, cham_uplo_t uplo, cham_trans_t trans,
                               cham_diag_t diag, float alpha, CHAM_desc_t* A, CHAM_desc_t* B,
                               RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_dtrsm_Tile_Async(cham_side_t side, cham_uplo_t uplo, cham_trans_t trans,
                               cham_diag_t diag, double alpha, CHAM_desc_t* A, CHAM_desc_t* B,
                               RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_ctrsm_Tile_Async(cham_side_t side, cham_uplo_t uplo, cham_trans_t trans,
                               cham_diag_t diag, CHAMELEON_Complex32_t alpha, CHAM_desc_t* A,
                               CHAM_desc_t* B, RUNTIME_sequence_t* sequence,
                               RUNTIME_request_t* request);
int CHAMELEON_ztrsm_Tile_Async(cham_side_t side, cham_uplo_t uplo, cham_trans_t trans,
                               cham_diag_t diag, CHAMELEON_Complex64_t alpha, CHAM_desc_t* A,
                               CHAM_desc_t* B, RUNTIME_sequence_t* sequence,
                               RUNTIME_request_t* request);

#pragma GCC visibility pop
END_C_DECLS

#endif
