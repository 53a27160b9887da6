// Hermitian positive definite matrices. Only the `uplo` triangle is read or written.
//
// `info` is LAPACK's, the same on every rank: 0, or the order of the first leading minor that is
// not positive definite. Blocking forms return it; asynchronous ones leave it to Sequence::wait.
#pragma once

#include <anole/sequence.hpp>

namespace anole {

namespace async {

/// Factors A = L L^H (Lower) or A = U^H U (Upper), in place.
template <Scalar T>
ANOLE_API void potrf(Sequence& sequence, Uplo uplo, Matrix<T> a);

/// Solves A X = B, given potrf's factor of A. X replaces B.
template <Scalar T>
ANOLE_API void potrs(Sequence& sequence, Uplo uplo, Matrix<T> a, Matrix<T> b);

/// potrf, then potrs. If the factorization fails, B is undefined.
template <Scalar T>
ANOLE_API void posv(Sequence& sequence, Uplo uplo, Matrix<T> a, Matrix<T> b);

}  // namespace async

// The same routines, blocking. Without `uplo`, they use the lower triangle.

template <Scalar T>
Index potrf(Uplo uplo, const Matrix<T>& a) {
  return detail::blocking(a, [&](Sequence& s) { async::potrf(s, uplo, a); });
}
template <Scalar T>
Index potrf(const Matrix<T>& a) {
  return potrf(Uplo::Lower, a);
}

template <Scalar T>
void potrs(Uplo uplo, const Matrix<T>& a, const Matrix<T>& b) {
  detail::blocking(b, [&](Sequence& s) { async::potrs(s, uplo, a, b); });
}
template <Scalar T>
void potrs(const Matrix<T>& a, const Matrix<T>& b) {
  potrs(Uplo::Lower, a, b);
}

/// If the factorization fails, B is left alone.
template <Scalar T>
ANOLE_API Index posv(Uplo uplo, const Matrix<T>& a, const Matrix<T>& b);
template <Scalar T>
Index posv(const Matrix<T>& a, const Matrix<T>& b) {
  return posv(Uplo::Lower, a, b);
}

/// log det A, given potrf's factor of A. Blocks; every rank gets the value.
template <Scalar T>
ANOLE_API double logdet(const Matrix<T>& factor);

}  // namespace anole
