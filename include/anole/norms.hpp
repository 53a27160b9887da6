// Norms. They block, and every rank gets the same value. A NaN in the matrix gives NaN; nothing
// overflows or underflows unless the norm itself does.
//
// <anole/anole.hpp> says what is collective, what blocks and what is thrown.
#pragma once

#include <anole/sequence.hpp>

namespace anole {

/// The norm of a general matrix.
///
/// Reads A (m x n).
template <Scalar T>
ANOLE_API Real<T> lange(Norm norm, Matrix<T> a);

/// Estimates the 2-norm from below, by products with vectors. The relative error is at most
/// `tolerance`, or the rounding error, for all but about one random start in a million. The start
/// is the same in every call.
///
/// Reads A (m x n).
template <Scalar T>
ANOLE_API Real<T> genm2(Real<T> tolerance, Matrix<T> a);

/// The norm of a Hermitian matrix, from its `uplo` triangle. The imaginary part of the diagonal is
/// taken as zero.
///
/// Reads A (n x n).
template <Scalar T>
ANOLE_API Real<T> lanhe(Norm norm, Uplo uplo, Matrix<T> a);

/// The norm of a symmetric matrix, from its `uplo` triangle.
///
/// Reads A (n x n).
template <Scalar T>
ANOLE_API Real<T> lansy(Norm norm, Uplo uplo, Matrix<T> a);

/// The norm of a triangular or trapezoidal matrix.
///
/// Reads the `uplo` part of A (m x n).
template <Scalar T>
ANOLE_API Real<T> lantr(Norm norm, Uplo uplo, Diag diag, Matrix<T> a);

/// s(j) is the norm of column j: the sum of its moduli for One, the largest for Inf and Max, and
/// the Euclidean length for Frobenius.
///
/// Reads A (m x n). Writes s (n x 1).
template <Scalar T>
ANOLE_API void column_norms(Norm norm, Matrix<T> a, Matrix<Real<T>> s);

/// The same for rows; s is m x 1.
template <Scalar T>
void row_norms(Norm norm, const Matrix<T>& a, const Matrix<Real<T>>& s) {
  const detail::Caller caller(__func__);
  column_norms(norm, transpose(a), s);
}

}  // namespace anole
