// Hermitian positive definite matrices. Only the `uplo` triangle is read or written.
//
// `info` is LAPACK's, the same on every rank: 0, or the order of the first leading minor that is
// not positive definite. Blocking forms return it; asynchronous ones leave it to Sequence::wait.
//
// <anole/anole.hpp> says what is collective, what blocks and what is thrown.
#pragma once

#include <anole/sequence.hpp>

namespace anole {

namespace async {

/// Factors A = L L^H (Lower) or A = U^H U (Upper), in place.
///
/// Updates A (n x n).
template <Scalar T>
ANOLE_API void potrf(Sequence& sequence, Uplo uplo, Matrix<T> a);

/// Solves A X = B, given potrf's factor of A. X replaces B.
///
/// Reads A (n x n). Updates B (n x nrhs).
template <Scalar T>
ANOLE_API void potrs(Sequence& sequence, Uplo uplo, Matrix<T> a, Matrix<T> b);

/// potrf, then potrs. If the factorization fails, B is undefined.
///
/// Updates A (n x n) and B (n x nrhs).
template <Scalar T>
ANOLE_API void posv(Sequence& sequence, Uplo uplo, Matrix<T> a, Matrix<T> b);

/// Inverts a triangular A, in place. `info` is the place of the first zero on its diagonal; A is
/// then undefined.
///
/// Updates A (n x n).
template <Scalar T>
ANOLE_API void trtri(Sequence& sequence, Uplo uplo, Diag diag, Matrix<T> a);

/// Replaces a triangle by that of L^H L (Lower) or U U^H (Upper).
///
/// Updates A (n x n).
template <Scalar T>
ANOLE_API void lauum(Sequence& sequence, Uplo uplo, Matrix<T> a);

/// Replaces potrf's factor of A by that triangle of A's inverse. `info` is as for trtri.
///
/// Updates A (n x n).
template <Scalar T>
ANOLE_API void potri(Sequence& sequence, Uplo uplo, Matrix<T> a);

/// potrf, then potri. If the factorization fails, A is undefined.
///
/// Updates A (n x n).
template <Scalar T>
ANOLE_API void poinv(Sequence& sequence, Uplo uplo, Matrix<T> a);

}  // namespace async

// The same routines, blocking. Without `uplo`, they use the lower triangle.

template <Scalar T>
Index potrf(Uplo uplo, const Matrix<T>& a, CallOptions options = {}) {
  return detail::blocking(
      a, [&](Sequence& s) { async::potrf(s, uplo, a); }, options);
}
template <Scalar T>
Index potrf(const Matrix<T>& a, CallOptions options = {}) {
  return potrf(Uplo::Lower, a, options);
}

template <Scalar T>
void potrs(Uplo uplo, const Matrix<T>& a, const Matrix<T>& b, CallOptions options = {}) {
  detail::blocking(
      b, [&](Sequence& s) { async::potrs(s, uplo, a, b); }, options);
}
template <Scalar T>
void potrs(const Matrix<T>& a, const Matrix<T>& b, CallOptions options = {}) {
  potrs(Uplo::Lower, a, b, options);
}

/// If the factorization fails, B is left alone.
template <Scalar T>
ANOLE_API Index posv(Uplo uplo, const Matrix<T>& a, const Matrix<T>& b, CallOptions options = {});
template <Scalar T>
Index posv(const Matrix<T>& a, const Matrix<T>& b, CallOptions options = {}) {
  return posv(Uplo::Lower, a, b, options);
}

/// If `info` is not 0, A is left alone.
template <Scalar T>
ANOLE_API Index trtri(Uplo uplo, Diag diag, const Matrix<T>& a, CallOptions options = {});

template <Scalar T>
void lauum(Uplo uplo, const Matrix<T>& a, CallOptions options = {}) {
  detail::blocking(
      a, [&](Sequence& s) { async::lauum(s, uplo, a); }, options);
}

/// If `info` is not 0, A is left alone.
template <Scalar T>
ANOLE_API Index potri(Uplo uplo, const Matrix<T>& a, CallOptions options = {});
template <Scalar T>
Index potri(const Matrix<T>& a, CallOptions options = {}) {
  return potri(Uplo::Lower, a, options);
}

template <Scalar T>
Index poinv(Uplo uplo, const Matrix<T>& a, CallOptions options = {}) {
  return detail::blocking(
      a, [&](Sequence& s) { async::poinv(s, uplo, a); }, options);
}
template <Scalar T>
Index poinv(const Matrix<T>& a, CallOptions options = {}) {
  return poinv(Uplo::Lower, a, options);
}

/// log det A, given potrf's factor of A. Blocks; every rank gets the value.
///
/// Reads the diagonal of `factor` (n x n).
template <Scalar T>
ANOLE_API double logdet(const Matrix<T>& factor);

/// An estimate of 1 / (|A| |A^-1|) in the one norm, given potrf's factor of A, and `anorm` = |A|,
/// as from lanhe. Rounding aside, it is never too small, and it is seldom more than 3 times too
/// large. It is 0 for a singular factor, and NaN for one that holds a NaN. Blocks; every rank gets
/// the value.
///
/// Reads `factor` (n x n).
template <Scalar T>
ANOLE_API Real<T> pocon(Uplo uplo, const Matrix<T>& factor, Real<T> anorm);

}  // namespace anole
