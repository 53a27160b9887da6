/* Enumerations, status codes and options. The numbers are part of the interface. */
#ifndef CHAMELEON_CONSTANTS_H
#define CHAMELEON_CONSTANTS_H

#include <limits.h>

/* In C++ too, an enumeration can hold a wrong value, which the library then refuses. */
#ifdef __cplusplus
#define CHAM_INT : int
#else
#define CHAM_INT
#endif

/* An element type is 4 * ftype + arithmetic, plus 16 if it is mixed. */
typedef enum chameleon_arithmetic_e CHAM_INT {
  Cham8,
  ChamHalf,
  ChamSingle,
  ChamDouble
} cham_arithmetic_t;
typedef enum chameleon_ftype_e CHAM_INT { ChamInt, ChamReal, ChamComplex } cham_ftype_t;
typedef enum chameleon_flttype_e CHAM_INT {
  ChamByte = 0,
  ChamInteger16 = 1,
  ChamInteger = 2,
  ChamInteger32 = 2,
  ChamInteger64 = 3,
  ChamRealHalf = 5,
  ChamRealFloat = 6,
  ChamRealDouble = 7,
  ChamComplexHalf = 9,
  ChamComplexFloat = 10,
  ChamComplexDouble = 11,
  ChamRealDoubleMixed = 23,
  ChamComplexDoubleMixed = 27
} cham_flttype_t;
#define ChamRealSingle ChamRealFloat
#define ChamComplexSingle ChamComplexFloat

#define CHAM_ARITHMETIC_MASK 3
#define CHAM_FTYPE_MASK 12
#define CHAM_MIXED_MASK 16
#define cham_get_arith(type) (CHAM_ARITHMETIC_MASK & (type))
#define cham_get_ftype(type) ((CHAM_FTYPE_MASK & (type)) >> 2)
#define cham_get_flttype(type) ((CHAM_FTYPE_MASK | CHAM_ARITHMETIC_MASK) & (type))
#define cham_is_mixed(type) (CHAM_MIXED_MASK & (type))
#define cham_clean_mixed(type) (~CHAM_MIXED_MASK & (type))
#define CHAMELEON_FLTTYPE(ftype, arithmetic) (4 * (ftype) + (arithmetic))
#define ChamConvert(in, out) (cham_clean_mixed(in) + 32 * cham_clean_mixed(out))

typedef enum chameleon_storage_e CHAM_INT {
  ChamCM = 101,
  ChamRM,
  ChamCCRB,
  ChamCRRB,
  ChamRCRB,
  ChamRRRB
} cham_storage_t;
typedef enum chameleon_trans_e CHAM_INT {
  ChamNoTrans = 111,
  ChamTrans,
  ChamConjTrans
} cham_trans_t;
typedef enum chameleon_uplo_e CHAM_INT { ChamUpper = 121, ChamLower, ChamUpperLower } cham_uplo_t;
typedef enum chameleon_diag_e CHAM_INT { ChamNonUnit = 131, ChamUnit } cham_diag_t;
typedef enum chameleon_side_e CHAM_INT { ChamLeft = 141, ChamRight } cham_side_t;
typedef enum chameleon_normtype_e CHAM_INT {
  ChamOneNorm = 171,
  ChamTwoNorm = 173,
  ChamFrobeniusNorm = 174,
  ChamInfNorm = 175,
  ChamMaxNorm = 177
} cham_normtype_t;
typedef enum chameleon_dist_e CHAM_INT {
  ChamDistUniform = 201,
  ChamDistSymmetric,
  ChamDistNormal
} cham_dist_t;
typedef enum chameleon_mtxtype_e CHAM_INT {
  ChamGeneral = 231,
  ChamSymmetric,
  ChamHermitian,
  ChamTriangular
} cham_mtxtype_t;
typedef enum chameleon_sym_e CHAM_INT {
  ChamHermGeev = 241,
  ChamHermPoev,
  ChamNonsymPosv,
  ChamSymPosv
} cham_sym_t;
typedef enum chameleon_job_e CHAM_INT {
  ChamNoVec = 301,
  ChamVec,
  ChamIvec,
  ChamAllVec,
  ChamSVec,
  ChamOVec
} cham_job_t;
typedef enum chameleon_dir_e CHAM_INT { ChamDirForward = 391, ChamDirBackward } cham_dir_t;
typedef enum chameleon_store_e CHAM_INT {
  ChamColumnwise = 401,
  ChamRowwise,
  ChamEltwise
} cham_store_t;
typedef enum chameleon_access_e CHAM_INT { ChamR = 1, ChamW, ChamRW } cham_access_t;
typedef enum chameleon_gemm_e CHAM_INT {
  ChamGemmAlgAuto = -1,
  ChamGemmAlgGeneric,
  ChamGemmAlgSummaA,
  ChamGemmAlgSummaB,
  ChamGemmAlgSummaC
} cham_gemm_t;
typedef enum chameleon_getrf_e CHAM_INT {
  ChamGetrfNoPiv,
  ChamGetrfNoPivPerColumn,
  ChamGetrfPPiv,
  ChamGetrfPPivPerColumn
} cham_getrf_t;
typedef enum chameleon_householder_e CHAM_INT {
  ChamFlatHouseholder = 1,
  ChamTreeHouseholder
} cham_householder_t;
typedef enum chameleon_translation_e CHAM_INT {
  ChamInPlace = 1,
  ChamOutOfPlace
} cham_translation_t;
/* How GPUs multiply tiles, as with ANOLE_MATH; not in Chameleon. */
typedef enum chameleon_math_e CHAM_INT {
  ChamMathNative,
  ChamMath3m,
  ChamMathInt8,
  ChamMathAuto
} cham_math_t;

#define ChamNoPacking 291
#define ChamPackSubdiag 292
#define ChamPackSupdiag 293
#define ChamPackColumn 294
#define ChamPackRow 295
#define ChamPackLowerBand 296
#define ChamPackUpeprBand 297
#define ChamPackAll 298
#define ChameleonW 501
#define ChameleonA2 502
#define ChameleonTrd 1001
#define ChameleonBrd 1002

#define CHAMELEON_FALSE 0
#define CHAMELEON_TRUE 1
#define CHAMELEON_CPU 2
#define CHAMELEON_CUDA 8

typedef enum runtime_id_e CHAM_INT {
  RUNTIME_SCHED_QUARK,
  RUNTIME_SCHED_PARSEC,
  RUNTIME_SCHED_STARPU,
  RUNTIME_SCHED_OPENMP
} RUNTIME_id_t;
#define RUNTIME_CPU 2
#define RUNTIME_CUDA 4
#define RUNTIME_HIP 8
#define RUNTIME_PRIORITY_MIN 0
#define RUNTIME_PRIORITY_MAX INT_MAX

#define CHAMELEON_TILE_FULLRANK 1
#define CHAMELEON_TILE_DESC 2
#define CHAMELEON_TILE_HMAT 4

/* In place of a buffer, in CHAMELEON_Desc_Create. */
#define CHAMELEON_MAT_ALLOC_GLOBAL NULL
#define CHAMELEON_MAT_ALLOC_TILE ((void*)-1)
#define CHAMELEON_MAT_OOC ((void*)-2)

/* Status codes. */
#define CHAMELEON_SUCCESS 0
#define CHAMELEON_ERR_NOT_INITIALIZED (-101)
#define CHAMELEON_ERR_REINITIALIZED (-102)
#define CHAMELEON_ERR_NOT_SUPPORTED (-103)
#define CHAMELEON_ERR_ILLEGAL_VALUE (-104)
#define CHAMELEON_ERR_NOT_FOUND (-105)
#define CHAMELEON_ERR_OUT_OF_RESOURCES (-106)
#define CHAMELEON_ERR_INTERNAL_LIMIT (-107)
#define CHAMELEON_ERR_UNALLOCATED (-108)
#define CHAMELEON_ERR_FILESYSTEM (-109)
#define CHAMELEON_ERR_UNEXPECTED (-110)
#define CHAMELEON_ERR_SEQUENCE_FLUSHED (-111)

/* For CHAMELEON_Enable and CHAMELEON_Disable. */
#define CHAMELEON_WARNINGS 1       /* on at the start */
#define CHAMELEON_ERRORS 2         /* refused */
#define CHAMELEON_AUTOTUNING 3     /* accepted, and has no effect */
#define CHAMELEON_DAG 4            /* refused */
#define CHAMELEON_GENERATE_TRACE 5 /* records a timeline */
#define CHAMELEON_PROFILING_MODE CHAMELEON_GENERATE_TRACE
#define CHAMELEON_GENERATE_STATS 6 /* counts tasks and times by kernel */
#define CHAMELEON_KERNELPROFILE_MODE CHAMELEON_GENERATE_STATS
#define CHAMELEON_PARALLEL_KERNEL 7 /* a task uses all cores of its group */
#define CHAMELEON_BOUND 8           /* cannot be enabled */
#define CHAMELEON_PROGRESS 9        /* shows a progress bar */
#define CHAMELEON_GEMM3M 10         /* selects ChamMath3m */
#define CHAMELEON_GENERIC 11        /* each tile is computed on the rank that owns it */

/* For CHAMELEON_Set and CHAMELEON_Get. */
#define CHAMELEON_CONCURRENCY 1      /* refused */
#define CHAMELEON_TILE_SIZE 2        /* of LAPACK-layout calls */
#define CHAMELEON_INNER_BLOCK_SIZE 3 /* no routine depends on it */
#define CHAMELEON_HOUSEHOLDER_MODE 5 /* a cham_householder_t */
#define CHAMELEON_HOUSEHOLDER_SIZE 6 /* the most tiles in a QR panel's domain, in tree mode */
#define CHAMELEON_TRANSLATION_MODE 7 /* a cham_translation_t */
#define CHAMELEON_LOOKAHEAD 8        /* steps that the panels may run ahead */
#define CHAMELEON_RUNTIME 9          /* a RUNTIME_id_t; only for Get */
#define CHAMELEON_MATH 101           /* a cham_math_t; not in Chameleon */

#endif
