/* Norms. Every form blocks, and every rank gets the value. A negative one is an error code. */
#ifndef CHAMELEON_NORMS_H
#define CHAMELEON_NORMS_H

#include <chameleon/struct.h>

BEGIN_C_DECLS
#pragma GCC visibility push(default)

/* The one, infinity, Frobenius or max norm of a general matrix. */
float CHAMELEON_slange(cham_normtype_t norm, int M, int N, float* A, int lda);
double CHAMELEON_dlange(cham_normtype_t norm, int M, int N, double* A, int lda);
float CHAMELEON_clange(cham_normtype_t norm, int M, int N, CHAMELEON_Complex32_t* A, int lda);
double CHAMELEON_zlange(cham_normtype_t norm, int M, int N, CHAMELEON_Complex64_t* A, int lda);
float CHAMELEON_slange_Tile(cham_normtype_t norm, CHAM_desc_t* A);
double CHAMELEON_dlange_Tile(cham_normtype_t norm, CHAM_desc_t* A);
float CHAMELEON_clange_Tile(cham_normtype_t norm, CHAM_desc_t* A);
double CHAMELEON_zlange_Tile(cham_normtype_t norm, CHAM_desc_t* A);
int CHAMELEON_slange_Tile_Async(cham_normtype_t norm, CHAM_desc_t* A, float* value,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_dlange_Tile_Async(cham_normtype_t norm, CHAM_desc_t* A, double* value,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_clange_Tile_Async(cham_normtype_t norm, CHAM_desc_t* A, float* value,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
int CHAMELEON_zlange_Tile_Async(cham_normtype_t norm, CHAM_desc_t* A, double* value,
                                RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);

#pragma GCC visibility pop
END_C_DECLS

#endif
