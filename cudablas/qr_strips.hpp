// Our own Householder QR of a panel, for Hopper.
#pragma once

#include "cudablas/queue.hpp"

namespace anole::cudablas {

/// The most rows that `qr_by_strips` takes on the current device, which may be 0.
template <Scalar T>
Index most_rows_of_qr();

/// geqrf, for an A that is not wide, and whose columns have norms near 1 or 0. It also sets the
/// upper triangle of `gram` to that of V^H V. `work` is a square like that.
template <Scalar T>
void qr_by_strips(Queue& queue, Tile<T> a, T* tau, Tile<T> gram, Tile<T> work);

}  // namespace anole::cudablas
