/* Symmetric and Hermitian matrices that need not be definite, by Aasen's method with pivoting.
 * <chameleon/routines.h> has the conventions. */
#ifndef CHAMELEON_INDEFINITE_H
#define CHAMELEON_INDEFINITE_H

#include <chameleon/struct.h>

BEGIN_C_DECLS
#pragma GCC visibility push(default)

/* The descriptor T, which keeps the factors. CHAMELEON_Dealloc_Workspace frees it. */
int CHAMELEON_Alloc_Workspace_ssytrf_aa(int M, int N, CHAM_desc_t** T, int p, int q);
int CHAMELEON_Alloc_Workspace_dsytrf_aa(int M, int N, CHAM_desc_t** T, int p, int q);
int CHAMELEON_Alloc_Workspace_chetrf_aa(int M, int N, CHAM_desc_t** T, int p, int q);
int CHAMELEON_Alloc_Workspace_zhetrf_aa(int M, int N, CHAM_desc_t** T, int p, int q);

/* Factors the symmetric or the Hermitian A into T, and leaves A as it is. A positive result says
 * that A is singular. Inf and NaN are refused. */
int CHAMELEON_ssytrf_aa(cham_uplo_t uplo, int N, float* A, int lda, CHAM_desc_t* T);
int CHAMELEON_dsytrf_aa(cham_uplo_t uplo, int N, double* A, int lda, CHAM_desc_t* T);
int CHAMELEON_csytrf_aa(cham_uplo_t uplo, int N, CHAMELEON_Complex32_t* A, int lda, CHAM_desc_t* T);
int CHAMELEON_zsytrf_aa(cham_uplo_t uplo, int N, CHAMELEON_Complex64_t* A, int lda, CHAM_desc_t* T);
int CHAMELEON_ssytrf_aa_Tile(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* T);
int CHAMELEON_dsytrf_aa_Tile(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* T);
int CHAMELEON_csytrf_aa_Tile(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* T);
int CHAMELEON_zsytrf_aa_Tile(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* T);
int CHAMELEON_chetrf_aa(cham_uplo_t uplo, int N, CHAMELEON_Complex32_t* A, int lda, CHAM_desc_t* T);
int CHAMELEON_zhetrf_aa(cham_uplo_t uplo, int N, CHAMELEON_Complex64_t* A, int lda, CHAM_desc_t* T);
int CHAMELEON_chetrf_aa_Tile(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* T);
int CHAMELEON_zhetrf_aa_Tile(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* T);

/* Solves A X = B, with one step of refinement. X replaces B. Either name serves either kind of
 * factors. */
int CHAMELEON_ssytrs_aa(int N, int nrhs, CHAM_desc_t* T, float* B, int ldb);
int CHAMELEON_dsytrs_aa(int N, int nrhs, CHAM_desc_t* T, double* B, int ldb);
int CHAMELEON_csytrs_aa(int N, int nrhs, CHAM_desc_t* T, CHAMELEON_Complex32_t* B, int ldb);
int CHAMELEON_zsytrs_aa(int N, int nrhs, CHAM_desc_t* T, CHAMELEON_Complex64_t* B, int ldb);
int CHAMELEON_ssytrs_aa_Tile(CHAM_desc_t* T, CHAM_desc_t* B);
int CHAMELEON_dsytrs_aa_Tile(CHAM_desc_t* T, CHAM_desc_t* B);
int CHAMELEON_csytrs_aa_Tile(CHAM_desc_t* T, CHAM_desc_t* B);
int CHAMELEON_zsytrs_aa_Tile(CHAM_desc_t* T, CHAM_desc_t* B);
int CHAMELEON_chetrs_aa(int N, int nrhs, CHAM_desc_t* T, CHAMELEON_Complex32_t* B, int ldb);
int CHAMELEON_zhetrs_aa(int N, int nrhs, CHAM_desc_t* T, CHAMELEON_Complex64_t* B, int ldb);
int CHAMELEON_chetrs_aa_Tile(CHAM_desc_t* T, CHAM_desc_t* B);
int CHAMELEON_zhetrs_aa_Tile(CHAM_desc_t* T, CHAM_desc_t* B);

/* Gives every rank the numbers of eigenvalues with each sign, for a real or Hermitian A. One that
 * is within the rounding errors of zero may count as any. */
int CHAMELEON_Inertia(const CHAM_desc_t* T, int* negative, int* zero, int* positive);

#pragma GCC visibility pop
END_C_DECLS

#endif
