/* Kernels on one tile in host memory, for callbacks and tasks. They run on the calling thread, and
 * need no context. Each writes to A the m x n block at (m0, n0) of the random matrix of bigM rows
 * that the routine of the same name generates. After a bad argument, they print its cause and leave
 * A alone. CORE_ takes an array, and TCORE_ a tile. */
#ifndef COREBLAS_H
#define COREBLAS_H

#include <chameleon/struct.h>

BEGIN_C_DECLS

/* A general matrix. */
ANOLE_API void CORE_splrnt(int m, int n, float* A, int lda, int bigM, int m0, int n0,
                           unsigned long long seed);
ANOLE_API void CORE_dplrnt(int m, int n, double* A, int lda, int bigM, int m0, int n0,
                           unsigned long long seed);
ANOLE_API void CORE_cplrnt(int m, int n, CHAMELEON_Complex32_t* A, int lda, int bigM, int m0,
                           int n0, unsigned long long seed);
ANOLE_API void CORE_zplrnt(int m, int n, CHAMELEON_Complex64_t* A, int lda, int bigM, int m0,
                           int n0, unsigned long long seed);
ANOLE_API void TCORE_splrnt(int m, int n, CHAM_tile_t* A, int bigM, int m0, int n0,
                            unsigned long long seed);
ANOLE_API void TCORE_dplrnt(int m, int n, CHAM_tile_t* A, int bigM, int m0, int n0,
                            unsigned long long seed);
ANOLE_API void TCORE_cplrnt(int m, int n, CHAM_tile_t* A, int bigM, int m0, int n0,
                            unsigned long long seed);
ANOLE_API void TCORE_zplrnt(int m, int n, CHAM_tile_t* A, int bigM, int m0, int n0,
                            unsigned long long seed);

/* A symmetric matrix, with `bump` added to its diagonal. */
ANOLE_API void CORE_splgsy(float bump, int m, int n, float* A, int lda, int bigM, int m0, int n0,
                           unsigned long long seed);
ANOLE_API void CORE_dplgsy(double bump, int m, int n, double* A, int lda, int bigM, int m0, int n0,
                           unsigned long long seed);
ANOLE_API void CORE_cplgsy(CHAMELEON_Complex32_t bump, int m, int n, CHAMELEON_Complex32_t* A,
                           int lda, int bigM, int m0, int n0, unsigned long long seed);
ANOLE_API void CORE_zplgsy(CHAMELEON_Complex64_t bump, int m, int n, CHAMELEON_Complex64_t* A,
                           int lda, int bigM, int m0, int n0, unsigned long long seed);
ANOLE_API void TCORE_splgsy(float bump, int m, int n, CHAM_tile_t* A, int bigM, int m0, int n0,
                            unsigned long long seed);
ANOLE_API void TCORE_dplgsy(double bump, int m, int n, CHAM_tile_t* A, int bigM, int m0, int n0,
                            unsigned long long seed);
ANOLE_API void TCORE_cplgsy(CHAMELEON_Complex32_t bump, int m, int n, CHAM_tile_t* A, int bigM,
                            int m0, int n0, unsigned long long seed);
ANOLE_API void TCORE_zplgsy(CHAMELEON_Complex64_t bump, int m, int n, CHAM_tile_t* A, int bigM,
                            int m0, int n0, unsigned long long seed);

/* A Hermitian matrix, likewise. */
ANOLE_API void CORE_cplghe(float bump, int m, int n, CHAMELEON_Complex32_t* A, int lda, int bigM,
                           int m0, int n0, unsigned long long seed);
ANOLE_API void CORE_zplghe(double bump, int m, int n, CHAMELEON_Complex64_t* A, int lda, int bigM,
                           int m0, int n0, unsigned long long seed);
ANOLE_API void TCORE_cplghe(float bump, int m, int n, CHAM_tile_t* A, int bigM, int m0, int n0,
                            unsigned long long seed);
ANOLE_API void TCORE_zplghe(double bump, int m, int n, CHAM_tile_t* A, int bigM, int m0, int n0,
                            unsigned long long seed);

END_C_DECLS

#endif
