#include "coreblas/vectors.hpp"

#include <algorithm>
#include <vector>

#include "coreblas/binding.hpp"
#include "coreblas/blas.hpp"
#include "coreblas/scalar.hpp"

namespace anole::coreblas {
namespace {

// CBLAS takes a complex scalar by address.
template <Scalar T>
auto factor(const T& x) {
  return pick<T>(x, x, &x, &x);
}

// OpenBLAS's symv, hemv and complex gemv read a little past a vector, where a page may be unmapped.
template <Scalar T>
std::vector<T> padded_copy(const T* x, Index length) {
  std::vector<T> copy(length + 8);
  std::copy_n(x, length, copy.begin());
  return copy;
}

}  // namespace

template <Scalar T>
void gemv(Op op, T alpha, Tile<const T> a, const T* x, T beta, T* y) {
  const auto copy = Complex<T> && op == Op::NoTrans ? padded_copy(x, a.cols) : std::vector<T>{};
  cblas<T, cblas_sgemv, cblas_dgemv, cblas_cgemv, cblas_zgemv>()(
      CblasColMajor, static_cast<CBLAS_TRANSPOSE>(op), a.rows, a.cols, factor(alpha), a.data, a.ld,
      copy.empty() ? x : copy.data(), 1, factor(beta), y, 1);
}

template <Scalar T>
void hemv(bool hermitian, Uplo uplo, T alpha, Tile<const T> a, const T* x, T* y) {
  const Index n = a.rows;
  if (Complex<T> && !hermitian) {  // which the BLAS lacks
    return symm<T>(false, Side::Left, uplo, alpha, a, {x, n, 1, n}, 1, {y, n, 1, n});
  }
  // ssymv also reads past the matrix, so it does not get the last row and column.
  const Index m = std::same_as<T, float> && n > 0 ? n - 1 : n;
  const auto copy = Complex<T> ? padded_copy(x, n) : std::vector<T>{};
  std::vector<T> result = padded_copy(y, n);
  cblas<T, cblas_ssymv, cblas_dsymv, cblas_chemv, cblas_zhemv>()(
      CblasColMajor, static_cast<CBLAS_UPLO>(uplo), m, factor(alpha), a.data, a.ld,
      Complex<T> ? copy.data() : x, 1, factor<T>(1), result.data(), 1);
  std::copy_n(result.begin(), n, y);
  if (m == n) return;
  T sum = a(m, m) * x[m];
  for (Index i = 0; i < m; ++i) {
    const T edge = uplo == Uplo::Lower ? a(m, i) : a(i, m);
    y[i] += alpha * x[m] * edge;
    sum += edge * x[i];
  }
  y[m] += alpha * sum;
}

template <Scalar T>
void trsv(Uplo uplo, Op op, Diag diag, Tile<const T> a, T* x) {
  std::vector<T> copy = Complex<T> ? padded_copy(x, a.rows) : std::vector<T>{};
  cblas<T, cblas_strsv, cblas_dtrsv, cblas_ctrsv, cblas_ztrsv>()(
      CblasColMajor, static_cast<CBLAS_UPLO>(uplo), static_cast<CBLAS_TRANSPOSE>(op),
      static_cast<CBLAS_DIAG>(diag), a.rows, a.data, a.ld, Complex<T> ? copy.data() : x, 1);
  if (Complex<T>) std::copy_n(copy.begin(), a.rows, x);
}

template <Scalar T>
void ger(T alpha, const T* x, const T* y, Tile<T> a) {
  cblas<T, cblas_sger, cblas_dger, cblas_cgerc, cblas_zgerc>()(
      CblasColMajor, a.rows, a.cols, factor(alpha), x, 1, y, 1, a.data, a.ld);
}

template <Scalar T>
void her2(Real<T> alpha, const T* x, const T* y, Tile<T> a) {
  cblas<T, cblas_ssyr2, cblas_dsyr2, cblas_cher2, cblas_zher2>()(
      CblasColMajor, CblasLower, a.rows, factor<T>(alpha), x, 1, y, 1, a.data, a.ld);
}

ANOLE_INSTANTIATE(gemv);
ANOLE_INSTANTIATE(hemv);
ANOLE_INSTANTIATE(trsv);
ANOLE_INSTANTIATE(ger);
ANOLE_INSTANTIATE(her2);

}  // namespace anole::coreblas
