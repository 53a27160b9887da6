// The kernels of LU, on the calling core.
#pragma once

#include <span>

#include "coreblas/exchange.hpp"

namespace anole::coreblas {

/// Factors the matrix that these tiles form, one below the other; the first holds the diagonal.
/// Without `pivots`, no rows are interchanged. Returns LAPACK's info; the column below a zero
/// pivot is left as it is.
template <Scalar T>
Index getrf(std::span<const Tile<T>> tiles, int* pivots);

/// B = A^-1 B, from A's factors.
template <Scalar T>
void getrs(Tile<const T> factors, const int* pivots, Tile<T> b);

/// LAPACK's laswp, from the top of A, for pivots that are not negative; with `undo`, backwards.
template <Scalar T>
void swap_rows(Tile<T> a, Tile<const int> pivots, bool undo);

/// Fills the two columns of `moves` with the origins and the destinations of an Exchange.
void trace_pivots(Tile<const int> pivots, bool undo, Tile<int> moves);

template <Scalar T>
void laswp(const Exchange<T>& exchange);

}  // namespace anole::coreblas
