// Products whose output has too few tiles to keep the workers busy.
#pragma once

#include "compute/auxiliary/elementwise.hpp"
#include "compute/blas/policy.hpp"

namespace anole::detail {

/// Calls `update(first, end, beta, output)` to add the terms `first` to `end` - 1 of a sum over
/// `terms` tiles. The first part goes to the `uplo` part of C, and any others are added to it.
template <Scalar T>
void split_inner(Tasks& tasks, Uplo uplo, Index terms, T beta, const Matrix<T>& c, auto update) {
  const Index parts = blas_policy::inner_parts(tasks, uplo, c, terms);
  update(0, terms / parts, beta, c);
  for (Index k = 1; k < parts; ++k) {
    const Matrix<T> partial = workspace<T>(rows_of(c), cols_of(c), c);
    update(terms * k / parts, terms * (k + 1) / parts, T{0}, partial);
    add(tasks, uplo, 1, partial, 1, c);
  }
}

}  // namespace anole::detail
