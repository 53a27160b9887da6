// The product of a matrix and a few vectors that rank 0 holds on the host, as iterations need it.
#pragma once

#include <anole/mixed.hpp>
#include <vector>

namespace anole::detail {

/// V = A V, for a square A with square diagonal tiles. Unless `uplo` is General, A is Hermitian and
/// that triangle is read. V is rank 0's array, of 1 column or more and less than 2 GiB; the other
/// ranks give its sizes. `work` saves the next call an allocation. Blocks.
template <DoublePrecision T>
void multiply_vectors(Uplo uplo, const Matrix<T>& a, Tile<T> v, std::vector<T>& work);

}  // namespace anole::detail
