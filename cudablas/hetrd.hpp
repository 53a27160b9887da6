// Reduction of a Hermitian matrix to tridiagonal form, with LAPACK's results. All arrays are in
// device memory, and the host never waits.
#pragma once

#include "coreblas/options.hpp"
#include "cudablas/queue.hpp"

namespace anole::cudablas {

/// Reduces as many rows and columns as W has columns: the first of a Lower A, or the last of an
/// Upper one. `e` and `tau` are indexed as for all of A. Uses the queue's staging memory.
template <Scalar T>
void latrd(Queue& queue, Uplo uplo, Tile<T> a, Real<T>* e, T* tau, Tile<T> w);

/// Uses the queue's staging memory.
template <Scalar T>
void hetrd(Queue& queue, Uplo uplo, Tile<T> a, Real<T>* d, Real<T>* e, T* tau);

}  // namespace anole::cudablas
