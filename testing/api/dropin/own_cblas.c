/* Routines under CBLAS's names that only their own program may call. */
#include <stdlib.h>

void cblas_idamax(void) { abort(); }
void cblas_daxpy(void) { abort(); }
void cblas_dgemv(void) { abort(); }
void cblas_dger(void) { abort(); }
void cblas_dgemm(void) { abort(); }
void cblas_dtrsm(void) { abort(); }
