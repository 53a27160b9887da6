// Iterative refinement, for any factorization in single precision.
#pragma once

#include <anole/mixed.hpp>
#include <anole/sequence.hpp>
#include <functional>

#include "coreblas/scalar.hpp"

namespace anole::detail {

template <DoublePrecision T>
struct FactoredSystem {
  Uplo uplo;                  ///< General, or the triangle of a positive definite A.
  Matrix<T> a;                ///< With square diagonal tiles.
  double norm;                ///< A's infinity norm.
  int exponent;               ///< Even, and near that of the largest element or of `norm`.
  Matrix<Single<T>> factors;  ///< Of A / 2^exponent.
  /// Submits the solve with the factors, in place, for a single tile or for one column of tiles
  /// that line up with theirs.
  std::function<void(Sequence&, const Matrix<Single<T>>&)> solve;
};

/// Solves A X = B, for a finite B of 1 column or more. X is left alone if the result
/// is NoConvergence. Blocks.
template <DoublePrecision T>
Refinement refine(const FactoredSystem<T>& system, const Matrix<T>& b, const Matrix<T>& x);

}  // namespace anole::detail
