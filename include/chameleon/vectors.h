/* Products with a vector, which Chameleon lacks. <chameleon/routines.h> has the conventions. A
 * vector is contiguous, or a descriptor of one column. No tile of A leaves its rank. */
#ifndef CHAMELEON_VECTORS_H
#define CHAMELEON_VECTORS_H

#include <chameleon/struct.h>

BEGIN_C_DECLS
#pragma GCC visibility push(default)

/* y = alpha op(A) x + beta y, where A is M x N. */
int CHAMELEON_sgemv(cham_trans_t trans, int M, int N, float alpha, float* A, int lda, float* x,
                    float beta, float* y);
int CHAMELEON_dgemv(cham_trans_t trans, int M, int N, double alpha, double* A, int lda, double* x,
                    double beta, double* y);
int CHAMELEON_cgemv(cham_trans_t trans, int M, int N, CHAMELEON_Complex32_t alpha,
                    CHAMELEON_Complex32_t* A, int lda, CHAMELEON_Complex32_t* x,
                    CHAMELEON_Complex32_t beta, CHAMELEON_Complex32_t* y);
int CHAMELEON_zgemv(cham_trans_t trans, int M, int N, CHAMELEON_Complex64_t alpha,
                    CHAMELEON_Complex64_t* A, int lda, CHAMELEON_Complex64_t* x,
                    CHAMELEON_Complex64_t beta, CHAMELEON_Complex64_t* y);
int CHAMELEON_sgemv_Tile(cham_trans_t trans, float alpha, CHAM_desc_t* A, CHAM_desc_t* x,
                         float beta, CHAM_desc_t* y);
int CHAMELEON_dgemv_Tile(cham_trans_t trans, double alpha, CHAM_desc_t* A, CHAM_desc_t* x,
                         double beta, CHAM_desc_t* y);
int CHAMELEON_cgemv_Tile(cham_trans_t trans, CHAMELEON_Complex32_t alpha, CHAM_desc_t* A,
                         CHAM_desc_t* x, CHAMELEON_Complex32_t beta, CHAM_desc_t* y);
int CHAMELEON_zgemv_Tile(cham_trans_t trans, CHAMELEON_Complex64_t alpha, CHAM_desc_t* A,
                         CHAM_desc_t* x, CHAMELEON_Complex64_t beta, CHAM_desc_t* y);
int CHAMELEON_sgemv_Tile_Async(cham_trans_t trans, float alpha, CHAM_desc_t* A, CHAM_desc_t* x,
                               float beta, CHAM_desc_t* y, RUNTIME_sequence_t* sequence,
                               RUNTIME_request_t* request);
int CHAMELEON_dgemv_Tile_Async(cham_trans_t trans, double alpha, CHAM_desc_t* A, CHAM_desc_t* x,
                               double beta, CHAM_desc_t* y, RUNTIME_sequence_t* sequence,
                               RUNTIME_request_t* request);
int CHAMELEON_cgemv_Tile_Async(cham_trans_t trans, CHAMELEON_Complex32_t alpha, CHAM_desc_t* A,
                               CHAM_desc_t* x, CHAMELEON_Complex32_t beta, CHAM_desc_t* y,
                               RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_zgemv_Tile_Async(cham_trans_t trans, CHAMELEON_Complex64_t alpha, CHAM_desc_t* A,
                               CHAM_desc_t* x, CHAMELEON_Complex64_t beta, CHAM_desc_t* y,
                               RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);

/* y = alpha A x + beta y, from the uplo triangle of the symmetric A. */
int CHAMELEON_ssymv(cham_uplo_t uplo, int N, float alpha, float* A, int lda, float* x, float beta,
                    float* y);
int CHAMELEON_dsymv(cham_uplo_t uplo, int N, double alpha, double* A, int lda, double* x,
                    double beta, double* y);
int CHAMELEON_csymv(cham_uplo_t uplo, int N, CHAMELEON_Complex32_t alpha, CHAMELEON_Complex32_t* A,
                    int lda, CHAMELEON_Complex32_t* x, CHAMELEON_Complex32_t beta,
                    CHAMELEON_Complex32_t* y);
int CHAMELEON_zsymv(cham_uplo_t uplo, int N, CHAMELEON_Complex64_t alpha, CHAMELEON_Complex64_t* A,
                    int lda, CHAMELEON_Complex64_t* x, CHAMELEON_Complex64_t beta,
                    CHAMELEON_Complex64_t* y);
int CHAMELEON_ssymv_Tile(cham_uplo_t uplo, float alpha, CHAM_desc_t* A, CHAM_desc_t* x, float beta,
                         CHAM_desc_t* y);
int CHAMELEON_dsymv_Tile(cham_uplo_t uplo, double alpha, CHAM_desc_t* A, CHAM_desc_t* x,
                         double beta, CHAM_desc_t* y);
int CHAMELEON_csymv_Tile(cham_uplo_t uplo, CHAMELEON_Complex32_t alpha, CHAM_desc_t* A,
                         CHAM_desc_t* x, CHAMELEON_Complex32_t beta, CHAM_desc_t* y);
int CHAMELEON_zsymv_Tile(cham_uplo_t uplo, CHAMELEON_Complex64_t alpha, CHAM_desc_t* A,
                         CHAM_desc_t* x, CHAMELEON_Complex64_t beta, CHAM_desc_t* y);
int CHAMELEON_ssymv_Tile_Async(cham_uplo_t uplo, float alpha, CHAM_desc_t* A, CHAM_desc_t* x,
                               float beta, CHAM_desc_t* y, RUNTIME_sequence_t* sequence,
                               RUNTIME_request_t* request);
int CHAMELEON_dsymv_Tile_Async(cham_uplo_t uplo, double alpha, CHAM_desc_t* A, CHAM_desc_t* x,
                               double beta, CHAM_desc_t* y, RUNTIME_sequence_t* sequence,
                               RUNTIME_request_t* request);
int CHAMELEON_csymv_Tile_Async(cham_uplo_t uplo, CHAMELEON_Complex32_t alpha, CHAM_desc_t* A,
                               CHAM_desc_t* x, CHAMELEON_Complex32_t beta, CHAM_desc_t* y,
                               RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_zsymv_Tile_Async(cham_uplo_t uplo, CHAMELEON_Complex64_t alpha, CHAM_desc_t* A,
                               CHAM_desc_t* x, CHAMELEON_Complex64_t beta, CHAM_desc_t* y,
                               RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);

/* The same, with a Hermitian A. The imaginary part of its diagonal is taken as zero. */
int CHAMELEON_chemv(cham_uplo_t uplo, int N, CHAMELEON_Complex32_t alpha, CHAMELEON_Complex32_t* A,
                    int lda, CHAMELEON_Complex32_t* x, CHAMELEON_Complex32_t beta,
                    CHAMELEON_Complex32_t* y);
int CHAMELEON_zhemv(cham_uplo_t uplo, int N, CHAMELEON_Complex64_t alpha, CHAMELEON_Complex64_t* A,
                    int lda, CHAMELEON_Complex64_t* x, CHAMELEON_Complex64_t beta,
                    CHAMELEON_Complex64_t* y);
int CHAMELEON_chemv_Tile(cham_uplo_t uplo, CHAMELEON_Complex32_t alpha, CHAM_desc_t* A,
                         CHAM_desc_t* x, CHAMELEON_Complex32_t beta, CHAM_desc_t* y);
int CHAMELEON_zhemv_Tile(cham_uplo_t uplo, CHAMELEON_Complex64_t alpha, CHAM_desc_t* A,
                         CHAM_desc_t* x, CHAMELEON_Complex64_t beta, CHAM_desc_t* y);
int CHAMELEON_chemv_Tile_Async(cham_uplo_t uplo, CHAMELEON_Complex32_t alpha, CHAM_desc_t* A,
                               CHAM_desc_t* x, CHAMELEON_Complex32_t beta, CHAM_desc_t* y,
                               RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_zhemv_Tile_Async(cham_uplo_t uplo, CHAMELEON_Complex64_t alpha, CHAM_desc_t* A,
                               CHAM_desc_t* x, CHAMELEON_Complex64_t beta, CHAM_desc_t* y,
                               RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);

#pragma GCC visibility pop
END_C_DECLS

#endif
