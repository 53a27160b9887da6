// A step that updates a matrix from a panel on its left and one above it, in such a way that a
// rank's cost of submitting follows its own tiles.
#pragma once

#include "compute/core/tasks.hpp"

namespace anole::detail {

/// Sends tile row i of `left` to the ranks of tile row i of C's `uplo` part, and the tile columns
/// of `top` likewise. Returns the one rank whose updates this process must submit, or nothing if it
/// must submit all.
std::optional<int> broadcast_panels(Tasks& tasks, Uplo uplo, const MatrixBase& left,
                                    const MatrixBase& top, const MatrixBase& c);

/// Calls `update(i, j)`, row by row, for the tiles of C's `uplo` part; it may skip those of other
/// ranks. `update` may write only tile (i, j), and on its owner. It may read only that, tile row i
/// of `left` and tile column j of `top`.
void for_each_update(Tasks& tasks, Uplo uplo, const MatrixBase& left, const MatrixBase& top,
                     const MatrixBase& c, auto update) {
  const std::optional<int> only = broadcast_panels(tasks, uplo, left, top, c);
  const Index period = only ? owner_period(c).second : 1;
  for (Index i = 0; i < c.mt(); ++i) {
    const Index first = uplo == Uplo::Upper ? i : 0;
    const Index end = uplo == Uplo::Lower ? std::min(i + 1, c.nt()) : c.nt();
    for (Index start = first; start < std::min(end, first + period); ++start) {
      if (only && c.owner(i, start) != *only) continue;
      for (Index j = start; j < end; j += period) update(i, j);
    }
  }
}

}  // namespace anole::detail
