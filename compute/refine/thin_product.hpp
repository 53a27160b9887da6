// The product of a matrix and a few vectors, as iterations need it.
#pragma once

#include <anole/mixed.hpp>

namespace anole::detail {

/// V = A V, for a square A with square diagonal tiles, and a single tile V with neither bit. Unless
/// `uplo` is General, A is Hermitian and that triangle is read.
template <DoublePrecision T>
void multiply_vectors(Sequence& sequence, Uplo uplo, const Matrix<T>& a, const Matrix<T>& v);

}  // namespace anole::detail
