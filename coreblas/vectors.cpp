#include "coreblas/vectors.hpp"

#include <cblas.h>

#include "coreblas/blas.hpp"
#include "coreblas/scalar.hpp"

namespace anole::coreblas {
namespace {

// CBLAS takes a complex scalar by address.
template <Scalar T>
auto factor(const T& x) {
  return pick<T>(x, x, &x, &x);
}

}  // namespace

template <Scalar T>
void gemv(Op op, T alpha, Tile<const T> a, const T* x, T beta, T* y) {
  pick<T>(cblas_sgemv, cblas_dgemv, cblas_cgemv, cblas_zgemv)(
      CblasColMajor, static_cast<CBLAS_TRANSPOSE>(op), a.rows, a.cols, factor(alpha), a.data, a.ld,
      x, 1, factor(beta), y, 1);
}

template <Scalar T>
void hemv(bool hermitian, Uplo uplo, T alpha, Tile<const T> a, const T* x, T beta, T* y) {
  if (Complex<T> && !hermitian) {  // which the BLAS lacks
    const Index n = a.rows;
    return symm<T>(false, Side::Left, uplo, alpha, a, {x, n, 1, n}, beta, {y, n, 1, n});
  }
  pick<T>(cblas_ssymv, cblas_dsymv, cblas_chemv, cblas_zhemv)(
      CblasColMajor, static_cast<CBLAS_UPLO>(uplo), a.rows, factor(alpha), a.data, a.ld, x, 1,
      factor(beta), y, 1);
}

template <Scalar T>
void ger(T alpha, const T* x, const T* y, Tile<T> a) {
  pick<T>(cblas_sger, cblas_dger, cblas_cgerc, cblas_zgerc)(
      CblasColMajor, a.rows, a.cols, factor(alpha), x, 1, y, 1, a.data, a.ld);
}

template <Scalar T>
void her2(Real<T> alpha, const T* x, const T* y, Tile<T> a) {
  pick<T>(cblas_ssyr2, cblas_dsyr2, cblas_cher2, cblas_zher2)(
      CblasColMajor, CblasLower, a.rows, factor<T>(alpha), x, 1, y, 1, a.data, a.ld);
}

ANOLE_INSTANTIATE(gemv);
ANOLE_INSTANTIATE(hemv);
ANOLE_INSTANTIATE(ger);
ANOLE_INSTANTIATE(her2);

}  // namespace anole::coreblas
