/* Descriptors, under the names that Chameleon keeps private. */
#ifndef CHAMELEON_CONTROL_DESCRIPTOR_H
#define CHAMELEON_CONTROL_DESCRIPTOR_H

#include <control/context.h>
#include <stdlib.h>

/* The leading dimension of the tiles in a row. */
#define BLKLDD(A, row) ((A)->get_blkldd(A, row))

static inline CHAM_desc_t* chameleon_desc_submatrix(CHAM_desc_t* A, int i, int j, int m, int n) {
  return CHAMELEON_Desc_SubMatrix(A, i, j, m, n);
}
static inline int chameleon_desc_islocal(const CHAM_desc_t* A, int row, int col) {
  return A->get_rankof(A, row, col) == A->myrank;
}
/* CHAMELEON_SUCCESS for a descriptor that routines can take. */
static inline int chameleon_desc_check(const CHAM_desc_t* A) {
  CHAM_desc_t* const view = CHAMELEON_Desc_SubMatrix((CHAM_desc_t*)A, 0, 0, 0, 0);
  const int status = view == NULL ? CHAMELEON_ERR_ILLEGAL_VALUE : CHAMELEON_SUCCESS;
  free(view);
  return status;
}

/* In Chameleon, these let a rank skip a task that does not concern it. StarPU does so anyway. */
#define CHAMELEON_BEGIN_ACCESS_DECLARATION
#define CHAMELEON_ACCESS_R(A, row, col)
#define CHAMELEON_ACCESS_W(A, row, col)
#define CHAMELEON_ACCESS_RW(A, row, col)
#define CHAMELEON_END_ACCESS_DECLARATION

#endif
