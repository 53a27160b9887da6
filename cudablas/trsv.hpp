// A triangular solve with one right-hand side, in one kernel.
#pragma once

#include "coreblas/options.hpp"
#include "cudablas/queue.hpp"

namespace anole::cudablas {

/// trsm, for a B of one column, or of one row on the right. The pivots may have any size.
template <Scalar T>
void trsv(Queue& queue, Side side, Uplo uplo, Op op, Diag diag, T alpha, Tile<const T> a,
          Tile<T> b);

}  // namespace anole::cudablas
