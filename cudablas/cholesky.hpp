// Our own Cholesky factorization, for double precision on Hopper.
#pragma once

#include "cudablas/queue.hpp"

namespace anole::cudablas {

/// Whether `cholesky` runs on the current device, and A's columns are aligned for it.
bool suits_cholesky(Tile<double> a);

/// potrf of the lower triangle. On failure, stores `offset` + LAPACK's info in `queue.info()`.
void cholesky(Queue& queue, Tile<double> a, Index offset);

}  // namespace anole::cudablas
