/* The LAPACK-layout calls of <chameleon.h>, with the argument lists of CBLAS and LAPACKE.
 *
 * They need CHAMELEON_Init, and take rank 0's arrays. `layout` must be column-major (102); any
 * other prints an error and does nothing, and the LAPACKE forms then return -1.
 *
 * Each has a twin for Fortran, such as chameleon_blas_zgemm or chameleon_lapack_zpotrf, with the
 * arguments of the BLAS or LAPACK routine; the norms need no workspace. */
#ifndef CHAMELEON_LAPACK_H
#define CHAMELEON_LAPACK_H

#include <chameleon.h>
#include <coreblas/cblas.h>

BEGIN_C_DECLS
#pragma GCC visibility push(default)

/* C = alpha op(A) op(B) + beta C. */
void CHAMELEON_cblas_sgemm(CBLAS_ORDER layout, CBLAS_TRANSPOSE transA, CBLAS_TRANSPOSE transB,
                           int M, int N, int K, float alpha, const float* A, int lda,
                           const float* B, int ldb, float beta, float* C, int ldc);
void CHAMELEON_cblas_dgemm(CBLAS_ORDER layout, CBLAS_TRANSPOSE transA, CBLAS_TRANSPOSE transB,
                           int M, int N, int K, double alpha, const double* A, int lda,
                           const double* B, int ldb, double beta, double* C, int ldc);
void CHAMELEON_cblas_cgemm(CBLAS_ORDER layout, CBLAS_TRANSPOSE transA, CBLAS_TRANSPOSE transB,
                           int M, int N, int K, const void* alpha, const CHAMELEON_Complex32_t* A,
                           int lda, const CHAMELEON_Complex32_t* B, int ldb, const void* beta,
                           CHAMELEON_Complex32_t* C, int ldc);
void CHAMELEON_cblas_zgemm(CBLAS_ORDER layout, CBLAS_TRANSPOSE transA, CBLAS_TRANSPOSE transB,
                           int M, int N, int K, const void* alpha, const CHAMELEON_Complex64_t* A,
                           int lda, const CHAMELEON_Complex64_t* B, int ldb, const void* beta,
                           CHAMELEON_Complex64_t* C, int ldc);

/* C = alpha A B + beta C or alpha B A + beta C, with a symmetric A. */
void CHAMELEON_cblas_ssymm(CBLAS_ORDER layout, CBLAS_SIDE side, CBLAS_UPLO uplo, int M, int N,
                           float alpha, const float* A, int lda, const float* B, int ldb,
                           float beta, float* C, int ldc);
void CHAMELEON_cblas_dsymm(CBLAS_ORDER layout, CBLAS_SIDE side, CBLAS_UPLO uplo, int M, int N,
                           double alpha, const double* A, int lda, const double* B, int ldb,
                           double beta, double* C, int ldc);
void CHAMELEON_cblas_csymm(CBLAS_ORDER layout, CBLAS_SIDE side, CBLAS_UPLO uplo, int M, int N,
                           const void* alpha, const CHAMELEON_Complex32_t* A, int lda,
                           const CHAMELEON_Complex32_t* B, int ldb, const void* beta,
                           CHAMELEON_Complex32_t* C, int ldc);
void CHAMELEON_cblas_zsymm(CBLAS_ORDER layout, CBLAS_SIDE side, CBLAS_UPLO uplo, int M, int N,
                           const void* alpha, const CHAMELEON_Complex64_t* A, int lda,
                           const CHAMELEON_Complex64_t* B, int ldb, const void* beta,
                           CHAMELEON_Complex64_t* C, int ldc);

/* The same, with a Hermitian A. */
void CHAMELEON_cblas_chemm(CBLAS_ORDER layout, CBLAS_SIDE side, CBLAS_UPLO uplo, int M, int N,
                           const void* alpha, const CHAMELEON_Complex32_t* A, int lda,
                           const CHAMELEON_Complex32_t* B, int ldb, const void* beta,
                           CHAMELEON_Complex32_t* C, int ldc);
void CHAMELEON_cblas_zhemm(CBLAS_ORDER layout, CBLAS_SIDE side, CBLAS_UPLO uplo, int M, int N,
                           const void* alpha, const CHAMELEON_Complex64_t* A, int lda,
                           const CHAMELEON_Complex64_t* B, int ldb, const void* beta,
                           CHAMELEON_Complex64_t* C, int ldc);

/* C = alpha op(A) op(A)^T + beta C, on one triangle. */
void CHAMELEON_cblas_ssyrk(CBLAS_ORDER layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, int N, int K,
                           float alpha, const float* A, int lda, float beta, float* C, int ldc);
void CHAMELEON_cblas_dsyrk(CBLAS_ORDER layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, int N, int K,
                           double alpha, const double* A, int lda, double beta, double* C, int ldc);
void CHAMELEON_cblas_csyrk(CBLAS_ORDER layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, int N, int K,
                           const void* alpha, const CHAMELEON_Complex32_t* A, int lda,
                           const void* beta, CHAMELEON_Complex32_t* C, int ldc);
void CHAMELEON_cblas_zsyrk(CBLAS_ORDER layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, int N, int K,
                           const void* alpha, const CHAMELEON_Complex64_t* A, int lda,
                           const void* beta, CHAMELEON_Complex64_t* C, int ldc);

/* C = alpha op(A) op(A)^H + beta C, on one triangle. */
void CHAMELEON_cblas_cherk(CBLAS_ORDER layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, int N, int K,
                           float alpha, const CHAMELEON_Complex32_t* A, int lda, float beta,
                           CHAMELEON_Complex32_t* C, int ldc);
void CHAMELEON_cblas_zherk(CBLAS_ORDER layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, int N, int K,
                           double alpha, const CHAMELEON_Complex64_t* A, int lda, double beta,
                           CHAMELEON_Complex64_t* C, int ldc);

/* C = P + P^T + beta C with P = alpha op(A) op(B)^T, on one triangle. */
void CHAMELEON_cblas_ssyr2k(CBLAS_ORDER layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, int N,
                            int K, float alpha, const float* A, int lda, const float* B, int ldb,
                            float beta, float* C, int ldc);
void CHAMELEON_cblas_dsyr2k(CBLAS_ORDER layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, int N,
                            int K, double alpha, const double* A, int lda, const double* B, int ldb,
                            double beta, double* C, int ldc);
void CHAMELEON_cblas_csyr2k(CBLAS_ORDER layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, int N,
                            int K, const void* alpha, const CHAMELEON_Complex32_t* A, int lda,
                            const CHAMELEON_Complex32_t* B, int ldb, const void* beta,
                            CHAMELEON_Complex32_t* C, int ldc);
void CHAMELEON_cblas_zsyr2k(CBLAS_ORDER layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, int N,
                            int K, const void* alpha, const CHAMELEON_Complex64_t* A, int lda,
                            const CHAMELEON_Complex64_t* B, int ldb, const void* beta,
                            CHAMELEON_Complex64_t* C, int ldc);

/* C = P + P^H + beta C with P = alpha op(A) op(B)^H, on one triangle. */
void CHAMELEON_cblas_cher2k(CBLAS_ORDER layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, int N,
                            int K, const void* alpha, const CHAMELEON_Complex32_t* A, int lda,
                            const CHAMELEON_Complex32_t* B, int ldb, float beta,
                            CHAMELEON_Complex32_t* C, int ldc);
void CHAMELEON_cblas_zher2k(CBLAS_ORDER layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, int N,
                            int K, const void* alpha, const CHAMELEON_Complex64_t* A, int lda,
                            const CHAMELEON_Complex64_t* B, int ldb, double beta,
                            CHAMELEON_Complex64_t* C, int ldc);

/* B = alpha op(A) B or alpha B op(A), with a triangular A. */
void CHAMELEON_cblas_strmm(CBLAS_ORDER layout, CBLAS_SIDE side, CBLAS_UPLO uplo,
                           CBLAS_TRANSPOSE trans, CBLAS_DIAG diag, int M, int N, float alpha,
                           const float* A, int lda, float* B, int ldb);
void CHAMELEON_cblas_dtrmm(CBLAS_ORDER layout, CBLAS_SIDE side, CBLAS_UPLO uplo,
                           CBLAS_TRANSPOSE trans, CBLAS_DIAG diag, int M, int N, double alpha,
                           const double* A, int lda, double* B, int ldb);
void CHAMELEON_cblas_ctrmm(CBLAS_ORDER layout, CBLAS_SIDE side, CBLAS_UPLO uplo,
                           CBLAS_TRANSPOSE trans, CBLAS_DIAG diag, int M, int N, const void* alpha,
                           const CHAMELEON_Complex32_t* A, int lda, CHAMELEON_Complex32_t* B,
                           int ldb);
void CHAMELEON_cblas_ztrmm(CBLAS_ORDER layout, CBLAS_SIDE side, CBLAS_UPLO uplo,
                           CBLAS_TRANSPOSE trans, CBLAS_DIAG diag, int M, int N, const void* alpha,
                           const CHAMELEON_Complex64_t* A, int lda, CHAMELEON_Complex64_t* B,
                           int ldb);

/* Solves op(A) X = alpha B or X op(A) = alpha B with a triangular A. X replaces B. */
void CHAMELEON_cblas_strsm(CBLAS_ORDER layout, CBLAS_SIDE side, CBLAS_UPLO uplo,
                           CBLAS_TRANSPOSE trans, CBLAS_DIAG diag, int M, int N, float alpha,
                           const float* A, int lda, float* B, int ldb);
void CHAMELEON_cblas_dtrsm(CBLAS_ORDER layout, CBLAS_SIDE side, CBLAS_UPLO uplo,
                           CBLAS_TRANSPOSE trans, CBLAS_DIAG diag, int M, int N, double alpha,
                           const double* A, int lda, double* B, int ldb);
void CHAMELEON_cblas_ctrsm(CBLAS_ORDER layout, CBLAS_SIDE side, CBLAS_UPLO uplo,
                           CBLAS_TRANSPOSE trans, CBLAS_DIAG diag, int M, int N, const void* alpha,
                           const CHAMELEON_Complex32_t* A, int lda, CHAMELEON_Complex32_t* B,
                           int ldb);
void CHAMELEON_cblas_ztrsm(CBLAS_ORDER layout, CBLAS_SIDE side, CBLAS_UPLO uplo,
                           CBLAS_TRANSPOSE trans, CBLAS_DIAG diag, int M, int N, const void* alpha,
                           const CHAMELEON_Complex64_t* A, int lda, CHAMELEON_Complex64_t* B,
                           int ldb);

/* These return `info`, in which `layout` counts as the first argument, or the norm. */

/* Copies a triangle of A to B, or all of it if `uplo` is neither 'U' nor 'L'. */
int CHAMELEON_lapacke_slacpy(int layout, char uplo, int M, int N, const float* A, int lda, float* B,
                             int ldb);
int CHAMELEON_lapacke_dlacpy(int layout, char uplo, int M, int N, const double* A, int lda,
                             double* B, int ldb);
int CHAMELEON_lapacke_clacpy(int layout, char uplo, int M, int N, const CHAMELEON_Complex32_t* A,
                             int lda, CHAMELEON_Complex32_t* B, int ldb);
int CHAMELEON_lapacke_zlacpy(int layout, char uplo, int M, int N, const CHAMELEON_Complex64_t* A,
                             int lda, CHAMELEON_Complex64_t* B, int ldb);

/* Sets that part of A to alpha, and its diagonal to beta. */
int CHAMELEON_lapacke_slaset(int layout, char uplo, int M, int N, float alpha, float beta, float* A,
                             int lda);
int CHAMELEON_lapacke_dlaset(int layout, char uplo, int M, int N, double alpha, double beta,
                             double* A, int lda);
int CHAMELEON_lapacke_claset(int layout, char uplo, int M, int N, CHAMELEON_Complex32_t alpha,
                             CHAMELEON_Complex32_t beta, CHAMELEON_Complex32_t* A, int lda);
int CHAMELEON_lapacke_zlaset(int layout, char uplo, int M, int N, CHAMELEON_Complex64_t alpha,
                             CHAMELEON_Complex64_t beta, CHAMELEON_Complex64_t* A, int lda);

/* The one ('1', 'O'), infinity ('I'), Frobenius ('F', 'E') or max ('M') norm. */
float CHAMELEON_lapacke_slange(int layout, char norm, int M, int N, const float* A, int lda);
double CHAMELEON_lapacke_dlange(int layout, char norm, int M, int N, const double* A, int lda);
float CHAMELEON_lapacke_clange(int layout, char norm, int M, int N, const CHAMELEON_Complex32_t* A,
                               int lda);
double CHAMELEON_lapacke_zlange(int layout, char norm, int M, int N, const CHAMELEON_Complex64_t* A,
                                int lda);

/* The same for a symmetric matrix, from one triangle. */
float CHAMELEON_lapacke_slansy(int layout, char norm, char uplo, int N, const float* A, int lda);
double CHAMELEON_lapacke_dlansy(int layout, char norm, char uplo, int N, const double* A, int lda);
float CHAMELEON_lapacke_clansy(int layout, char norm, char uplo, int N,
                               const CHAMELEON_Complex32_t* A, int lda);
double CHAMELEON_lapacke_zlansy(int layout, char norm, char uplo, int N,
                                const CHAMELEON_Complex64_t* A, int lda);

/* The same for a Hermitian matrix. */
float CHAMELEON_lapacke_clanhe(int layout, char norm, char uplo, int N,
                               const CHAMELEON_Complex32_t* A, int lda);
double CHAMELEON_lapacke_zlanhe(int layout, char norm, char uplo, int N,
                                const CHAMELEON_Complex64_t* A, int lda);

/* The same for a triangular or trapezoidal matrix. */
float CHAMELEON_lapacke_slantr(int layout, char norm, char uplo, char diag, int M, int N,
                               const float* A, int lda);
double CHAMELEON_lapacke_dlantr(int layout, char norm, char uplo, char diag, int M, int N,
                                const double* A, int lda);
float CHAMELEON_lapacke_clantr(int layout, char norm, char uplo, char diag, int M, int N,
                               const CHAMELEON_Complex32_t* A, int lda);
double CHAMELEON_lapacke_zlantr(int layout, char norm, char uplo, char diag, int M, int N,
                                const CHAMELEON_Complex64_t* A, int lda);

/* Replaces a triangle by that of L^H L or U U^H. */
int CHAMELEON_lapacke_slauum(int layout, char uplo, int N, float* A, int lda);
int CHAMELEON_lapacke_dlauum(int layout, char uplo, int N, double* A, int lda);
int CHAMELEON_lapacke_clauum(int layout, char uplo, int N, CHAMELEON_Complex32_t* A, int lda);
int CHAMELEON_lapacke_zlauum(int layout, char uplo, int N, CHAMELEON_Complex64_t* A, int lda);

/* Factors A = L L^H or U^H U. */
int CHAMELEON_lapacke_spotrf(int layout, char uplo, int N, float* A, int lda);
int CHAMELEON_lapacke_dpotrf(int layout, char uplo, int N, double* A, int lda);
int CHAMELEON_lapacke_cpotrf(int layout, char uplo, int N, CHAMELEON_Complex32_t* A, int lda);
int CHAMELEON_lapacke_zpotrf(int layout, char uplo, int N, CHAMELEON_Complex64_t* A, int lda);

/* Replaces potrf's factor of A by that triangle of A's inverse. */
int CHAMELEON_lapacke_spotri(int layout, char uplo, int N, float* A, int lda);
int CHAMELEON_lapacke_dpotri(int layout, char uplo, int N, double* A, int lda);
int CHAMELEON_lapacke_cpotri(int layout, char uplo, int N, CHAMELEON_Complex32_t* A, int lda);
int CHAMELEON_lapacke_zpotri(int layout, char uplo, int N, CHAMELEON_Complex64_t* A, int lda);

/* Solves A X = B, given potrf's factor. X replaces B. */
int CHAMELEON_lapacke_spotrs(int layout, char uplo, int N, int nrhs, const float* A, int lda,
                             float* B, int ldb);
int CHAMELEON_lapacke_dpotrs(int layout, char uplo, int N, int nrhs, const double* A, int lda,
                             double* B, int ldb);
int CHAMELEON_lapacke_cpotrs(int layout, char uplo, int N, int nrhs, const CHAMELEON_Complex32_t* A,
                             int lda, CHAMELEON_Complex32_t* B, int ldb);
int CHAMELEON_lapacke_zpotrs(int layout, char uplo, int N, int nrhs, const CHAMELEON_Complex64_t* A,
                             int lda, CHAMELEON_Complex64_t* B, int ldb);

/* potrf, then potrs. */
int CHAMELEON_lapacke_sposv(int layout, char uplo, int N, int nrhs, float* A, int lda, float* B,
                            int ldb);
int CHAMELEON_lapacke_dposv(int layout, char uplo, int N, int nrhs, double* A, int lda, double* B,
                            int ldb);
int CHAMELEON_lapacke_cposv(int layout, char uplo, int N, int nrhs, CHAMELEON_Complex32_t* A,
                            int lda, CHAMELEON_Complex32_t* B, int ldb);
int CHAMELEON_lapacke_zposv(int layout, char uplo, int N, int nrhs, CHAMELEON_Complex64_t* A,
                            int lda, CHAMELEON_Complex64_t* B, int ldb);

/* Inverts a triangular A. After a positive result, A is undefined. */
int CHAMELEON_lapacke_strtri(int layout, char uplo, char diag, int N, float* A, int lda);
int CHAMELEON_lapacke_dtrtri(int layout, char uplo, char diag, int N, double* A, int lda);
int CHAMELEON_lapacke_ctrtri(int layout, char uplo, char diag, int N, CHAMELEON_Complex32_t* A,
                             int lda);
int CHAMELEON_lapacke_ztrtri(int layout, char uplo, char diag, int N, CHAMELEON_Complex64_t* A,
                             int lda);

#pragma GCC visibility pop
END_C_DECLS

#endif
