// Textbook kernels, for the rare inputs on which cuBLAS and cuSOLVER leave the floating-point
// range. The host cannot wait to learn of those. So a test sets a flag in device memory, and the
// slow kernel is always launched, but returns at once if `*flag` is 0.
#pragma once

#include "coreblas/options.hpp"
#include "cudablas/queue.hpp"

namespace anole::cudablas {

/// Whether the diagonal of the square A has a pivot that `is_extreme`.
template <Scalar T>
void flag_extreme_pivots(Queue& queue, Tile<const T> a, int* flag);

/// Sets X to the result of trsm, for a diagonal that is not a unit one.
template <Scalar T>
void trsm_if(Queue& queue, const int* flag, Side side, Uplo uplo, Op op, T alpha, Tile<const T> a,
             Tile<const T> b, Tile<T> x);

/// LAPACK's getf2. Without `flag`, it always runs; without `ipiv`, it interchanges no rows.
template <Scalar T>
void getf2_if(Queue& queue, const int* flag, Tile<T> a, int* ipiv);

}  // namespace anole::cudablas
