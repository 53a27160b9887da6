/* Eigenvalues, singular values, and what follows from them. <chameleon/routines.h> has the
 * conventions.
 *
 * Rank 0 gives the arrays for the values, and any other rank that gives one gets them too. Except
 * in hegst, Inf or NaN in a matrix is CHAMELEON_ERR_ILLEGAL_VALUE, and the asynchronous forms
 * block. A positive result says that an iteration has not converged. T is not used, and may be
 * NULL. */
#ifndef CHAMELEON_EIGEN_H
#define CHAMELEON_EIGEN_H

#include <chameleon/struct.h>

BEGIN_C_DECLS
#pragma GCC visibility push(default)

/* Creates a T, for programs that pass one. CHAMELEON_Dealloc_Workspace frees it. */
int CHAMELEON_Alloc_Workspace_ssyev(int M, int N, CHAM_desc_t** T, int p, int q);
int CHAMELEON_Alloc_Workspace_dsyev(int M, int N, CHAM_desc_t** T, int p, int q);
int CHAMELEON_Alloc_Workspace_cheev(int M, int N, CHAM_desc_t** T, int p, int q);
int CHAMELEON_Alloc_Workspace_zheev(int M, int N, CHAM_desc_t** T, int p, int q);
int CHAMELEON_Alloc_Workspace_ssyevd(int M, int N, CHAM_desc_t** T, int p, int q);
int CHAMELEON_Alloc_Workspace_dsyevd(int M, int N, CHAM_desc_t** T, int p, int q);
int CHAMELEON_Alloc_Workspace_cheevd(int M, int N, CHAM_desc_t** T, int p, int q);
int CHAMELEON_Alloc_Workspace_zheevd(int M, int N, CHAM_desc_t** T, int p, int q);
int CHAMELEON_Alloc_Workspace_ssygv(int M, int N, CHAM_desc_t** T, int p, int q);
int CHAMELEON_Alloc_Workspace_dsygv(int M, int N, CHAM_desc_t** T, int p, int q);
int CHAMELEON_Alloc_Workspace_chegv(int M, int N, CHAM_desc_t** T, int p, int q);
int CHAMELEON_Alloc_Workspace_zhegv(int M, int N, CHAM_desc_t** T, int p, int q);
int CHAMELEON_Alloc_Workspace_ssygvd(int M, int N, CHAM_desc_t** T, int p, int q);
int CHAMELEON_Alloc_Workspace_dsygvd(int M, int N, CHAM_desc_t** T, int p, int q);
int CHAMELEON_Alloc_Workspace_chegvd(int M, int N, CHAM_desc_t** T, int p, int q);
int CHAMELEON_Alloc_Workspace_zhegvd(int M, int N, CHAM_desc_t** T, int p, int q);
int CHAMELEON_Alloc_Workspace_ssytrd(int M, int N, CHAM_desc_t** T, int p, int q);
int CHAMELEON_Alloc_Workspace_dsytrd(int M, int N, CHAM_desc_t** T, int p, int q);
int CHAMELEON_Alloc_Workspace_chetrd(int M, int N, CHAM_desc_t** T, int p, int q);
int CHAMELEON_Alloc_Workspace_zhetrd(int M, int N, CHAM_desc_t** T, int p, int q);
int CHAMELEON_Alloc_Workspace_sgesvd(int M, int N, CHAM_desc_t** T, int p, int q);
int CHAMELEON_Alloc_Workspace_dgesvd(int M, int N, CHAM_desc_t** T, int p, int q);
int CHAMELEON_Alloc_Workspace_cgesvd(int M, int N, CHAM_desc_t** T, int p, int q);
int CHAMELEON_Alloc_Workspace_zgesvd(int M, int N, CHAM_desc_t** T, int p, int q);

/* Sets w to the eigenvalues of the Hermitian A, in rising order, from its `uplo` triangle. With
 * ChamVec, the eigenvectors replace A; with ChamNoVec, A is left as it is. */
int CHAMELEON_ssyevd(cham_job_t jobz, cham_uplo_t uplo, int N, float* A, int lda, float* w,
                     CHAM_desc_t* T);
int CHAMELEON_dsyevd(cham_job_t jobz, cham_uplo_t uplo, int N, double* A, int lda, double* w,
                     CHAM_desc_t* T);
int CHAMELEON_cheevd(cham_job_t jobz, cham_uplo_t uplo, int N, CHAMELEON_Complex32_t* A, int lda,
                     float* w, CHAM_desc_t* T);
int CHAMELEON_zheevd(cham_job_t jobz, cham_uplo_t uplo, int N, CHAMELEON_Complex64_t* A, int lda,
                     double* w, CHAM_desc_t* T);
int CHAMELEON_ssyevd_Tile(cham_job_t jobz, cham_uplo_t uplo, CHAM_desc_t* A, float* w,
                          CHAM_desc_t* T);
int CHAMELEON_dsyevd_Tile(cham_job_t jobz, cham_uplo_t uplo, CHAM_desc_t* A, double* w,
                          CHAM_desc_t* T);
int CHAMELEON_cheevd_Tile(cham_job_t jobz, cham_uplo_t uplo, CHAM_desc_t* A, float* w,
                          CHAM_desc_t* T);
int CHAMELEON_zheevd_Tile(cham_job_t jobz, cham_uplo_t uplo, CHAM_desc_t* A, double* w,
                          CHAM_desc_t* T);
int CHAMELEON_ssyevd_Tile_Async(cham_job_t jobz, cham_uplo_t uplo, CHAM_desc_t* A, float* w,
                                CHAM_desc_t* T, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_dsyevd_Tile_Async(cham_job_t jobz, cham_uplo_t uplo, CHAM_desc_t* A, double* w,
                                CHAM_desc_t* T, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_cheevd_Tile_Async(cham_job_t jobz, cham_uplo_t uplo, CHAM_desc_t* A, float* w,
                                CHAM_desc_t* T, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_zheevd_Tile_Async(cham_job_t jobz, cham_uplo_t uplo, CHAM_desc_t* A, double* w,
                                CHAM_desc_t* T, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);

/* Eigenvalues il to iu, counted from 1. With ChamVec, Z gets their iu - il + 1 vectors. A is left
 * as it is. */
int CHAMELEON_ssyevdx(cham_job_t jobz, cham_uplo_t uplo, int N, float* A, int lda, int il, int iu,
                      float* w, float* Z, int ldz);
int CHAMELEON_dsyevdx(cham_job_t jobz, cham_uplo_t uplo, int N, double* A, int lda, int il, int iu,
                      double* w, double* Z, int ldz);
int CHAMELEON_cheevdx(cham_job_t jobz, cham_uplo_t uplo, int N, CHAMELEON_Complex32_t* A, int lda,
                      int il, int iu, float* w, CHAMELEON_Complex32_t* Z, int ldz);
int CHAMELEON_zheevdx(cham_job_t jobz, cham_uplo_t uplo, int N, CHAMELEON_Complex64_t* A, int lda,
                      int il, int iu, double* w, CHAMELEON_Complex64_t* Z, int ldz);
int CHAMELEON_ssyevdx_Tile(cham_job_t jobz, cham_uplo_t uplo, CHAM_desc_t* A, int il, int iu,
                           float* w, CHAM_desc_t* Z);
int CHAMELEON_dsyevdx_Tile(cham_job_t jobz, cham_uplo_t uplo, CHAM_desc_t* A, int il, int iu,
                           double* w, CHAM_desc_t* Z);
int CHAMELEON_cheevdx_Tile(cham_job_t jobz, cham_uplo_t uplo, CHAM_desc_t* A, int il, int iu,
                           float* w, CHAM_desc_t* Z);
int CHAMELEON_zheevdx_Tile(cham_job_t jobz, cham_uplo_t uplo, CHAM_desc_t* A, int il, int iu,
                           double* w, CHAM_desc_t* Z);
int CHAMELEON_ssyevdx_Tile_Async(cham_job_t jobz, cham_uplo_t uplo, CHAM_desc_t* A, int il, int iu,
                                 float* w, CHAM_desc_t* Z, RUNTIME_sequence_t* sequence,
                                 RUNTIME_request_t* request);
int CHAMELEON_dsyevdx_Tile_Async(cham_job_t jobz, cham_uplo_t uplo, CHAM_desc_t* A, int il, int iu,
                                 double* w, CHAM_desc_t* Z, RUNTIME_sequence_t* sequence,
                                 RUNTIME_request_t* request);
int CHAMELEON_cheevdx_Tile_Async(cham_job_t jobz, cham_uplo_t uplo, CHAM_desc_t* A, int il, int iu,
                                 float* w, CHAM_desc_t* Z, RUNTIME_sequence_t* sequence,
                                 RUNTIME_request_t* request);
int CHAMELEON_zheevdx_Tile_Async(cham_job_t jobz, cham_uplo_t uplo, CHAM_desc_t* A, int il, int iu,
                                 double* w, CHAM_desc_t* Z, RUNTIME_sequence_t* sequence,
                                 RUNTIME_request_t* request);

/* A = Q T Q^H, where T has the diagonal d, and e beside it. With ChamVec, rank 0's array Q gets all
 * of Q, not only its second stage. A is left as it is. */
int CHAMELEON_ssytrd(cham_job_t jobz, cham_uplo_t uplo, int N, float* A, int lda, float* d,
                     float* e, CHAM_desc_t* T, float* Q, int ldq);
int CHAMELEON_dsytrd(cham_job_t jobz, cham_uplo_t uplo, int N, double* A, int lda, double* d,
                     double* e, CHAM_desc_t* T, double* Q, int ldq);
int CHAMELEON_chetrd(cham_job_t jobz, cham_uplo_t uplo, int N, CHAMELEON_Complex32_t* A, int lda,
                     float* d, float* e, CHAM_desc_t* T, CHAMELEON_Complex32_t* Q, int ldq);
int CHAMELEON_zhetrd(cham_job_t jobz, cham_uplo_t uplo, int N, CHAMELEON_Complex64_t* A, int lda,
                     double* d, double* e, CHAM_desc_t* T, CHAMELEON_Complex64_t* Q, int ldq);
int CHAMELEON_ssytrd_Tile(cham_job_t jobz, cham_uplo_t uplo, CHAM_desc_t* A, float* d, float* e,
                          CHAM_desc_t* T, float* Q, int ldq);
int CHAMELEON_dsytrd_Tile(cham_job_t jobz, cham_uplo_t uplo, CHAM_desc_t* A, double* d, double* e,
                          CHAM_desc_t* T, double* Q, int ldq);
int CHAMELEON_chetrd_Tile(cham_job_t jobz, cham_uplo_t uplo, CHAM_desc_t* A, float* d, float* e,
                          CHAM_desc_t* T, CHAMELEON_Complex32_t* Q, int ldq);
int CHAMELEON_zhetrd_Tile(cham_job_t jobz, cham_uplo_t uplo, CHAM_desc_t* A, double* d, double* e,
                          CHAM_desc_t* T, CHAMELEON_Complex64_t* Q, int ldq);
int CHAMELEON_ssytrd_Tile_Async(cham_job_t jobz, cham_uplo_t uplo, CHAM_desc_t* A, float* d,
                                float* e, CHAM_desc_t* T, float* Q, int ldq,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_dsytrd_Tile_Async(cham_job_t jobz, cham_uplo_t uplo, CHAM_desc_t* A, double* d,
                                double* e, CHAM_desc_t* T, double* Q, int ldq,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_chetrd_Tile_Async(cham_job_t jobz, cham_uplo_t uplo, CHAM_desc_t* A, float* d,
                                float* e, CHAM_desc_t* T, CHAMELEON_Complex32_t* Q, int ldq,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_zhetrd_Tile_Async(cham_job_t jobz, cham_uplo_t uplo, CHAM_desc_t* A, double* d,
                                double* e, CHAM_desc_t* T, CHAMELEON_Complex64_t* Q, int ldq,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);

/* Reduces A x = lambda B x (itype 1), A B x = lambda x (2) or B A x = lambda x (3) to a standard
 * problem, given potrf's factor of B. */
int CHAMELEON_ssygst(int itype, cham_uplo_t uplo, int N, float* A, int lda, float* B, int ldb);
int CHAMELEON_dsygst(int itype, cham_uplo_t uplo, int N, double* A, int lda, double* B, int ldb);
int CHAMELEON_chegst(int itype, cham_uplo_t uplo, int N, CHAMELEON_Complex32_t* A, int lda,
                     CHAMELEON_Complex32_t* B, int ldb);
int CHAMELEON_zhegst(int itype, cham_uplo_t uplo, int N, CHAMELEON_Complex64_t* A, int lda,
                     CHAMELEON_Complex64_t* B, int ldb);
int CHAMELEON_ssygst_Tile(int itype, cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B);
int CHAMELEON_dsygst_Tile(int itype, cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B);
int CHAMELEON_chegst_Tile(int itype, cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B);
int CHAMELEON_zhegst_Tile(int itype, cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B);
int CHAMELEON_ssygst_Tile_Async(int itype, cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_dsygst_Tile_Async(int itype, cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_chegst_Tile_Async(int itype, cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_zhegst_Tile_Async(int itype, cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);

/* Solves such a problem, as heevd does; with ChamNoVec, A's triangle is destroyed. B's factor
 * replaces B; if `factored` is 1, B already holds it. If B is not positive definite, the result is
 * N plus potrf's. */
int CHAMELEON_ssygvd(int itype, cham_job_t jobz, cham_uplo_t uplo, int N, float* A, int lda,
                     float* B, int ldb, int factored, float* w);
int CHAMELEON_dsygvd(int itype, cham_job_t jobz, cham_uplo_t uplo, int N, double* A, int lda,
                     double* B, int ldb, int factored, double* w);
int CHAMELEON_chegvd(int itype, cham_job_t jobz, cham_uplo_t uplo, int N, CHAMELEON_Complex32_t* A,
                     int lda, CHAMELEON_Complex32_t* B, int ldb, int factored, float* w);
int CHAMELEON_zhegvd(int itype, cham_job_t jobz, cham_uplo_t uplo, int N, CHAMELEON_Complex64_t* A,
                     int lda, CHAMELEON_Complex64_t* B, int ldb, int factored, double* w);
int CHAMELEON_ssygvd_Tile(int itype, cham_job_t jobz, cham_uplo_t uplo, CHAM_desc_t* A,
                          CHAM_desc_t* B, int factored, float* w);
int CHAMELEON_dsygvd_Tile(int itype, cham_job_t jobz, cham_uplo_t uplo, CHAM_desc_t* A,
                          CHAM_desc_t* B, int factored, double* w);
int CHAMELEON_chegvd_Tile(int itype, cham_job_t jobz, cham_uplo_t uplo, CHAM_desc_t* A,
                          CHAM_desc_t* B, int factored, float* w);
int CHAMELEON_zhegvd_Tile(int itype, cham_job_t jobz, cham_uplo_t uplo, CHAM_desc_t* A,
                          CHAM_desc_t* B, int factored, double* w);
int CHAMELEON_ssygvd_Tile_Async(int itype, cham_job_t jobz, cham_uplo_t uplo, CHAM_desc_t* A,
                                CHAM_desc_t* B, int factored, float* w,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_dsygvd_Tile_Async(int itype, cham_job_t jobz, cham_uplo_t uplo, CHAM_desc_t* A,
                                CHAM_desc_t* B, int factored, double* w,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_chegvd_Tile_Async(int itype, cham_job_t jobz, cham_uplo_t uplo, CHAM_desc_t* A,
                                CHAM_desc_t* B, int factored, float* w,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_zhegvd_Tile_Async(int itype, cham_job_t jobz, cham_uplo_t uplo, CHAM_desc_t* A,
                                CHAM_desc_t* B, int factored, double* w,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);

/* A = U S VT, with the singular values in falling order. A job is ChamNoVec, ChamAllVec, or
 * ChamSVec for min(M, N) vectors. U and VT are rank 0's arrays. A is left as it is. */
int CHAMELEON_sgesvd(cham_job_t jobu, cham_job_t jobvt, int M, int N, float* A, int lda, float* s,
                     CHAM_desc_t* T, float* U, int ldu, float* VT, int ldvt);
int CHAMELEON_dgesvd(cham_job_t jobu, cham_job_t jobvt, int M, int N, double* A, int lda, double* s,
                     CHAM_desc_t* T, double* U, int ldu, double* VT, int ldvt);
int CHAMELEON_cgesvd(cham_job_t jobu, cham_job_t jobvt, int M, int N, CHAMELEON_Complex32_t* A,
                     int lda, float* s, CHAM_desc_t* T, CHAMELEON_Complex32_t* U, int ldu,
                     CHAMELEON_Complex32_t* VT, int ldvt);
int CHAMELEON_zgesvd(cham_job_t jobu, cham_job_t jobvt, int M, int N, CHAMELEON_Complex64_t* A,
                     int lda, double* s, CHAM_desc_t* T, CHAMELEON_Complex64_t* U, int ldu,
                     CHAMELEON_Complex64_t* VT, int ldvt);
int CHAMELEON_sgesvd_Tile(cham_job_t jobu, cham_job_t jobvt, CHAM_desc_t* A, float* s,
                          CHAM_desc_t* T, float* U, int ldu, float* VT, int ldvt);
int CHAMELEON_dgesvd_Tile(cham_job_t jobu, cham_job_t jobvt, CHAM_desc_t* A, double* s,
                          CHAM_desc_t* T, double* U, int ldu, double* VT, int ldvt);
int CHAMELEON_cgesvd_Tile(cham_job_t jobu, cham_job_t jobvt, CHAM_desc_t* A, float* s,
                          CHAM_desc_t* T, CHAMELEON_Complex32_t* U, int ldu,
                          CHAMELEON_Complex32_t* VT, int ldvt);
int CHAMELEON_zgesvd_Tile(cham_job_t jobu, cham_job_t jobvt, CHAM_desc_t* A, double* s,
                          CHAM_desc_t* T, CHAMELEON_Complex64_t* U, int ldu,
                          CHAMELEON_Complex64_t* VT, int ldvt);
int CHAMELEON_sgesvd_Tile_Async(cham_job_t jobu, cham_job_t jobvt, CHAM_desc_t* A, float* s,
                                CHAM_desc_t* T, float* U, int ldu, float* VT, int ldvt,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_dgesvd_Tile_Async(cham_job_t jobu, cham_job_t jobvt, CHAM_desc_t* A, double* s,
                                CHAM_desc_t* T, double* U, int ldu, double* VT, int ldvt,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_cgesvd_Tile_Async(cham_job_t jobu, cham_job_t jobvt, CHAM_desc_t* A, float* s,
                                CHAM_desc_t* T, CHAMELEON_Complex32_t* U, int ldu,
                                CHAMELEON_Complex32_t* VT, int ldvt, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_zgesvd_Tile_Async(cham_job_t jobu, cham_job_t jobvt, CHAM_desc_t* A, double* s,
                                CHAM_desc_t* T, CHAMELEON_Complex64_t* U, int ldu,
                                CHAMELEON_Complex64_t* VT, int ldvt, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);

/* Least squares of any rank: of the X that minimize each column of A X - B, that of least norm. B
 * has max(M, N) rows, and X replaces the first N. s gets the singular values. Those up to rcond
 * times the largest count as zero, and `rank` gets the number of the others; a negative rcond
 * stands for max(M, N) epsilon. A is left as it is. */
int CHAMELEON_sgelsd(int M, int N, int nrhs, float* A, int lda, float* B, int ldb, float* s,
                     float rcond, int* rank);
int CHAMELEON_dgelsd(int M, int N, int nrhs, double* A, int lda, double* B, int ldb, double* s,
                     double rcond, int* rank);
int CHAMELEON_cgelsd(int M, int N, int nrhs, CHAMELEON_Complex32_t* A, int lda,
                     CHAMELEON_Complex32_t* B, int ldb, float* s, float rcond, int* rank);
int CHAMELEON_zgelsd(int M, int N, int nrhs, CHAMELEON_Complex64_t* A, int lda,
                     CHAMELEON_Complex64_t* B, int ldb, double* s, double rcond, int* rank);
int CHAMELEON_sgelsd_Tile(CHAM_desc_t* A, CHAM_desc_t* B, float* s, float rcond, int* rank);
int CHAMELEON_dgelsd_Tile(CHAM_desc_t* A, CHAM_desc_t* B, double* s, double rcond, int* rank);
int CHAMELEON_cgelsd_Tile(CHAM_desc_t* A, CHAM_desc_t* B, float* s, float rcond, int* rank);
int CHAMELEON_zgelsd_Tile(CHAM_desc_t* A, CHAM_desc_t* B, double* s, double rcond, int* rank);
int CHAMELEON_sgelsd_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* B, float* s, float rcond, int* rank,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_dgelsd_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* B, double* s, double rcond, int* rank,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_cgelsd_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* B, float* s, float rcond, int* rank,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_zgelsd_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* B, double* s, double rcond, int* rank,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);

/* The steps that gepdf_qdwh has taken by QR and by Cholesky, and about how many operations. */
typedef struct gepdf_info_s {
  int itQR;
  int itPO;
  double flops;
} gepdf_info_t;

/* The polar decomposition A = U H. U has orthonormal columns, or rows if A is wide, and replaces A.
 * H is N x N, Hermitian and semidefinite, and is set in full. `info` may be NULL. */
int CHAMELEON_sgepdf_qdwh(int M, int N, float* A, int lda, float* H, int ldh, gepdf_info_t* info);
int CHAMELEON_dgepdf_qdwh(int M, int N, double* A, int lda, double* H, int ldh, gepdf_info_t* info);
int CHAMELEON_cgepdf_qdwh(int M, int N, CHAMELEON_Complex32_t* A, int lda, CHAMELEON_Complex32_t* H,
                          int ldh, gepdf_info_t* info);
int CHAMELEON_zgepdf_qdwh(int M, int N, CHAMELEON_Complex64_t* A, int lda, CHAMELEON_Complex64_t* H,
                          int ldh, gepdf_info_t* info);
int CHAMELEON_sgepdf_qdwh_Tile(CHAM_desc_t* A, CHAM_desc_t* H, gepdf_info_t* info);
int CHAMELEON_dgepdf_qdwh_Tile(CHAM_desc_t* A, CHAM_desc_t* H, gepdf_info_t* info);
int CHAMELEON_cgepdf_qdwh_Tile(CHAM_desc_t* A, CHAM_desc_t* H, gepdf_info_t* info);
int CHAMELEON_zgepdf_qdwh_Tile(CHAM_desc_t* A, CHAM_desc_t* H, gepdf_info_t* info);
int CHAMELEON_sgepdf_qdwh_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* H, gepdf_info_t* info,
                                     RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_dgepdf_qdwh_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* H, gepdf_info_t* info,
                                     RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_cgepdf_qdwh_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* H, gepdf_info_t* info,
                                     RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_zgepdf_qdwh_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* H, gepdf_info_t* info,
                                     RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);

#pragma GCC visibility pop
END_C_DECLS

#endif
