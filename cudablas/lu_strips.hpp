// Our own LU with partial pivoting, for Hopper.
#pragma once

#include "cudablas/queue.hpp"

namespace anole::cudablas {

/// The most rows that `lu_by_strips` takes on the current device, which may be 0.
/// `tensor_float` allows GemmMode::TensorFloat in its wide updates.
template <Scalar T>
Index most_rows_of_lu(bool tensor_float);

/// getrf. Each of the `pivots` is the distance of its row from the diagonal.
template <Scalar T>
void lu_by_strips(Queue& queue, Tile<T> a, int* pivots, bool tensor_float);

}  // namespace anole::cudablas
