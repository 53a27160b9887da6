/* General matrices: LU, with and without pivoting. <chameleon/routines.h> has the conventions.
 *
 * An array `ipiv` is LAPACK's, counted from 1; like the matrices, it is rank 0's. A positive result
 * is the place of the first zero on U's diagonal. As for gemm, a NULL `ws` makes a call block. */
#ifndef CHAMELEON_LU_H
#define CHAMELEON_LU_H

#include <chameleon/struct.h>

BEGIN_C_DECLS
#pragma GCC visibility push(default)

/* The pivots of the routines that take descriptors. They suit any precision, tiling and grid. */
typedef struct chameleon_piv_s CHAM_ipiv_t;

/* Makes room for the min(m, n) pivots of A, or for `count` of them. `data` may be NULL; it is only
 * remembered, for CHAMELEON_Ipiv_Init. */
int CHAMELEON_Ipiv_Create(CHAM_ipiv_t** ipiv, const CHAM_desc_t* A, void* data);
int CHAMELEON_Ipiv_Create_Sized(CHAM_ipiv_t** ipiv, int count, void* data);
/* Sets the pivots to those in rank 0's `data`, an array of int; if that is NULL, no row moves. */
int CHAMELEON_Ipiv_Init(CHAM_ipiv_t* ipiv);
/* Waits for all tasks, and stores the pivots in `array` on rank `root`. */
int CHAMELEON_Ipiv_Gather(CHAM_ipiv_t* ipiv, int* array, int root);
/* Only checks its arguments: pivots need no flush. */
int CHAMELEON_Ipiv_Flush(const CHAM_ipiv_t* ipiv, const RUNTIME_sequence_t* sequence);
/* Sets *ipiv to NULL. Calls that use the pivots may still be running. */
int CHAMELEON_Ipiv_Destroy(CHAM_ipiv_t** ipiv);

/* Factors A = P L U, with partial pivoting. The factors are complete even if A is singular. */
int CHAMELEON_sgetrf(int M, int N, float* A, int lda, int* ipiv);
int CHAMELEON_dgetrf(int M, int N, double* A, int lda, int* ipiv);
int CHAMELEON_cgetrf(int M, int N, CHAMELEON_Complex32_t* A, int lda, int* ipiv);
int CHAMELEON_zgetrf(int M, int N, CHAMELEON_Complex64_t* A, int lda, int* ipiv);
int CHAMELEON_sgetrf_Tile(CHAM_desc_t* A, CHAM_ipiv_t* ipiv);
int CHAMELEON_dgetrf_Tile(CHAM_desc_t* A, CHAM_ipiv_t* ipiv);
int CHAMELEON_cgetrf_Tile(CHAM_desc_t* A, CHAM_ipiv_t* ipiv);
int CHAMELEON_zgetrf_Tile(CHAM_desc_t* A, CHAM_ipiv_t* ipiv);
int CHAMELEON_sgetrf_Tile_Async(CHAM_desc_t* A, CHAM_ipiv_t* ipiv, void* ws,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_dgetrf_Tile_Async(CHAM_desc_t* A, CHAM_ipiv_t* ipiv, void* ws,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_cgetrf_Tile_Async(CHAM_desc_t* A, CHAM_ipiv_t* ipiv, void* ws,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_zgetrf_Tile_Async(CHAM_desc_t* A, CHAM_ipiv_t* ipiv, void* ws,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
/* `ws` is as for gemm. */
void* CHAMELEON_sgetrf_WS_Alloc(const CHAM_desc_t* A);
void* CHAMELEON_dgetrf_WS_Alloc(const CHAM_desc_t* A);
void* CHAMELEON_cgetrf_WS_Alloc(const CHAM_desc_t* A);
void* CHAMELEON_zgetrf_WS_Alloc(const CHAM_desc_t* A);
void CHAMELEON_sgetrf_WS_Free(void* ws);
void CHAMELEON_dgetrf_WS_Free(void* ws);
void CHAMELEON_cgetrf_WS_Free(void* ws);
void CHAMELEON_zgetrf_WS_Free(void* ws);

/* Solves op(A) X = B, given getrf's factors. X replaces B. */
int CHAMELEON_sgetrs(cham_trans_t trans, int N, int nrhs, float* A, int lda, int* ipiv, float* B,
                     int ldb);
int CHAMELEON_dgetrs(cham_trans_t trans, int N, int nrhs, double* A, int lda, int* ipiv, double* B,
                     int ldb);
int CHAMELEON_cgetrs(cham_trans_t trans, int N, int nrhs, CHAMELEON_Complex32_t* A, int lda,
                     int* ipiv, CHAMELEON_Complex32_t* B, int ldb);
int CHAMELEON_zgetrs(cham_trans_t trans, int N, int nrhs, CHAMELEON_Complex64_t* A, int lda,
                     int* ipiv, CHAMELEON_Complex64_t* B, int ldb);
int CHAMELEON_sgetrs_Tile(cham_trans_t trans, CHAM_desc_t* A, CHAM_ipiv_t* ipiv, CHAM_desc_t* B);
int CHAMELEON_dgetrs_Tile(cham_trans_t trans, CHAM_desc_t* A, CHAM_ipiv_t* ipiv, CHAM_desc_t* B);
int CHAMELEON_cgetrs_Tile(cham_trans_t trans, CHAM_desc_t* A, CHAM_ipiv_t* ipiv, CHAM_desc_t* B);
int CHAMELEON_zgetrs_Tile(cham_trans_t trans, CHAM_desc_t* A, CHAM_ipiv_t* ipiv, CHAM_desc_t* B);
int CHAMELEON_sgetrs_Tile_Async(cham_trans_t trans, CHAM_desc_t* A, CHAM_ipiv_t* ipiv,
                                CHAM_desc_t* B, void* ws, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_dgetrs_Tile_Async(cham_trans_t trans, CHAM_desc_t* A, CHAM_ipiv_t* ipiv,
                                CHAM_desc_t* B, void* ws, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_cgetrs_Tile_Async(cham_trans_t trans, CHAM_desc_t* A, CHAM_ipiv_t* ipiv,
                                CHAM_desc_t* B, void* ws, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_zgetrs_Tile_Async(cham_trans_t trans, CHAM_desc_t* A, CHAM_ipiv_t* ipiv,
                                CHAM_desc_t* B, void* ws, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);

/* getrf, then getrs. If A is singular, the blocking forms leave B alone. */
int CHAMELEON_sgesv(int N, int nrhs, float* A, int lda, int* ipiv, float* B, int ldb);
int CHAMELEON_dgesv(int N, int nrhs, double* A, int lda, int* ipiv, double* B, int ldb);
int CHAMELEON_cgesv(int N, int nrhs, CHAMELEON_Complex32_t* A, int lda, int* ipiv,
                    CHAMELEON_Complex32_t* B, int ldb);
int CHAMELEON_zgesv(int N, int nrhs, CHAMELEON_Complex64_t* A, int lda, int* ipiv,
                    CHAMELEON_Complex64_t* B, int ldb);
int CHAMELEON_sgesv_Tile(CHAM_desc_t* A, CHAM_ipiv_t* ipiv, CHAM_desc_t* B);
int CHAMELEON_dgesv_Tile(CHAM_desc_t* A, CHAM_ipiv_t* ipiv, CHAM_desc_t* B);
int CHAMELEON_cgesv_Tile(CHAM_desc_t* A, CHAM_ipiv_t* ipiv, CHAM_desc_t* B);
int CHAMELEON_zgesv_Tile(CHAM_desc_t* A, CHAM_ipiv_t* ipiv, CHAM_desc_t* B);
int CHAMELEON_sgesv_Tile_Async(CHAM_desc_t* A, CHAM_ipiv_t* ipiv, CHAM_desc_t* B, void* ws,
                               RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_dgesv_Tile_Async(CHAM_desc_t* A, CHAM_ipiv_t* ipiv, CHAM_desc_t* B, void* ws,
                               RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_cgesv_Tile_Async(CHAM_desc_t* A, CHAM_ipiv_t* ipiv, CHAM_desc_t* B, void* ws,
                               RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_zgesv_Tile_Async(CHAM_desc_t* A, CHAM_ipiv_t* ipiv, CHAM_desc_t* B, void* ws,
                               RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);

/* Interchanges row k of A (ChamLeft), or column k (ChamRight), with number ipiv[k - 1], for k from
 * K1 up to K2 (ChamDirForward) or from K2 down to K1. Nothing happens if K2 < K1. */
int CHAMELEON_slaswp(cham_side_t side, cham_dir_t dir, int M, int N, float* A, int lda, int K1,
                     int K2, int* ipiv);
int CHAMELEON_dlaswp(cham_side_t side, cham_dir_t dir, int M, int N, double* A, int lda, int K1,
                     int K2, int* ipiv);
int CHAMELEON_claswp(cham_side_t side, cham_dir_t dir, int M, int N, CHAMELEON_Complex32_t* A,
                     int lda, int K1, int K2, int* ipiv);
int CHAMELEON_zlaswp(cham_side_t side, cham_dir_t dir, int M, int N, CHAMELEON_Complex64_t* A,
                     int lda, int K1, int K2, int* ipiv);
int CHAMELEON_slaswp_Tile(cham_side_t side, cham_dir_t dir, CHAM_desc_t* A, int K1, int K2,
                          CHAM_ipiv_t* ipiv);
int CHAMELEON_dlaswp_Tile(cham_side_t side, cham_dir_t dir, CHAM_desc_t* A, int K1, int K2,
                          CHAM_ipiv_t* ipiv);
int CHAMELEON_claswp_Tile(cham_side_t side, cham_dir_t dir, CHAM_desc_t* A, int K1, int K2,
                          CHAM_ipiv_t* ipiv);
int CHAMELEON_zlaswp_Tile(cham_side_t side, cham_dir_t dir, CHAM_desc_t* A, int K1, int K2,
                          CHAM_ipiv_t* ipiv);
int CHAMELEON_slaswp_Tile_Async(cham_side_t side, cham_dir_t dir, CHAM_desc_t* A, int K1, int K2,
                                CHAM_ipiv_t* ipiv, void* ws, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_dlaswp_Tile_Async(cham_side_t side, cham_dir_t dir, CHAM_desc_t* A, int K1, int K2,
                                CHAM_ipiv_t* ipiv, void* ws, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_claswp_Tile_Async(cham_side_t side, cham_dir_t dir, CHAM_desc_t* A, int K1, int K2,
                                CHAM_ipiv_t* ipiv, void* ws, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_zlaswp_Tile_Async(cham_side_t side, cham_dir_t dir, CHAM_desc_t* A, int K1, int K2,
                                CHAM_ipiv_t* ipiv, void* ws, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
/* `ws` is as for gemm. */
void* CHAMELEON_slaswp_WS_Alloc(cham_side_t side, const CHAM_desc_t* A);
void* CHAMELEON_dlaswp_WS_Alloc(cham_side_t side, const CHAM_desc_t* A);
void* CHAMELEON_claswp_WS_Alloc(cham_side_t side, const CHAM_desc_t* A);
void* CHAMELEON_zlaswp_WS_Alloc(cham_side_t side, const CHAM_desc_t* A);
void CHAMELEON_slaswp_WS_Free(void* ws);
void CHAMELEON_dlaswp_WS_Free(void* ws);
void CHAMELEON_claswp_WS_Free(void* ws);
void CHAMELEON_zlaswp_WS_Free(void* ws);

/* Replaces getrf's factors by the inverse. After a positive result, the blocking forms leave A
 * alone. */
int CHAMELEON_sgetri(int N, float* A, int lda, int* ipiv);
int CHAMELEON_dgetri(int N, double* A, int lda, int* ipiv);
int CHAMELEON_cgetri(int N, CHAMELEON_Complex32_t* A, int lda, int* ipiv);
int CHAMELEON_zgetri(int N, CHAMELEON_Complex64_t* A, int lda, int* ipiv);
int CHAMELEON_sgetri_Tile(CHAM_desc_t* A, CHAM_ipiv_t* ipiv);
int CHAMELEON_dgetri_Tile(CHAM_desc_t* A, CHAM_ipiv_t* ipiv);
int CHAMELEON_cgetri_Tile(CHAM_desc_t* A, CHAM_ipiv_t* ipiv);
int CHAMELEON_zgetri_Tile(CHAM_desc_t* A, CHAM_ipiv_t* ipiv);
int CHAMELEON_sgetri_Tile_Async(CHAM_desc_t* A, CHAM_ipiv_t* ipiv, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_dgetri_Tile_Async(CHAM_desc_t* A, CHAM_ipiv_t* ipiv, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_cgetri_Tile_Async(CHAM_desc_t* A, CHAM_ipiv_t* ipiv, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);
int CHAMELEON_zgetri_Tile_Async(CHAM_desc_t* A, CHAM_ipiv_t* ipiv, RUNTIME_sequence_t* sequence,
                                RUNTIME_request_t* request);

/* Estimates the reciprocal of A's condition number in ChamOneNorm or ChamInfNorm, given its LU
 * factors, and its norm from before. Blocks at all levels; every rank gets *rcond. */
int CHAMELEON_sgecon(cham_normtype_t norm, int N, float* A, int lda, float anorm, float* rcond);
int CHAMELEON_dgecon(cham_normtype_t norm, int N, double* A, int lda, double anorm, double* rcond);
int CHAMELEON_cgecon(cham_normtype_t norm, int N, CHAMELEON_Complex32_t* A, int lda, float anorm,
                     float* rcond);
int CHAMELEON_zgecon(cham_normtype_t norm, int N, CHAMELEON_Complex64_t* A, int lda, double anorm,
                     double* rcond);
int CHAMELEON_sgecon_Tile(cham_normtype_t norm, CHAM_desc_t* A, float anorm, float* rcond);
int CHAMELEON_dgecon_Tile(cham_normtype_t norm, CHAM_desc_t* A, double anorm, double* rcond);
int CHAMELEON_cgecon_Tile(cham_normtype_t norm, CHAM_desc_t* A, float anorm, float* rcond);
int CHAMELEON_zgecon_Tile(cham_normtype_t norm, CHAM_desc_t* A, double anorm, double* rcond);
int CHAMELEON_sgecon_Tile_Async(cham_normtype_t norm, CHAM_desc_t* A, float anorm, float* rcond,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_dgecon_Tile_Async(cham_normtype_t norm, CHAM_desc_t* A, double anorm, double* rcond,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_cgecon_Tile_Async(cham_normtype_t norm, CHAM_desc_t* A, float anorm, float* rcond,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_zgecon_Tile_Async(cham_normtype_t norm, CHAM_desc_t* A, double anorm, double* rcond,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);

/* Factors A = L U without pivoting. After a positive result, A is undefined. */
int CHAMELEON_sgetrf_nopiv(int M, int N, float* A, int lda);
int CHAMELEON_dgetrf_nopiv(int M, int N, double* A, int lda);
int CHAMELEON_cgetrf_nopiv(int M, int N, CHAMELEON_Complex32_t* A, int lda);
int CHAMELEON_zgetrf_nopiv(int M, int N, CHAMELEON_Complex64_t* A, int lda);
int CHAMELEON_sgetrf_nopiv_Tile(CHAM_desc_t* A);
int CHAMELEON_dgetrf_nopiv_Tile(CHAM_desc_t* A);
int CHAMELEON_cgetrf_nopiv_Tile(CHAM_desc_t* A);
int CHAMELEON_zgetrf_nopiv_Tile(CHAM_desc_t* A);
int CHAMELEON_sgetrf_nopiv_Tile_Async(CHAM_desc_t* A, void* ws, RUNTIME_sequence_t* sequence,
                                      RUNTIME_request_t* request);
int CHAMELEON_dgetrf_nopiv_Tile_Async(CHAM_desc_t* A, void* ws, RUNTIME_sequence_t* sequence,
                                      RUNTIME_request_t* request);
int CHAMELEON_cgetrf_nopiv_Tile_Async(CHAM_desc_t* A, void* ws, RUNTIME_sequence_t* sequence,
                                      RUNTIME_request_t* request);
int CHAMELEON_zgetrf_nopiv_Tile_Async(CHAM_desc_t* A, void* ws, RUNTIME_sequence_t* sequence,
                                      RUNTIME_request_t* request);
/* `ws` is as for gemm. */
void* CHAMELEON_sgetrf_nopiv_WS_Alloc(const CHAM_desc_t* A);
void* CHAMELEON_dgetrf_nopiv_WS_Alloc(const CHAM_desc_t* A);
void* CHAMELEON_cgetrf_nopiv_WS_Alloc(const CHAM_desc_t* A);
void* CHAMELEON_zgetrf_nopiv_WS_Alloc(const CHAM_desc_t* A);
void CHAMELEON_sgetrf_nopiv_WS_Free(void* ws);
void CHAMELEON_dgetrf_nopiv_WS_Free(void* ws);
void CHAMELEON_cgetrf_nopiv_WS_Free(void* ws);
void CHAMELEON_zgetrf_nopiv_WS_Free(void* ws);

/* Solves op(A) X = B, given getrf_nopiv's factors; with descriptors, A X = B. X replaces B. */
int CHAMELEON_sgetrs_nopiv(cham_trans_t trans, int N, int nrhs, float* A, int lda, float* B,
                           int ldb);
int CHAMELEON_dgetrs_nopiv(cham_trans_t trans, int N, int nrhs, double* A, int lda, double* B,
                           int ldb);
int CHAMELEON_cgetrs_nopiv(cham_trans_t trans, int N, int nrhs, CHAMELEON_Complex32_t* A, int lda,
                           CHAMELEON_Complex32_t* B, int ldb);
int CHAMELEON_zgetrs_nopiv(cham_trans_t trans, int N, int nrhs, CHAMELEON_Complex64_t* A, int lda,
                           CHAMELEON_Complex64_t* B, int ldb);
int CHAMELEON_sgetrs_nopiv_Tile(CHAM_desc_t* A, CHAM_desc_t* B);
int CHAMELEON_dgetrs_nopiv_Tile(CHAM_desc_t* A, CHAM_desc_t* B);
int CHAMELEON_cgetrs_nopiv_Tile(CHAM_desc_t* A, CHAM_desc_t* B);
int CHAMELEON_zgetrs_nopiv_Tile(CHAM_desc_t* A, CHAM_desc_t* B);
int CHAMELEON_sgetrs_nopiv_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* B, RUNTIME_sequence_t* sequence,
                                      RUNTIME_request_t* request);
int CHAMELEON_dgetrs_nopiv_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* B, RUNTIME_sequence_t* sequence,
                                      RUNTIME_request_t* request);
int CHAMELEON_cgetrs_nopiv_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* B, RUNTIME_sequence_t* sequence,
                                      RUNTIME_request_t* request);
int CHAMELEON_zgetrs_nopiv_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* B, RUNTIME_sequence_t* sequence,
                                      RUNTIME_request_t* request);

/* getrf_nopiv, then getrs_nopiv. After a positive result, the blocking forms leave B alone. */
int CHAMELEON_sgesv_nopiv(int N, int nrhs, float* A, int lda, float* B, int ldb);
int CHAMELEON_dgesv_nopiv(int N, int nrhs, double* A, int lda, double* B, int ldb);
int CHAMELEON_cgesv_nopiv(int N, int nrhs, CHAMELEON_Complex32_t* A, int lda,
                          CHAMELEON_Complex32_t* B, int ldb);
int CHAMELEON_zgesv_nopiv(int N, int nrhs, CHAMELEON_Complex64_t* A, int lda,
                          CHAMELEON_Complex64_t* B, int ldb);
int CHAMELEON_sgesv_nopiv_Tile(CHAM_desc_t* A, CHAM_desc_t* B);
int CHAMELEON_dgesv_nopiv_Tile(CHAM_desc_t* A, CHAM_desc_t* B);
int CHAMELEON_cgesv_nopiv_Tile(CHAM_desc_t* A, CHAM_desc_t* B);
int CHAMELEON_zgesv_nopiv_Tile(CHAM_desc_t* A, CHAM_desc_t* B);
int CHAMELEON_sgesv_nopiv_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* B, void* ws,
                                     RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_dgesv_nopiv_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* B, void* ws,
                                     RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_cgesv_nopiv_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* B, void* ws,
                                     RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_zgesv_nopiv_Tile_Async(CHAM_desc_t* A, CHAM_desc_t* B, void* ws,
                                     RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);

#pragma GCC visibility pop
END_C_DECLS

/* Chameleon's versions differ in the arguments of these, and each form is accepted:
 *
 *   CHAMELEON_Ipiv_Create(ipiv, A, count, data)
 *   CHAMELEON_Ipiv_Create(ipiv, side, mb, count, p, np, data)
 *   getrf_nopiv_Tile_Async and gesv_nopiv_Tile_Async without `ws`, which do not block */
/* clang-format off */
#define ANOLE_EIGHTH(a, b, c, d, e, f, g, h, ...) h
#define ANOLE_IPIV_4(ipiv, A, count, data) ((void)(A), CHAMELEON_Ipiv_Create_Sized(ipiv, count, data))
#define ANOLE_IPIV_7(ipiv, side, mb, count, p, np, data) \
  ((void)(side), (void)(mb), (void)(p), (void)(np), CHAMELEON_Ipiv_Create_Sized(ipiv, count, data))
#define CHAMELEON_Ipiv_Create(...) \
  ANOLE_EIGHTH(__VA_ARGS__, ANOLE_IPIV_7, ~, ~, ANOLE_IPIV_4, (CHAMELEON_Ipiv_Create), ~, ~, ~)(__VA_ARGS__)

#define ANOLE_ANY_WS ((void*)1)
#define ANOLE_AS_GIVEN(f, ...) (f)(__VA_ARGS__)
#define ANOLE_WS_SECOND(f, A, sequence, request) (f)(A, ANOLE_ANY_WS, sequence, request)
#define ANOLE_WS_THIRD(f, A, B, sequence, request) (f)(A, B, ANOLE_ANY_WS, sequence, request)
#define ANOLE_GETRF_NOPIV(...) \
  ANOLE_EIGHTH(__VA_ARGS__, ~, ~, ANOLE_AS_GIVEN, ANOLE_WS_SECOND, ~, ~, ~, ~)(__VA_ARGS__)
#define ANOLE_GESV_NOPIV(...) \
  ANOLE_EIGHTH(__VA_ARGS__, ~, ANOLE_AS_GIVEN, ANOLE_WS_THIRD, ~, ~, ~, ~, ~)(__VA_ARGS__)
#define CHAMELEON_sgetrf_nopiv_Tile_Async(...) ANOLE_GETRF_NOPIV(CHAMELEON_sgetrf_nopiv_Tile_Async, __VA_ARGS__)
#define CHAMELEON_dgetrf_nopiv_Tile_Async(...) ANOLE_GETRF_NOPIV(CHAMELEON_dgetrf_nopiv_Tile_Async, __VA_ARGS__)
#define CHAMELEON_cgetrf_nopiv_Tile_Async(...) ANOLE_GETRF_NOPIV(CHAMELEON_cgetrf_nopiv_Tile_Async, __VA_ARGS__)
#define CHAMELEON_zgetrf_nopiv_Tile_Async(...) ANOLE_GETRF_NOPIV(CHAMELEON_zgetrf_nopiv_Tile_Async, __VA_ARGS__)
#define CHAMELEON_sgesv_nopiv_Tile_Async(...) ANOLE_GESV_NOPIV(CHAMELEON_sgesv_nopiv_Tile_Async, __VA_ARGS__)
#define CHAMELEON_dgesv_nopiv_Tile_Async(...) ANOLE_GESV_NOPIV(CHAMELEON_dgesv_nopiv_Tile_Async, __VA_ARGS__)
#define CHAMELEON_cgesv_nopiv_Tile_Async(...) ANOLE_GESV_NOPIV(CHAMELEON_cgesv_nopiv_Tile_Async, __VA_ARGS__)
#define CHAMELEON_zgesv_nopiv_Tile_Async(...) ANOLE_GESV_NOPIV(CHAMELEON_zgesv_nopiv_Tile_Async, __VA_ARGS__)
/* clang-format on */

#endif
