/* Scalar types, and small helpers. */
#ifndef CHAMELEON_TYPES_H
#define CHAMELEON_TYPES_H

#include <chameleon/config.h>
#include <chameleon/constants.h>

/* The program may have included us inside extern "C". */
#ifdef __cplusplus
extern "C++" {
#endif
#include <anole/mpi.h>
#include <inttypes.h>
#include <math.h>
#include <stddef.h>
#include <stdio.h>

#if defined(__cplusplus) && defined(CHAMELEON_COMPLEX_CPP)
#include <complex>
#define CHAMELEON_Complex32_t std::complex<float>
#define CHAMELEON_Complex64_t std::complex<double>
#ifndef LAPACK_COMPLEX_CPP
#define LAPACK_COMPLEX_CPP
#endif
#ifndef lapack_complex_float
#define lapack_complex_float std::complex<float>
#define lapack_complex_double std::complex<double>
#endif
#else
#include <complex.h>
__extension__ typedef float _Complex anole_complex32_t;
__extension__ typedef double _Complex anole_complex64_t;
#define CHAMELEON_Complex32_t anole_complex32_t
#define CHAMELEON_Complex64_t anole_complex64_t
#endif
#ifdef __cplusplus
}
#endif

typedef short CHAMELEON_Real16_t;
typedef int8_t cham_bool_t;
typedef double cham_fixdbl_t;

#if !defined(CHAMELEON_USE_MPI) && !defined(MPI_COMM_WORLD)
typedef uintptr_t MPI_Comm;
#define MPI_COMM_WORLD 0
#endif

/* The larger and the smaller of two. */
static inline int chameleon_max(int a, int b) { return a > b ? a : b; }
static inline int chameleon_min(int a, int b) { return a < b ? a : b; }
/* a / b, rounded up. */
static inline int chameleon_ceil(int a, int b) { return a / b + (a % b > 0 ? 1 : 0); }
/* 1 for the three values of cham_trans_t, else 0. */
static inline int isValidTrans(cham_trans_t trans) {
  return trans == ChamNoTrans || trans == ChamTrans || trans == ChamConjTrans ? 1 : 0;
}

#endif
