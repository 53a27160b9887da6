// Our own LU with partial pivoting, for Hopper.
#pragma once

#include "cudablas/queue.hpp"

namespace anole::cudablas {

/// The most rows that `lu_by_strips` takes on the current device, which may be 0.
template <Scalar T>
Index most_rows_of_lu();

/// getrf. Each of the `pivots` is the distance of its row from the diagonal.
template <Scalar T>
void lu_by_strips(Queue& queue, Tile<T> a, int* pivots);

}  // namespace anole::cudablas
