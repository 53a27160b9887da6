// The loop nest of a triangular solve: downwards for a lower triangle, upwards for an upper one.
#pragma once

#include "compute/core/product.hpp"

namespace anole::detail {

/// X = alpha A^-1 B, on tiles that line up. X may be B, which is lost in any case.
/// `diagonal(alpha, a, b, x)` submits the same for a diagonal tile of A.
template <Scalar T>
void substitute(Tasks& tasks, Uplo uplo, Value<T> alpha, const Matrix<T>& a, const Matrix<T>& b,
                const Matrix<T>& x, auto diagonal) {
  const Site site = cheaper_site(tasks, a, b);
  const auto at = [&](Index step) { return uplo == Uplo::Lower ? step : a.mt() - 1 - step; };
  for (Index step = 0; step < a.mt(); ++step, alpha = 1) {
    const Index k = at(step);
    tasks.order(step);
    for (Index j = 0; j < b.nt(); ++j) diagonal(alpha, a(k, k), b(k, j), x(k, j));
    for (Index later = step + 1; later < a.mt(); ++later) {
      const Index i = at(later);
      tasks.order(tasks.due(step, later), 1);
      for (Index j = 0; j < b.nt(); ++j)
        multiply(tasks, -1, a(i, k), x(k, j), alpha, b(i, j), site);
    }
    tasks.flush(tile_cols(a, k, k + 1));
    tasks.flush(tile_rows(x, k, k + 1));
    tasks.end_step();
  }
}

}  // namespace anole::detail
