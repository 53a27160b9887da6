/* What our test programs use of the BLACS and ScaLAPACK, which have no header. */
#ifndef TESTING_SCALAPACK_H
#define TESTING_SCALAPACK_H

#include <complex.h>
#include <mpi.h>

typedef double complex Z;
typedef const char* Letter;
typedef const int* Int;

void Cblacs_get(int context, int what, int* value);
void Cblacs_gridinit(int* context, Letter order, int p, int q);
void Cblacs_gridmap(int* context, Int ranks, int ld, int p, int q);
void Cblacs_gridinfo(int context, int* p, int* q, int* row, int* col);
void Cblacs_gridexit(int context);
int numroc_(Int n, Int block, Int place, Int source, Int places);
int indxl2g_(Int local, Int block, Int place, Int source, Int places);

#define MATRIX Z*, Int, Int, Int
void pzgemm_(Letter, Letter, Int m, Int n, Int k, const Z*, MATRIX, MATRIX, const Z*, MATRIX);
void pzhemm_(Letter, Letter, Int m, Int n, const Z*, MATRIX, MATRIX, const Z*, MATRIX);
void pzsymm_(Letter, Letter, Int m, Int n, const Z*, MATRIX, MATRIX, const Z*, MATRIX);
void pzherk_(Letter, Letter, Int n, Int k, const double*, MATRIX, const double*, MATRIX);
void pzsyrk_(Letter, Letter, Int n, Int k, const Z*, MATRIX, const Z*, MATRIX);
void pztrmm_(Letter, Letter, Letter, Letter, Int m, Int n, const Z*, MATRIX, MATRIX);
void pztrsm_(Letter, Letter, Letter, Letter, Int m, Int n, const Z*, MATRIX, MATRIX);
void pzpotrf_(Letter, Int n, MATRIX, int* info, size_t);
void pzpotri_(Letter, Int n, MATRIX, int* info, size_t);
void pzpotrs_(Letter, Int n, Int nrhs, MATRIX, MATRIX, int* info, size_t);
void pzposv_(Letter, Int n, Int nrhs, MATRIX, MATRIX, int* info, size_t);
void pzgetrf_(Int m, Int n, MATRIX, int* ipiv, int* info);
void pzgetrs_(Letter, Int n, Int nrhs, MATRIX, int* ipiv, MATRIX, int* info, size_t);
void pzgesv_(Int n, Int nrhs, MATRIX, int* ipiv, MATRIX, int* info);
void pzher2k_(Letter, Letter, Int n, Int k, const Z*, MATRIX, MATRIX, const double*, MATRIX);
void pztrtri_(Letter, Letter, Int n, MATRIX, int* info, size_t, size_t);
void pztrtrs_(Letter, Letter, Letter, Int n, Int nrhs, MATRIX, MATRIX, int* info, size_t, size_t,
              size_t);
void pzgetri_(Int n, MATRIX, int* ipiv, Z* work, Int, int* iwork, Int, int* info);
void pzgeqrf_(Int m, Int n, MATRIX, Z* tau, Z* work, Int, int* info);
void pzungqr_(Int m, Int n, Int k, MATRIX, Z* tau, Z* work, Int, int* info);
void pzunmqr_(Letter, Letter, Int m, Int n, Int k, MATRIX, Z* tau, MATRIX, Z* work, Int, int* info,
              size_t, size_t);
void pzhegst_(Int type, Letter, Int n, MATRIX, MATRIX, double* scale, int* info, size_t);
void pzhengst_(Int type, Letter, Int n, MATRIX, MATRIX, double* scale, Z* work, Int, int* info,
               size_t);
void pzgesvd_(Letter, Letter, Int m, Int n, MATRIX, double* s, MATRIX, MATRIX, Z* work, Int,
              double* rwork, int* info, size_t, size_t);
void pzheev_(Letter, Letter, Int n, MATRIX, double* w, MATRIX, Z* work, Int, double* rwork, Int,
             int* info, size_t, size_t);
void pzheevd_(Letter, Letter, Int n, MATRIX, double* w, MATRIX, Z* work, Int, double* rwork, Int,
              int* iwork, Int, int* info, size_t, size_t);

#endif
