// Spectra of whole matrices in one process, for checking results. Nothing here goes through Anole.
#pragma once

#include "cli/dense/dense.hpp"

namespace anole::dense {

/// LAPACK's tests accept errors up to this many units of n epsilon.
constexpr double spectral_bound = 30;

template <Scalar T>
using Values = std::vector<Real<T>>;

/// The matrix with this diagonal, and `beside` above and below it.
template <Scalar T>
Dense<T> from_diagonals(const Values<T>& d, const Values<T>& beside = {}) {
  return Dense<T>::of(std::ssize(d), std::ssize(d), [&](Index i, Index j) {
    return i == j ? d[i] : std::abs(i - j) == 1 && !beside.empty() ? beside[std::min(i, j)] : 0;
  });
}

/// How far Q's columns are from orthonormal, in units of n epsilon.
template <Scalar T>
double skewness(const Dense<T>& q) {
  return in_ulps(adjoint(q) * q - from_diagonals<T>(Values<T>(q.cols, 1)), q.rows);
}

/// How far A V is from U M, in units of n epsilon times A's norm.
template <Scalar T>
double misfit(const Dense<T>& a, const Dense<T>& v, const Dense<T>& u, const Dense<T>& m) {
  const double error = norm(a * v - u * m);
  return error == 0 ? 0 : error / norm(a) / epsilon<T> / std::max(a.rows, a.cols);
}

/// How far two lists of values are apart, in units of n epsilon times `scale`.
template <std::floating_point R>
double distance(const std::vector<R>& ours, const std::vector<R>& theirs, double scale, Index n) {
  const auto errors =
      Dense<R>::of(1, std::ssize(ours), [&](Index, Index k) { return ours[k] - theirs.at(k); });
  return norm(errors) == 0 ? 0 : norm(errors) / scale / epsilon<R> / n;
}

template <Scalar T>
Values<T> lapack_eigenvalues(Dense<T> a) {
  Values<T> w(a.rows);
  for_precision<T>(LAPACKE_ssyev, LAPACKE_dsyev, LAPACKE_cheev, LAPACKE_zheev)(
      LAPACK_COL_MAJOR, 'N', 'L', a.rows, a.values.data(), a.ld(), w.data());
  return w;
}

template <Scalar T>
Values<T> lapack_singular_values(Dense<T> a) {
  Values<T> s(std::min(a.rows, a.cols));
  if (s.empty()) return s;
  for_precision<T>(LAPACKE_sgesdd, LAPACKE_dgesdd, LAPACKE_cgesdd, LAPACKE_zgesdd)(
      LAPACK_COL_MAJOR, 'N', a.rows, a.cols, a.padded(), a.ld(), s.data(), nullptr, 1, nullptr, 1);
  return s;
}

/// The standard problem of LAPACK's hegst, in full, given B's factor.
template <Scalar T>
Dense<T> lapack_hegst(int itype, Uplo uplo, Dense<T> a, Dense<T> factor) {
  for_precision<T>(LAPACKE_ssygst_work, LAPACKE_dsygst_work, LAPACKE_chegst_work,
                   LAPACKE_zhegst_work)(LAPACK_COL_MAJOR, itype, uplo == Uplo::Lower ? 'L' : 'U',
                                        a.rows, a.values.data(), a.ld(), factor.values.data(),
                                        factor.ld());
  return hermitian(uplo, a);
}

/// The residual of a generalized problem's eigenpairs, in units of n epsilon.
template <Scalar T>
double pencil_misfit(int itype, const Dense<T>& a, const Dense<T>& b, const Dense<T>& z,
                     const Values<T>& w) {
  const Dense<T> scaled = z * from_diagonals<T>(w);
  const Dense<T> error =
      itype == 1 ? a * z - b * scaled : (itype == 2 ? a * b : b * a) * z - scaled;
  return in_ulps(error, norm(a) * (itype == 1 ? 1 : norm(b)) * norm(z) * a.rows);
}

}  // namespace anole::dense
