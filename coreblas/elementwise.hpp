// Kernels that touch each element of a tile once, on the calling core.
#pragma once

#include "coreblas/norm_accumulator.hpp"
#include "coreblas/options.hpp"
#include "coreblas/random.hpp"
#include "coreblas/scalar.hpp"

namespace anole::coreblas {

template <Scalar T>
void laset(Part part, T off_diagonal, T diagonal, Tile<T> a);

/// A = alpha A. With `hermitian`, the diagonal loses its imaginary part.
template <Scalar T>
void lascal(Part part, bool hermitian, T alpha, Tile<T> a);

/// B = alpha A + beta B. B is not read if beta = 0, and a factor of 1 is not applied, so that a
/// copy keeps every bit.
template <Scalar T>
void geadd(Part part, Reading reading, T alpha, Tile<const T> a, T beta, Tile<T> b);

/// Raises `*largest` to the largest real or imaginary part in A. A NaN does not count.
template <Scalar T>
void track_largest(Tile<const T> a, double* largest);

/// Multiplies A by `safe_factor(*largest)`, or undoes that.
template <Scalar T>
void rescale(Part part, const double* largest, bool undo, Tile<T> a);

/// B = alpha A, rounded to B's precision.
template <Scalar From, Scalar To>
void convert(Part part, Reading reading, double alpha, Tile<const From> a, Tile<To> b);

/// Multiplies each element of B by that of A.
template <Scalar T>
void hadamard(Reading reading, Tile<const T> a, Tile<T> b);

/// Adds the sum of each line of A to its element of `sums`. Unless B is null, each term is the
/// product of an element of A and that of B.
template <Scalar T>
void add_sums(Summing summing, Tile<const T> a, Tile<const T> b, T* sums);

template <Scalar T>
void generate(const Random<T>& random, Tile<T> a);

/// Adds each column of A, or each row, to its own accumulator.
template <Scalar T>
void accumulate(Measure measure, bool by_rows, Tile<const T> a, NormAccumulator* accumulators);

/// As `accumulate`, for a part of A.
template <Scalar T>
void accumulate_part(Measure measure, bool by_rows, Part part, Diagonal diagonal, Tile<const T> a,
                     NormAccumulator* accumulators);

/// Adds the logarithm of each diagonal element's real part to its column's accumulator.
template <Scalar T>
void accumulate_log_diagonal(Part part, Tile<const T> a, NormAccumulator* accumulators);

}  // namespace anole::coreblas
