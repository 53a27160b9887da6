// The diagonal of an m x n matrix. The vector d is min(m, n) x 1, in any tiling and distribution.
// For another diagonal than the main one, pass a view.
//
// <anole/anole.hpp> says what is collective, what blocks and what is thrown.
#pragma once

#include <anole/sequence.hpp>

namespace anole {

namespace async {

/// d(k) = A(k, k).
///
/// Reads A's diagonal. Writes d.
template <Scalar T>
ANOLE_API void get_diagonal(Sequence& sequence, Matrix<T> a, Matrix<T> d);

/// A(k, k) = d(k).
///
/// Reads d. Writes A's diagonal, and leaves the rest alone.
template <Scalar T>
ANOLE_API void set_diagonal(Sequence& sequence, Matrix<T> d, Matrix<T> a);

/// A(k, k) += alpha d(k).
///
/// Reads d. Updates A's diagonal.
template <Scalar T>
ANOLE_API void add_diagonal(Sequence& sequence, Value<T> alpha, Matrix<T> d, Matrix<T> a);

/// A(k, k) += alpha.
///
/// Updates A's diagonal.
template <Scalar T>
ANOLE_API void shift_diagonal(Sequence& sequence, Value<T> alpha, Matrix<T> a);

}  // namespace async

// The same routines, blocking.

template <Scalar T>
void get_diagonal(const Matrix<T>& a, const Matrix<T>& d) {
  detail::blocking(a, [&](Sequence& s) { async::get_diagonal(s, a, d); });
}

template <Scalar T>
void set_diagonal(const Matrix<T>& d, const Matrix<T>& a) {
  detail::blocking(a, [&](Sequence& s) { async::set_diagonal(s, d, a); });
}

template <Scalar T>
void add_diagonal(Value<T> alpha, const Matrix<T>& d, const Matrix<T>& a) {
  detail::blocking(a, [&](Sequence& s) { async::add_diagonal(s, alpha, d, a); });
}

template <Scalar T>
void shift_diagonal(Value<T> alpha, const Matrix<T>& a) {
  detail::blocking(a, [&](Sequence& s) { async::shift_diagonal(s, alpha, a); });
}

/// The sum of the diagonal. Blocks; every rank gets the same value.
///
/// Reads A's diagonal.
template <Scalar T>
ANOLE_API T trace(const Matrix<T>& a);

}  // namespace anole
