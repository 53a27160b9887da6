// Norms. They block, and every rank gets the same value. A NaN in the matrix gives NaN; nothing
// overflows or underflows unless the norm itself does.
//
// <anole/anole.hpp> says what is collective, what blocks and what is thrown.
#pragma once

#include <anole/matrix.hpp>

namespace anole {

/// The norm of a general matrix.
///
/// Reads A (m x n).
template <Scalar T>
ANOLE_API Real<T> lange(Norm norm, Matrix<T> a);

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

}  // namespace anole
