// Kernels that touch each element of a tile once: the twins of coreblas/elementwise.hpp.
#pragma once

#include "coreblas/norm_accumulator.hpp"
#include "coreblas/options.hpp"
#include "coreblas/random.hpp"
#include "coreblas/scalar.hpp"
#include "cudablas/queue.hpp"

namespace anole::cudablas {

template <Scalar T>
void laset(Queue& queue, Part part, T off_diagonal, T diagonal, Tile<T> a);

template <Scalar T>
void lascal(Queue& queue, Part part, bool hermitian, T alpha, Tile<T> a);

template <Scalar T>
void geadd(Queue& queue, Part part, Reading reading, T alpha, Tile<const T> a, T beta, Tile<T> b);

/// B = A, or its transpose, unless `*flag` is 0 when the stream gets there.
template <Scalar T>
void copy_if(Queue& queue, const int* flag, bool transposed, Tile<const T> a, Tile<T> b);

template <Scalar T>
void track_largest(Queue& queue, Tile<const T> a, double* largest);

template <Scalar T>
void rescale(Queue& queue, Part part, const double* largest, bool undo, Tile<T> a);

template <Scalar From, Scalar To>
void convert(Queue& queue, Part part, Reading reading, double alpha, Tile<const From> a,
             Tile<To> b);

template <Scalar T>
void hadamard(Queue& queue, Reading reading, Tile<const T> a, Tile<T> b);

template <Scalar T>
void add_sums(Queue& queue, Summing summing, Tile<const T> a, Tile<const T> b, T* sums);

template <Scalar T>
void generate(Queue& queue, const Random<T>& random, Tile<T> a);

template <Scalar T>
void accumulate(Queue& queue, Measure measure, bool by_rows, Tile<const T> a,
                NormAccumulator* accumulators);

template <Scalar T>
void accumulate_part(Queue& queue, Measure measure, bool by_rows, Part part, Diagonal diagonal,
                     Tile<const T> a, NormAccumulator* accumulators);

template <Scalar T>
void accumulate_log_diagonal(Queue& queue, Part part, Tile<const T> a,
                             NormAccumulator* accumulators);

/// Stores in `queue.info()` `offset` plus the first failure of a Cholesky factorization, if there
/// is one: the library's `info`, which is in device memory, or an earlier NaN pivot.
template <Scalar T>
void report_pivots(Queue& queue, Tile<const T> factor, const int* info, Index offset);

/// Stores in `queue.info()` `offset` plus the place, counted from 1, of the first zero on A's
/// diagonal, if there is one.
template <Scalar T>
void report_zero_pivot(Queue& queue, Tile<const T> a, Index offset);

}  // namespace anole::cudablas
