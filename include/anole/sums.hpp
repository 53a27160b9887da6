// Sums and dot products: of each column, of each row, or of all elements. Operands may have any
// tilings and distributions. The first factor of a dot product is conjugated.
//
// <anole/anole.hpp> says what is collective, what blocks and what is thrown.
#pragma once

#include <anole/sequence.hpp>

namespace anole {

namespace async {

/// s(j) is the sum of column j.
///
/// Reads A (m x n). Writes s (n x 1).
template <Scalar T>
ANOLE_API void column_sums(Sequence& sequence, Matrix<T> a, Matrix<T> s);

/// s(j) is the dot product of column j of A with that of B. So s is the diagonal of A^H B.
///
/// Reads A and B (m x n). Writes s (n x 1).
template <Scalar T>
ANOLE_API void column_dots(Sequence& sequence, Matrix<T> a, Matrix<T> b, Matrix<T> s);

/// The same two for rows; s is m x 1.
template <Scalar T>
void row_sums(Sequence& sequence, const Matrix<T>& a, const Matrix<T>& s) {
  const detail::Caller caller(__func__);
  column_sums(sequence, transpose(a), s);
}
template <Scalar T>
void row_dots(Sequence& sequence, const Matrix<T>& a, const Matrix<T>& b, const Matrix<T>& s) {
  const detail::Caller caller(__func__);
  column_dots(sequence, transpose(a), transpose(b), s);
}

}  // namespace async

// The same routines, blocking.

template <Scalar T>
void column_sums(const Matrix<T>& a, const Matrix<T>& s) {
  detail::blocking(a, [&](Sequence& sequence) { async::column_sums(sequence, a, s); });
}

template <Scalar T>
void column_dots(const Matrix<T>& a, const Matrix<T>& b, const Matrix<T>& s) {
  detail::blocking(a, [&](Sequence& sequence) { async::column_dots(sequence, a, b, s); });
}

template <Scalar T>
void row_sums(const Matrix<T>& a, const Matrix<T>& s) {
  detail::blocking(a, [&](Sequence& sequence) { async::row_sums(sequence, a, s); });
}

template <Scalar T>
void row_dots(const Matrix<T>& a, const Matrix<T>& b, const Matrix<T>& s) {
  detail::blocking(a, [&](Sequence& sequence) { async::row_dots(sequence, a, b, s); });
}

/// The sum of all elements. Blocks; every rank gets the same value.
///
/// Reads A (m x n).
template <Scalar T>
ANOLE_API T sum(const Matrix<T>& a);

/// The dot product of two vectors, or of all elements of two matrices. Blocks; every rank gets the
/// same value.
///
/// Reads A and B (m x n).
template <Scalar T>
ANOLE_API T dot(const Matrix<T>& a, const Matrix<T>& b);

}  // namespace anole
