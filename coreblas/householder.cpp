#include "coreblas/householder.hpp"

#define lapack_complex_float std::complex<float>
#define lapack_complex_double std::complex<double>
#include <lapacke.h>

#include "coreblas/elementwise.hpp"
#include "coreblas/scalar.hpp"

namespace anole::coreblas {
namespace {

template <Scalar T>
Real<T> sign(T x) {
  return std::real(x) < 0 ? -1 : 1;
}

}  // namespace

template <Scalar T>
void geqrt(Tile<T> a, Tile<T> t) {
  laset<T>({Uplo::Lower}, 0, 0, t);
  const auto routine = pick<T>(LAPACKE_sgeqrt3_work, LAPACKE_dgeqrt3_work, LAPACKE_cgeqrt3_work,
                               LAPACKE_zgeqrt3_work);
  routine(LAPACK_COL_MAJOR, static_cast<int>(a.rows), static_cast<int>(a.cols), a.data,
          static_cast<int>(a.ld), t.data, static_cast<int>(t.ld));
}

template <Scalar T>
void signed_lu(Tile<T> a) {
  for (Index k = 0; k < a.rows; ++k) {
    a(k, k) += sign(a(k, k));
    for (Index i = k + 1; i < a.rows; ++i) a(i, k) /= a(k, k);
    for (Index j = k + 1; j < a.rows; ++j) {
      for (Index i = k + 1; i < a.rows; ++i) a(i, j) -= a(i, k) * a(k, j);
    }
  }
}

template <Scalar T>
void unpack_signed_lu(Tile<const T> lu, Tile<T> r, Tile<T> t) {
  for (Index j = 0; j < lu.cols; ++j) {
    for (Index i = 0; i < lu.rows; ++i) {
      r(i, j) = i > j ? lu(i, j) : -sign(lu(i, i)) * r(i, j);
      t(i, j) = i > j ? T{0} : sign(lu(j, j)) * lu(i, j);
    }
  }
}

ANOLE_INSTANTIATE(geqrt);
ANOLE_INSTANTIATE(signed_lu);
ANOLE_INSTANTIATE(unpack_signed_lu);

}  // namespace anole::coreblas
