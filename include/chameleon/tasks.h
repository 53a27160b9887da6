/* Single tasks, for a tile algorithm of the program's own. Each is the asynchronous routine on the
 * leading parts of some tiles, so all ranks submit it. A tile is a descriptor, a row and a column.
 * Errors go to the sequence and the request in `options`. Its priority is ignored, and so is `nb`.
 */
#ifndef CHAMELEON_TASKS_H
#define CHAMELEON_TASKS_H

#include <chameleon/map.h>
#include <chameleon/runtime.h>

BEGIN_C_DECLS
#pragma GCC visibility push(default)

/* A failure adds `offset` to its info. */
void INSERT_TASK_spotrf(const RUNTIME_option_t* options, cham_uplo_t uplo, int n, int nb,
                        const CHAM_desc_t* A, int Am, int An, int offset);
void INSERT_TASK_dpotrf(const RUNTIME_option_t* options, cham_uplo_t uplo, int n, int nb,
                        const CHAM_desc_t* A, int Am, int An, int offset);
void INSERT_TASK_cpotrf(const RUNTIME_option_t* options, cham_uplo_t uplo, int n, int nb,
                        const CHAM_desc_t* A, int Am, int An, int offset);
void INSERT_TASK_zpotrf(const RUNTIME_option_t* options, cham_uplo_t uplo, int n, int nb,
                        const CHAM_desc_t* A, int Am, int An, int offset);

void INSERT_TASK_strsm(const RUNTIME_option_t* options, cham_side_t side, cham_uplo_t uplo,
                       cham_trans_t trans, cham_diag_t diag, int m, int n, int nb, float alpha,
                       const CHAM_desc_t* A, int Am, int An, const CHAM_desc_t* B, int Bm, int Bn);
void INSERT_TASK_dtrsm(const RUNTIME_option_t* options, cham_side_t side, cham_uplo_t uplo,
                       cham_trans_t trans, cham_diag_t diag, int m, int n, int nb, double alpha,
                       const CHAM_desc_t* A, int Am, int An, const CHAM_desc_t* B, int Bm, int Bn);
void INSERT_TASK_ctrsm(const RUNTIME_option_t* options, cham_side_t side, cham_uplo_t uplo,
                       cham_trans_t trans, cham_diag_t diag, int m, int n, int nb,
                       CHAMELEON_Complex32_t alpha, const CHAM_desc_t* A, int Am, int An,
                       const CHAM_desc_t* B, int Bm, int Bn);
void INSERT_TASK_ztrsm(const RUNTIME_option_t* options, cham_side_t side, cham_uplo_t uplo,
                       cham_trans_t trans, cham_diag_t diag, int m, int n, int nb,
                       CHAMELEON_Complex64_t alpha, const CHAM_desc_t* A, int Am, int An,
                       const CHAM_desc_t* B, int Bm, int Bn);

void INSERT_TASK_ssyrk(const RUNTIME_option_t* options, cham_uplo_t uplo, cham_trans_t trans, int n,
                       int k, int nb, float alpha, const CHAM_desc_t* A, int Am, int An, float beta,
                       const CHAM_desc_t* C, int Cm, int Cn);
void INSERT_TASK_dsyrk(const RUNTIME_option_t* options, cham_uplo_t uplo, cham_trans_t trans, int n,
                       int k, int nb, double alpha, const CHAM_desc_t* A, int Am, int An,
                       double beta, const CHAM_desc_t* C, int Cm, int Cn);
void INSERT_TASK_csyrk(const RUNTIME_option_t* options, cham_uplo_t uplo, cham_trans_t trans, int n,
                       int k, int nb, CHAMELEON_Complex32_t alpha, const CHAM_desc_t* A, int Am,
                       int An, CHAMELEON_Complex32_t beta, const CHAM_desc_t* C, int Cm, int Cn);
void INSERT_TASK_zsyrk(const RUNTIME_option_t* options, cham_uplo_t uplo, cham_trans_t trans, int n,
                       int k, int nb, CHAMELEON_Complex64_t alpha, const CHAM_desc_t* A, int Am,
                       int An, CHAMELEON_Complex64_t beta, const CHAM_desc_t* C, int Cm, int Cn);
void INSERT_TASK_cherk(const RUNTIME_option_t* options, cham_uplo_t uplo, cham_trans_t trans, int n,
                       int k, int nb, float alpha, const CHAM_desc_t* A, int Am, int An, float beta,
                       const CHAM_desc_t* C, int Cm, int Cn);
void INSERT_TASK_zherk(const RUNTIME_option_t* options, cham_uplo_t uplo, cham_trans_t trans, int n,
                       int k, int nb, double alpha, const CHAM_desc_t* A, int Am, int An,
                       double beta, const CHAM_desc_t* C, int Cm, int Cn);

void INSERT_TASK_sgemm(const RUNTIME_option_t* options, cham_trans_t transA, cham_trans_t transB,
                       int m, int n, int k, int nb, float alpha, const CHAM_desc_t* A, int Am,
                       int An, const CHAM_desc_t* B, int Bm, int Bn, float beta,
                       const CHAM_desc_t* C, int Cm, int Cn);
void INSERT_TASK_dgemm(const RUNTIME_option_t* options, cham_trans_t transA, cham_trans_t transB,
                       int m, int n, int k, int nb, double alpha, const CHAM_desc_t* A, int Am,
                       int An, const CHAM_desc_t* B, int Bm, int Bn, double beta,
                       const CHAM_desc_t* C, int Cm, int Cn);
void INSERT_TASK_cgemm(const RUNTIME_option_t* options, cham_trans_t transA, cham_trans_t transB,
                       int m, int n, int k, int nb, CHAMELEON_Complex32_t alpha,
                       const CHAM_desc_t* A, int Am, int An, const CHAM_desc_t* B, int Bm, int Bn,
                       CHAMELEON_Complex32_t beta, const CHAM_desc_t* C, int Cm, int Cn);
void INSERT_TASK_zgemm(const RUNTIME_option_t* options, cham_trans_t transA, cham_trans_t transB,
                       int m, int n, int k, int nb, CHAMELEON_Complex64_t alpha,
                       const CHAM_desc_t* A, int Am, int An, const CHAM_desc_t* B, int Bm, int Bn,
                       CHAMELEON_Complex64_t beta, const CHAM_desc_t* C, int Cm, int Cn);

#pragma GCC visibility pop
END_C_DECLS

#endif
