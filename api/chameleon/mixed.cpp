// <chameleon/mixed.h>
#include <chameleon/flops.h>

#include <anole/mixed.hpp>

#include "api/chameleon/levels.hpp"
#include "api/chameleon/pivots.hpp"

namespace anole::c_api {

/// Where LAPACK's ITER goes.
struct Iter {
  int* iter;
};
std::tuple<int&> convert(Iter place) { return {given(place.iter, "iter")}; }

namespace {

void publish(Sequence& sequence, const Refinement& result, int& iter) {
  iter = result.fallback == Fallback::None ? result.iterations : static_cast<int>(result.fallback);
  record(sequence, [&] { return result.info; });
}

template <Scalar T>
void run_posv(Sequence& sequence, Uplo uplo, const Matrix<T>& a, const Matrix<T>& b,
              const Matrix<T>& x, int& iter) {
  publish(sequence, mixed_posv(uplo, a, b, x), iter);
}

template <Scalar T>
int posv_on_arrays(const char* function, double flops, cham_uplo_t uplo, int N, int nrhs, T* A,
                   int lda, T* B, int ldb, T* X, int ldx, int* iter) {
  return Levels<T>::lapack(function, flops, run_posv<T>, Triangle{uplo}, N, nrhs,
                           output(A, lda, N, N, uplo), input(B, ldb, N, nrhs),
                           output(X, ldx, N, nrhs), Iter{iter});
}

template <Scalar T>
void run_gesv(Sequence& sequence, const Matrix<T>& a, Pivots& pivots, const Matrix<T>& b,
              const Matrix<T>& x, int& iter) {
  publish(sequence, mixed_gesv(a, pivots, b, x), iter);
}

template <Scalar T>
int gesv_on_arrays(const char* function, double flops, int N, int nrhs, T* A, int lda, int* ipiv,
                   T* B, int ldb, T* X, int ldx, int* iter) {
  return Levels<T>::lapack(function, flops, filling(run_gesv<T>), N, nrhs, output(A, lda, N, N),
                           PivotRoom{ipiv, N}, input(B, ldb, N, nrhs), output(X, ldx, N, nrhs),
                           Iter{iter});
}

}  // namespace
}  // namespace anole::c_api

using namespace anole::c_api;
using Z = std::complex<double>;

int CHAMELEON_dsposv(cham_uplo_t uplo, int N, int nrhs, double* A, int lda, double* B, int ldb,
                     double* X, int ldx, int* iter) {
  return posv_on_arrays(__func__, flops_dpotrf(N), uplo, N, nrhs, A, lda, B, ldb, X, ldx, iter);
}
int CHAMELEON_zcposv(cham_uplo_t uplo, int N, int nrhs, Z* A, int lda, Z* B, int ldb, Z* X, int ldx,
                     int* iter) {
  return posv_on_arrays(__func__, flops_zpotrf(N), uplo, N, nrhs, A, lda, B, ldb, X, ldx, iter);
}
int CHAMELEON_dsposv_Tile(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B, CHAM_desc_t* X,
                          int* iter) {
  return Levels<double>::tile(__func__, run_posv<double>, Triangle{uplo}, A, B, X, Iter{iter});
}
int CHAMELEON_zcposv_Tile(cham_uplo_t uplo, CHAM_desc_t* A, CHAM_desc_t* B, CHAM_desc_t* X,
                          int* iter) {
  return Levels<Z>::tile(__func__, run_posv<Z>, Triangle{uplo}, A, B, X, Iter{iter});
}

int CHAMELEON_dsgesv(int N, int nrhs, double* A, int lda, int* ipiv, double* B, int ldb, double* X,
                     int ldx, int* iter) {
  return gesv_on_arrays(__func__, flops_dgetrf(N, N), N, nrhs, A, lda, ipiv, B, ldb, X, ldx, iter);
}
int CHAMELEON_zcgesv(int N, int nrhs, Z* A, int lda, int* ipiv, Z* B, int ldb, Z* X, int ldx,
                     int* iter) {
  return gesv_on_arrays(__func__, flops_zgetrf(N, N), N, nrhs, A, lda, ipiv, B, ldb, X, ldx, iter);
}
int CHAMELEON_dsgesv_Tile(CHAM_desc_t* A, CHAM_ipiv_t* ipiv, CHAM_desc_t* B, CHAM_desc_t* X,
                          int* iter) {
  return Levels<double>::tile(__func__, filling(run_gesv<double>), A, NewPivots{ipiv, A}, B, X,
                              Iter{iter});
}
int CHAMELEON_zcgesv_Tile(CHAM_desc_t* A, CHAM_ipiv_t* ipiv, CHAM_desc_t* B, CHAM_desc_t* X,
                          int* iter) {
  return Levels<Z>::tile(__func__, filling(run_gesv<Z>), A, NewPivots{ipiv, A}, B, X, Iter{iter});
}
