/* Getting data in and out, and the small operations around a factorization. None of these is in
 * Chameleon. They block, and take descriptors of any of the precisions s, d, c and z. A scalar is
 * passed by its address, in that precision. The C++ header that each group names has the details.
 */
#ifndef CHAMELEON_DATA_H
#define CHAMELEON_DATA_H

#include <chameleon/struct.h>

BEGIN_C_DECLS

/* <anole/matrix.hpp>: descriptors over the program's column-major arrays, in place, in host or
 * device memory. For the latter, calls follow the work on `stream`, a cudaStream_t; NULL is the
 * default stream. An `nb` of 0 is the default tile size. */

/* Rank 0's m x n array. */
ANOLE_API int CHAMELEON_Desc_Wrap(CHAM_desc_t** desc, cham_flttype_t dtyp, int nb, int m, int n,
                                  void* array, int lda, void* stream);
/* Each rank's own block of `my_rows` rows, in the order of the ranks. */
ANOLE_API int CHAMELEON_Desc_Wrap_Rows(CHAM_desc_t** desc, cham_flttype_t dtyp, int nb, int my_rows,
                                       int n, void* array, int lda, void* stream);
/* Each rank's local array, with its ScaLAPACK descriptor of 9 integers, on a p x q grid that the
 * ranks fill in the `order` 'R' or 'C', as in BLACS_GRIDINIT. */
ANOLE_API int CHAMELEON_Desc_Wrap_ScaLAPACK(CHAM_desc_t** desc, cham_flttype_t dtyp, void* array,
                                            const int* desca, char order, int p, int q,
                                            void* stream);

/* <anole/gather.hpp>: as CHAMELEON_Tile_to_Lapack, but to every rank's array. */
ANOLE_API int CHAMELEON_Desc_Allgather(const CHAM_desc_t* A, void* array, int lda);

/* <anole/files.hpp>: .npy and Matrix Market files. */

/* A file's size, and the precision that holds its values. A vector is m x 1. */
ANOLE_API int CHAMELEON_File_Info(const char* path, int* m, int* n, cham_flttype_t* dtyp);
/* A must have the file's size. */
ANOLE_API int CHAMELEON_Desc_Load(const char* path, CHAM_desc_t* A);
/* Writes a .npy file: with `dimensions` 2 a matrix, and with 1 a vector. */
ANOLE_API int CHAMELEON_Desc_Save(const char* path, const CHAM_desc_t* A, int dimensions);

/* <anole/elementwise.hpp>. A vector d is a column. */

/* B = A, in B's precision, which is complex if A's is. */
ANOLE_API int CHAMELEON_Desc_Convert(cham_uplo_t uplo, const CHAM_desc_t* A, CHAM_desc_t* B);
/* Multiplies each element of B by that of A. */
ANOLE_API int CHAMELEON_Desc_Hadamard(const CHAM_desc_t* A, CHAM_desc_t* B);
/* A = diag(d) A on the left side, and A diag(d) on the right. */
ANOLE_API int CHAMELEON_Desc_Scale(cham_side_t side, const CHAM_desc_t* d, CHAM_desc_t* A);

/* <anole/diagonal.hpp> */

ANOLE_API int CHAMELEON_Desc_Get_Diagonal(const CHAM_desc_t* A, CHAM_desc_t* d);
ANOLE_API int CHAMELEON_Desc_Set_Diagonal(const CHAM_desc_t* d, CHAM_desc_t* A);
/* A(k, k) += alpha d(k), or alpha if d is NULL. */
ANOLE_API int CHAMELEON_Desc_Add_Diagonal(const void* alpha, const CHAM_desc_t* d, CHAM_desc_t* A);
ANOLE_API int CHAMELEON_Desc_Trace(const CHAM_desc_t* A, void* result);

/* <anole/sums.hpp> and <anole/norms.hpp>. The column s gets a number for each column of A with
 * ChamColumnwise, and for each row with ChamRowwise. */

/* Their sums, or unless B is NULL, their dot products with those of B. */
ANOLE_API int CHAMELEON_Desc_Sums(cham_store_t lines, const CHAM_desc_t* A, const CHAM_desc_t* B,
                                  CHAM_desc_t* s);
/* Their norms; s is real. */
ANOLE_API int CHAMELEON_Desc_Norms(cham_normtype_t norm, cham_store_t lines, const CHAM_desc_t* A,
                                   CHAM_desc_t* s);
/* The sum of all elements, or unless B is NULL, the dot product of A and B. */
ANOLE_API int CHAMELEON_Desc_Sum(const CHAM_desc_t* A, const CHAM_desc_t* B, void* result);

END_C_DECLS

#endif
