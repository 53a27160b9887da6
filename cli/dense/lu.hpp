// LU on whole matrices in one process, for checking results. Nothing here goes through Anole.
#pragma once

#include "cli/dense/dense.hpp"

namespace anole::dense {

/// A after LAPACK's interchanges of its rows, in their order or in the opposite one.
template <Scalar T>
Dense<T> swapped(Dense<T> a, const std::vector<int>& ipiv, bool forward) {
  for (Index j = 0; j < a.cols; ++j) {
    for (Index step = 0; step < std::ssize(ipiv); ++step) {
      const Index k = forward ? step : std::ssize(ipiv) - 1 - step;
      std::swap(a(k, j), a(ipiv[k] - 1, j));
    }
  }
  return a;
}

/// P L U.
template <Scalar T>
Dense<T> lu_product(const Dense<T>& factors, const std::vector<int>& ipiv) {
  const Index side = std::min(factors.rows, factors.cols);
  return swapped(triangle(Uplo::Lower, factors.view(0, 0, factors.rows, side), Diag::Unit) *
                     triangle(Uplo::Upper, factors.view(0, 0, side, factors.cols)),
                 ipiv, false);
}

/// How far P L U is from A, as LAPACK's tests measure it.
template <Scalar T>
double lu_residual(const Dense<T>& a, const Dense<T>& factors, const std::vector<int>& ipiv = {}) {
  return in_ulps(lu_product(factors, ipiv) - a, norm(a) * a.cols);
}

/// LAPACK's factorization.
template <Scalar T>
struct LapackLu {
  Dense<T> factors;
  std::vector<int> ipiv;
  int info;

  explicit LapackLu(const Dense<T>& a)
      : factors(a),
        ipiv(std::min(a.rows, a.cols)),
        info(for_precision<T>(LAPACKE_sgetrf2_work, LAPACKE_dgetrf2_work, LAPACKE_cgetrf2_work,
                              LAPACKE_zgetrf2_work)(LAPACK_COL_MAJOR, a.rows, a.cols,
                                                    factors.values.data(), a.ld(), ipiv.data())) {}

  [[nodiscard]] Dense<T> inverse() const {
    Dense<T> x = factors;
    for_precision<T>(LAPACKE_sgetri, LAPACKE_dgetri, LAPACKE_cgetri, LAPACKE_zgetri)(
        LAPACK_COL_MAJOR, x.rows, x.values.data(), x.ld(), ipiv.data());
    return x;
  }
};

}  // namespace anole::dense
