/* The types and constants of <magma_v2.h>. */
#ifndef ANOLE_MAGMA_TYPES_H
#define ANOLE_MAGMA_TYPES_H

#include <cuComplex.h>
#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <cusparse.h>
#include <math.h>
#include <stddef.h>

typedef int magma_int_t;
typedef int magma_device_t;
typedef struct magma_queue* magma_queue_t;
typedef cuFloatComplex magmaFloatComplex;
typedef cuDoubleComplex magmaDoubleComplex;

/* Addresses in device memory. */
typedef float* magmaFloat_ptr;
typedef const float* magmaFloat_const_ptr;
typedef double* magmaDouble_ptr;
typedef const double* magmaDouble_const_ptr;
typedef magmaFloatComplex* magmaFloatComplex_ptr;
typedef const magmaFloatComplex* magmaFloatComplex_const_ptr;
typedef magmaDoubleComplex* magmaDoubleComplex_ptr;
typedef const magmaDoubleComplex* magmaDoubleComplex_const_ptr;

/* In C++ too, an enumeration can hold a wrong value, which the library then refuses. */
#ifdef __cplusplus
#define MAGMA_INT : int
#else
#define MAGMA_INT
#endif

typedef enum MAGMA_INT { MagmaNoTrans = 111, MagmaTrans, MagmaConjTrans } magma_trans_t;
typedef enum MAGMA_INT { MagmaUpper = 121, MagmaLower, MagmaFull } magma_uplo_t;
typedef enum MAGMA_INT { MagmaNonUnit = 131, MagmaUnit } magma_diag_t;
typedef enum MAGMA_INT { MagmaLeft = 141, MagmaRight } magma_side_t;
typedef enum MAGMA_INT { MagmaForward = 391, MagmaBackward } magma_direct_t;
typedef enum MAGMA_INT { MagmaColumnwise = 401, MagmaRowwise } magma_storev_t;

#define MagmaMaxGPUs 8

#define MAGMA_SUCCESS 0
#define MAGMA_ERR_NOT_INITIALIZED (-101) /* There is no GPU. */
#define MAGMA_ERR_ILLEGAL_VALUE (-104)
#define MAGMA_ERR_HOST_ALLOC (-112)
#define MAGMA_ERR_DEVICE_ALLOC (-113)
#define MAGMA_ERR_UNKNOWN (-116) /* CUDA has failed. */

#define MAGMA_S_MAKE(real, imag) ((float)(real))
#define MAGMA_S_REAL(a) (a)
#define MAGMA_S_IMAG(a) ((float)0)
#define MAGMA_S_ZERO MAGMA_S_MAKE(0, 0)
#define MAGMA_S_ONE MAGMA_S_MAKE(1, 0)
#define MAGMA_S_NEG_ONE MAGMA_S_MAKE(-1, 0)
#define MAGMA_S_NAN MAGMA_S_MAKE(NAN, NAN)

#define MAGMA_D_MAKE(real, imag) ((double)(real))
#define MAGMA_D_REAL(a) (a)
#define MAGMA_D_IMAG(a) ((double)0)
#define MAGMA_D_ZERO MAGMA_D_MAKE(0, 0)
#define MAGMA_D_ONE MAGMA_D_MAKE(1, 0)
#define MAGMA_D_NEG_ONE MAGMA_D_MAKE(-1, 0)
#define MAGMA_D_NAN MAGMA_D_MAKE(NAN, NAN)

#define MAGMA_C_MAKE(real, imag) make_cuFloatComplex(real, imag)
#define MAGMA_C_REAL(a) ((a).x)
#define MAGMA_C_IMAG(a) ((a).y)
#define MAGMA_C_ZERO MAGMA_C_MAKE(0, 0)
#define MAGMA_C_ONE MAGMA_C_MAKE(1, 0)
#define MAGMA_C_NEG_ONE MAGMA_C_MAKE(-1, 0)
#define MAGMA_C_NAN MAGMA_C_MAKE(NAN, NAN)

#define MAGMA_Z_MAKE(real, imag) make_cuDoubleComplex(real, imag)
#define MAGMA_Z_REAL(a) ((a).x)
#define MAGMA_Z_IMAG(a) ((a).y)
#define MAGMA_Z_ZERO MAGMA_Z_MAKE(0, 0)
#define MAGMA_Z_ONE MAGMA_Z_MAKE(1, 0)
#define MAGMA_Z_NEG_ONE MAGMA_Z_MAKE(-1, 0)
#define MAGMA_Z_NAN MAGMA_Z_MAKE(NAN, NAN)

#endif
