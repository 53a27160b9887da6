/* QR and LQ factorizations, and least squares. <chameleon/routines.h> has the conventions.
 *
 * A factorization leaves R or L in A's triangle. The rest of A and the workspace T make up Q, which
 * is square. For complex matrices, `trans` is ChamNoTrans or ChamConjTrans. Every form blocks. */
#ifndef CHAMELEON_QR_H
#define CHAMELEON_QR_H

#include <chameleon/struct.h>

BEGIN_C_DECLS
#pragma GCC visibility push(default)

/* Creates a workspace T. These are all alike: any T serves any of the routines in its precision,
 * whatever their sizes, tiles and grid. T holds the last factorization that was given it, and not
 * in its elements, so a copy of them holds none. */
int CHAMELEON_Alloc_Workspace_sgeqrf(int M, int N, CHAM_desc_t** T, int p, int q);
int CHAMELEON_Alloc_Workspace_dgeqrf(int M, int N, CHAM_desc_t** T, int p, int q);
int CHAMELEON_Alloc_Workspace_cgeqrf(int M, int N, CHAM_desc_t** T, int p, int q);
int CHAMELEON_Alloc_Workspace_zgeqrf(int M, int N, CHAM_desc_t** T, int p, int q);
int CHAMELEON_Alloc_Workspace_sgelqf(int M, int N, CHAM_desc_t** T, int p, int q);
int CHAMELEON_Alloc_Workspace_dgelqf(int M, int N, CHAM_desc_t** T, int p, int q);
int CHAMELEON_Alloc_Workspace_cgelqf(int M, int N, CHAM_desc_t** T, int p, int q);
int CHAMELEON_Alloc_Workspace_zgelqf(int M, int N, CHAM_desc_t** T, int p, int q);
int CHAMELEON_Alloc_Workspace_sgels(int M, int N, CHAM_desc_t** T, int p, int q);
int CHAMELEON_Alloc_Workspace_dgels(int M, int N, CHAM_desc_t** T, int p, int q);
int CHAMELEON_Alloc_Workspace_cgels(int M, int N, CHAM_desc_t** T, int p, int q);
int CHAMELEON_Alloc_Workspace_zgels(int M, int N, CHAM_desc_t** T, int p, int q);
int CHAMELEON_Alloc_Workspace_sgeqrf_Tile(int M, int N, CHAM_desc_t** T, int p, int q);
int CHAMELEON_Alloc_Workspace_dgeqrf_Tile(int M, int N, CHAM_desc_t** T, int p, int q);
int CHAMELEON_Alloc_Workspace_cgeqrf_Tile(int M, int N, CHAM_desc_t** T, int p, int q);
int CHAMELEON_Alloc_Workspace_zgeqrf_Tile(int M, int N, CHAM_desc_t** T, int p, int q);
int CHAMELEON_Alloc_Workspace_sgelqf_Tile(int M, int N, CHAM_desc_t** T, int p, int q);
int CHAMELEON_Alloc_Workspace_dgelqf_Tile(int M, int N, CHAM_desc_t** T, int p, int q);
int CHAMELEON_Alloc_Workspace_cgelqf_Tile(int M, int N, CHAM_desc_t** T, int p, int q);
int CHAMELEON_Alloc_Workspace_zgelqf_Tile(int M, int N, CHAM_desc_t** T, int p, int q);
int CHAMELEON_Alloc_Workspace_sgels_Tile(int M, int N, CHAM_desc_t** T, int p, int q);
int CHAMELEON_Alloc_Workspace_dgels_Tile(int M, int N, CHAM_desc_t** T, int p, int q);
int CHAMELEON_Alloc_Workspace_cgels_Tile(int M, int N, CHAM_desc_t** T, int p, int q);
int CHAMELEON_Alloc_Workspace_zgels_Tile(int M, int N, CHAM_desc_t** T, int p, int q);

/* Frees a workspace, and sets *T to NULL. */
int CHAMELEON_Dealloc_Workspace(CHAM_desc_t** T);

/* Factors the M x N matrix A = Q R. */
int CHAMELEON_sgeqrf(int M, int N, float* A, int lda, CHAM_desc_t* T);
int CHAMELEON_dgeqrf(int M, int N, double* A, int lda, CHAM_desc_t* T);
int CHAMELEON_cgeqrf(int M, int N, CHAMELEON_Complex32_t* A, int lda, CHAM_desc_t* T);
int CHAMELEON_zgeqrf(int M, int N, CHAMELEON_Complex64_t* A, int lda, CHAM_desc_t* T);
int CHAMELEON_sgeqrf_Tile(CHAM_desc_t* A, CHAM_desc_t* T);
int CHAMELEON_dgeqrf_Tile(CHAM_desc_t* A, CHAM_desc_t* T);
int CHAMELEON_cgeqrf_Tile(CHAM_desc_t* A, CHAM_desc_t* T);
int CHAMELEON_zgeqrf_Tile(CHAM_desc_t* A, CHAM_desc_t* T);
int CHAMELEON_sgeqrf_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* T, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_dgeqrf_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* T, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_cgeqrf_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* T, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_zgeqrf_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* T, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);

/* Factors the M x N matrix A = L Q. */
int CHAMELEON_sgelqf(int M, int N, float* A, int lda, CHAM_desc_t* T);
int CHAMELEON_dgelqf(int M, int N, double* A, int lda, CHAM_desc_t* T);
int CHAMELEON_cgelqf(int M, int N, CHAMELEON_Complex32_t* A, int lda, CHAM_desc_t* T);
int CHAMELEON_zgelqf(int M, int N, CHAMELEON_Complex64_t* A, int lda, CHAM_desc_t* T);
int CHAMELEON_sgelqf_Tile(CHAM_desc_t* A, CHAM_desc_t* T);
int CHAMELEON_dgelqf_Tile(CHAM_desc_t* A, CHAM_desc_t* T);
int CHAMELEON_cgelqf_Tile(CHAM_desc_t* A, CHAM_desc_t* T);
int CHAMELEON_zgelqf_Tile(CHAM_desc_t* A, CHAM_desc_t* T);
int CHAMELEON_sgelqf_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* T, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_dgelqf_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* T, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_cgelqf_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* T, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_zgelqf_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* T, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);

/* C = op(Q) C or C op(Q), for an M x N matrix C. A is geqrf's result, or its first K columns for
 * the Q of those columns alone. K is at most the order of Q. */
int CHAMELEON_sormqr(cham_side_t side, cham_trans_t trans, int M, int N, int K, float* A, int lda,
                     CHAM_desc_t* T, float* C, int ldc);
int CHAMELEON_dormqr(cham_side_t side, cham_trans_t trans, int M, int N, int K, double* A, int lda,
                     CHAM_desc_t* T, double* C, int ldc);
int CHAMELEON_cunmqr(cham_side_t side, cham_trans_t trans, int M, int N, int K,
                     CHAMELEON_Complex32_t* A, int lda, CHAM_desc_t* T, CHAMELEON_Complex32_t* C,
                     int ldc);
int CHAMELEON_zunmqr(cham_side_t side, cham_trans_t trans, int M, int N, int K,
                     CHAMELEON_Complex64_t* A, int lda, CHAM_desc_t* T, CHAMELEON_Complex64_t* C,
                     int ldc);
int CHAMELEON_sormqr_Tile(cham_side_t side, cham_trans_t trans, CHAM_desc_t* A, CHAM_desc_t* T,
                          CHAM_desc_t* C);
int CHAMELEON_dormqr_Tile(cham_side_t side, cham_trans_t trans, CHAM_desc_t* A, CHAM_desc_t* T,
                          CHAM_desc_t* C);
int CHAMELEON_cunmqr_Tile(cham_side_t side, cham_trans_t trans, CHAM_desc_t* A, CHAM_desc_t* T,
                          CHAM_desc_t* C);
int CHAMELEON_zunmqr_Tile(cham_side_t side, cham_trans_t trans, CHAM_desc_t* A, CHAM_desc_t* T,
                          CHAM_desc_t* C);
int CHAMELEON_sormqr_Tile_Async(cham_side_t side, cham_trans_t trans, CHAM_desc_t* A,
                                CHAM_desc_t* T, CHAM_desc_t* C, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_dormqr_Tile_Async(cham_side_t side, cham_trans_t trans, CHAM_desc_t* A,
                                CHAM_desc_t* T, CHAM_desc_t* C, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_cunmqr_Tile_Async(cham_side_t side, cham_trans_t trans, CHAM_desc_t* A,
                                CHAM_desc_t* T, CHAM_desc_t* C, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_zunmqr_Tile_Async(cham_side_t side, cham_trans_t trans, CHAM_desc_t* A,
                                CHAM_desc_t* T, CHAM_desc_t* C, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);

/* Likewise for gelqf's result, or its first K rows. */
int CHAMELEON_sormlq(cham_side_t side, cham_trans_t trans, int M, int N, int K, float* A, int lda,
                     CHAM_desc_t* T, float* C, int ldc);
int CHAMELEON_dormlq(cham_side_t side, cham_trans_t trans, int M, int N, int K, double* A, int lda,
                     CHAM_desc_t* T, double* C, int ldc);
int CHAMELEON_cunmlq(cham_side_t side, cham_trans_t trans, int M, int N, int K,
                     CHAMELEON_Complex32_t* A, int lda, CHAM_desc_t* T, CHAMELEON_Complex32_t* C,
                     int ldc);
int CHAMELEON_zunmlq(cham_side_t side, cham_trans_t trans, int M, int N, int K,
                     CHAMELEON_Complex64_t* A, int lda, CHAM_desc_t* T, CHAMELEON_Complex64_t* C,
                     int ldc);
int CHAMELEON_sormlq_Tile(cham_side_t side, cham_trans_t trans, CHAM_desc_t* A, CHAM_desc_t* T,
                          CHAM_desc_t* C);
int CHAMELEON_dormlq_Tile(cham_side_t side, cham_trans_t trans, CHAM_desc_t* A, CHAM_desc_t* T,
                          CHAM_desc_t* C);
int CHAMELEON_cunmlq_Tile(cham_side_t side, cham_trans_t trans, CHAM_desc_t* A, CHAM_desc_t* T,
                          CHAM_desc_t* C);
int CHAMELEON_zunmlq_Tile(cham_side_t side, cham_trans_t trans, CHAM_desc_t* A, CHAM_desc_t* T,
                          CHAM_desc_t* C);
int CHAMELEON_sormlq_Tile_Async(cham_side_t side, cham_trans_t trans, CHAM_desc_t* A,
                                CHAM_desc_t* T, CHAM_desc_t* C, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_dormlq_Tile_Async(cham_side_t side, cham_trans_t trans, CHAM_desc_t* A,
                                CHAM_desc_t* T, CHAM_desc_t* C, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_cunmlq_Tile_Async(cham_side_t side, cham_trans_t trans, CHAM_desc_t* A,
                                CHAM_desc_t* T, CHAM_desc_t* C, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_zunmlq_Tile_Async(cham_side_t side, cham_trans_t trans, CHAM_desc_t* A,
                                CHAM_desc_t* T, CHAM_desc_t* C, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);

/* Sets Q to the first N columns of geqrf's Q, whose order is M >= N. A is as for unmqr. Q may
 * take the place of A. */
int CHAMELEON_sorgqr(int M, int N, int K, float* A, int lda, CHAM_desc_t* T, float* Q, int ldq);
int CHAMELEON_dorgqr(int M, int N, int K, double* A, int lda, CHAM_desc_t* T, double* Q, int ldq);
int CHAMELEON_cungqr(int M, int N, int K, CHAMELEON_Complex32_t* A, int lda, CHAM_desc_t* T,
                     CHAMELEON_Complex32_t* Q, int ldq);
int CHAMELEON_zungqr(int M, int N, int K, CHAMELEON_Complex64_t* A, int lda, CHAM_desc_t* T,
                     CHAMELEON_Complex64_t* Q, int ldq);
int CHAMELEON_sorgqr_Tile(CHAM_desc_t* A, CHAM_desc_t* T, CHAM_desc_t* Q);
int CHAMELEON_dorgqr_Tile(CHAM_desc_t* A, CHAM_desc_t* T, CHAM_desc_t* Q);
int CHAMELEON_cungqr_Tile(CHAM_desc_t* A, CHAM_desc_t* T, CHAM_desc_t* Q);
int CHAMELEON_zungqr_Tile(CHAM_desc_t* A, CHAM_desc_t* T, CHAM_desc_t* Q);
int CHAMELEON_sorgqr_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* T, CHAM_desc_t* Q,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_dorgqr_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* T, CHAM_desc_t* Q,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_cungqr_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* T, CHAM_desc_t* Q,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_zungqr_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* T, CHAM_desc_t* Q,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);

/* Likewise for the first M rows of gelqf's Q, whose order is N >= M. */
int CHAMELEON_sorglq(int M, int N, int K, float* A, int lda, CHAM_desc_t* T, float* Q, int ldq);
int CHAMELEON_dorglq(int M, int N, int K, double* A, int lda, CHAM_desc_t* T, double* Q, int ldq);
int CHAMELEON_cunglq(int M, int N, int K, CHAMELEON_Complex32_t* A, int lda, CHAM_desc_t* T,
                     CHAMELEON_Complex32_t* Q, int ldq);
int CHAMELEON_zunglq(int M, int N, int K, CHAMELEON_Complex64_t* A, int lda, CHAM_desc_t* T,
                     CHAMELEON_Complex64_t* Q, int ldq);
int CHAMELEON_sorglq_Tile(CHAM_desc_t* A, CHAM_desc_t* T, CHAM_desc_t* Q);
int CHAMELEON_dorglq_Tile(CHAM_desc_t* A, CHAM_desc_t* T, CHAM_desc_t* Q);
int CHAMELEON_cunglq_Tile(CHAM_desc_t* A, CHAM_desc_t* T, CHAM_desc_t* Q);
int CHAMELEON_zunglq_Tile(CHAM_desc_t* A, CHAM_desc_t* T, CHAM_desc_t* Q);
int CHAMELEON_sorglq_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* T, CHAM_desc_t* Q,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_dorglq_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* T, CHAM_desc_t* Q,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_cunglq_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* T, CHAM_desc_t* Q,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_zunglq_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* T, CHAM_desc_t* Q,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);

/* Minimizes the norm of each column of A X - B, given geqrf's result; M >= N. X replaces the first
 * N rows of B. A positive result is the place of the first zero on R's diagonal; B is then
 * undefined. */
int CHAMELEON_sgeqrs(int M, int N, int nrhs, float* A, int lda, CHAM_desc_t* T, float* B, int ldb);
int CHAMELEON_dgeqrs(int M, int N, int nrhs, double* A, int lda, CHAM_desc_t* T, double* B,
                     int ldb);
int CHAMELEON_cgeqrs(int M, int N, int nrhs, CHAMELEON_Complex32_t* A, int lda, CHAM_desc_t* T,
                     CHAMELEON_Complex32_t* B, int ldb);
int CHAMELEON_zgeqrs(int M, int N, int nrhs, CHAMELEON_Complex64_t* A, int lda, CHAM_desc_t* T,
                     CHAMELEON_Complex64_t* B, int ldb);
int CHAMELEON_sgeqrs_Tile(CHAM_desc_t* A, CHAM_desc_t* T, CHAM_desc_t* B);
int CHAMELEON_dgeqrs_Tile(CHAM_desc_t* A, CHAM_desc_t* T, CHAM_desc_t* B);
int CHAMELEON_cgeqrs_Tile(CHAM_desc_t* A, CHAM_desc_t* T, CHAM_desc_t* B);
int CHAMELEON_zgeqrs_Tile(CHAM_desc_t* A, CHAM_desc_t* T, CHAM_desc_t* B);
int CHAMELEON_sgeqrs_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* T, CHAM_desc_t* B,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_dgeqrs_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* T, CHAM_desc_t* B,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_cgeqrs_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* T, CHAM_desc_t* B,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_zgeqrs_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* T, CHAM_desc_t* B,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);

/* The solution of A X = B with the least norm, given gelqf's result; M <= N. B is the first M of
 * the N rows that X replaces. A positive result is as for geqrs. */
int CHAMELEON_sgelqs(int M, int N, int nrhs, float* A, int lda, CHAM_desc_t* T, float* B, int ldb);
int CHAMELEON_dgelqs(int M, int N, int nrhs, double* A, int lda, CHAM_desc_t* T, double* B,
                     int ldb);
int CHAMELEON_cgelqs(int M, int N, int nrhs, CHAMELEON_Complex32_t* A, int lda, CHAM_desc_t* T,
                     CHAMELEON_Complex32_t* B, int ldb);
int CHAMELEON_zgelqs(int M, int N, int nrhs, CHAMELEON_Complex64_t* A, int lda, CHAM_desc_t* T,
                     CHAMELEON_Complex64_t* B, int ldb);
int CHAMELEON_sgelqs_Tile(CHAM_desc_t* A, CHAM_desc_t* T, CHAM_desc_t* B);
int CHAMELEON_dgelqs_Tile(CHAM_desc_t* A, CHAM_desc_t* T, CHAM_desc_t* B);
int CHAMELEON_cgelqs_Tile(CHAM_desc_t* A, CHAM_desc_t* T, CHAM_desc_t* B);
int CHAMELEON_zgelqs_Tile(CHAM_desc_t* A, CHAM_desc_t* T, CHAM_desc_t* B);
int CHAMELEON_sgelqs_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* T, CHAM_desc_t* B,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_dgelqs_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* T, CHAM_desc_t* B,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_cgelqs_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* T, CHAM_desc_t* B,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_zgelqs_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* T, CHAM_desc_t* B,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);

/* Solves op(A) X = B in one of those two senses, after geqrf if M >= N, and else gelqf. B has
 * max(M, N) rows. A positive result is as for geqrs, but B is then left alone. As in LAPACK, an A
 * of zeros gives X = 0 and the result 0. */
int CHAMELEON_sgels(cham_trans_t trans, int M, int N, int nrhs, float* A, int lda, CHAM_desc_t* T,
                    float* B, int ldb);
int CHAMELEON_dgels(cham_trans_t trans, int M, int N, int nrhs, double* A, int lda, CHAM_desc_t* T,
                    double* B, int ldb);
int CHAMELEON_cgels(cham_trans_t trans, int M, int N, int nrhs, CHAMELEON_Complex32_t* A, int lda,
                    CHAM_desc_t* T, CHAMELEON_Complex32_t* B, int ldb);
int CHAMELEON_zgels(cham_trans_t trans, int M, int N, int nrhs, CHAMELEON_Complex64_t* A, int lda,
                    CHAM_desc_t* T, CHAMELEON_Complex64_t* B, int ldb);
int CHAMELEON_sgels_Tile(cham_trans_t trans, CHAM_desc_t* A, CHAM_desc_t* T, CHAM_desc_t* B);
int CHAMELEON_dgels_Tile(cham_trans_t trans, CHAM_desc_t* A, CHAM_desc_t* T, CHAM_desc_t* B);
int CHAMELEON_cgels_Tile(cham_trans_t trans, CHAM_desc_t* A, CHAM_desc_t* T, CHAM_desc_t* B);
int CHAMELEON_zgels_Tile(cham_trans_t trans, CHAM_desc_t* A, CHAM_desc_t* T, CHAM_desc_t* B);
int CHAMELEON_sgels_Tile_Async(cham_trans_t trans, CHAM_desc_t* A, CHAM_desc_t* T, CHAM_desc_t* B,
                               RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_dgels_Tile_Async(cham_trans_t trans, CHAM_desc_t* A, CHAM_desc_t* T, CHAM_desc_t* B,
                               RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_cgels_Tile_Async(cham_trans_t trans, CHAM_desc_t* A, CHAM_desc_t* T, CHAM_desc_t* B,
                               RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_zgels_Tile_Async(cham_trans_t trans, CHAM_desc_t* A, CHAM_desc_t* T, CHAM_desc_t* B,
                               RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);

#pragma GCC visibility pop
END_C_DECLS

#endif
