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
      LAPACK_COL_MAJOR, 'N', 'L', a.rows, a.padded(), a.ld(), w.data());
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

template <Scalar T>
double two_norm(const Dense<T>& a) {
  return a.rows == 0 || a.cols == 0 ? 0 : lapack_singular_values(a)[0];
}

/// LAPACK's gelsd: X, and the rank. B has A's rows.
template <Scalar T>
std::pair<Dense<T>, int> lapack_gelsd(Dense<T> a, const Dense<T>& b, double rcond) {
  if (a.rows == 0 || a.cols == 0) return {Dense<T>(a.cols, b.cols), 0};
  auto x = Dense<T>::of(std::max(a.rows, a.cols), b.cols + 1, [&](Index i, Index j) {
    return i < b.rows && j < b.cols ? b(i, j) : T{0};  // it needs a right-hand side
  });
  Values<T> s(x.rows);
  int rank = 0;
  for_precision<T>(LAPACKE_sgelsd, LAPACKE_dgelsd, LAPACKE_cgelsd, LAPACKE_zgelsd)(
      LAPACK_COL_MAJOR, a.rows, a.cols, x.cols, a.padded(), a.ld(), x.values.data(), x.ld(),
      s.data(), static_cast<Real<T>>(rcond), &rank);
  return {x.view(0, 0, a.cols, b.cols), rank};
}

/// How far U and H are from A's polar factors: the residual, U's skewness, and H's most negative
/// eigenvalue, in units of n epsilon. An H that is not Hermitian has an infinite residual.
template <Scalar T>
std::vector<double> polar_errors(const Dense<T>& a, const Dense<T>& u, const Dense<T>& h) {
  if (a.rows == 0 || a.cols == 0) return {norm(h), 0, 0};
  const Values<T> negative{std::min<Real<T>>(lapack_eigenvalues(h)[0], 0)};
  return {norm(h - adjoint(h)) == 0 ? misfit(a, from_diagonals<T>(Values<T>(a.cols, 1)), u, h)
                                    : HUGE_VAL,
          skewness(a.rows >= a.cols ? u : adjoint(u)),
          distance(negative, Values<T>{0}, norm(a), std::max(a.rows, a.cols))};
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
