/* The LAPACKE that Anole uses. Linking with Anole links it too. */
#include <chameleon/types.h>

#ifdef __cplusplus
extern "C++" {
#endif
#ifdef ANOLE_USE_MKL
#ifndef lapack_complex_float /* MKL's would be structs */
#define lapack_complex_float CHAMELEON_Complex32_t
#define lapack_complex_double CHAMELEON_Complex64_t
#endif
#include <mkl_lapacke.h>
#else
#include <lapacke.h>
#endif
#ifdef __cplusplus
}
#endif
