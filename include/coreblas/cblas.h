/* The CBLAS that Anole uses. Linking with Anole links it too. */
#ifndef ANOLE_COREBLAS_CBLAS_H
#define ANOLE_COREBLAS_CBLAS_H

#include <anole/config.h>

#ifdef ANOLE_USE_MKL
#include <mkl_cblas.h>
#else
#include <cblas.h>
#endif

/* BLIS's own header has only the tags. */
#if defined(BLIS_TYPE_DEFS_H) && !defined(__cplusplus)
typedef enum CBLAS_ORDER CBLAS_ORDER;
typedef enum CBLAS_TRANSPOSE CBLAS_TRANSPOSE;
typedef enum CBLAS_UPLO CBLAS_UPLO;
typedef enum CBLAS_DIAG CBLAS_DIAG;
typedef enum CBLAS_SIDE CBLAS_SIDE;
#endif

#endif
