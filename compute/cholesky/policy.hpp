// The blocking and the priorities of the Cholesky factorization.
#pragma once

#include "compute/core/tasks.hpp"

namespace anole::detail::cholesky_policy {

/// Whether one call of the library is faster than tiles, whose lookahead needs many of them. A GPU
/// copies a triangle that is stored as an upper one, and keeps that memory.
template <Scalar T>
bool direct(const Machine& machine, Uplo uplo, const Matrix<T>& a) {
  if (machine.gpus == 0) return a.rows() <= 4096;
  if (stored(uplo, a) == Uplo::Upper && bytes_of(Uplo::General, a) > 0x1p30) return false;
  return a.rows() < (Complex<T> ? 6144 : 20480);
}

/// The end of the block of tile columns from `first` on that is factored together. That is all of
/// them, unless A cannot stay next to the workers. A block then takes two thirds of the room, and
/// the earlier columns stream through the rest.
inline Index block_end(const Tasks& tasks, const MatrixBase& a, Index first) {
  const std::optional<Index> room = tasks.room_for(a);
  if (!room) return a.nt();
  Index end = first + 1;
  Index tiles = a.nt() - first;
  while (end < a.nt() && (tiles += a.nt() - end) <= *room * 2 / 3) ++end;
  return end;
}

/// Tasks are ordered by the column that they complete. So the next panel comes first, and a matrix
/// that streams in from the host is needed a column at a time.
struct Priorities {
  Tasks& tasks;
  Index first;  ///< The block's first column.

  /// For tile (i, k) of panel k.
  [[nodiscard]] Tasks& panel(Index k, Index i) const { return tasks.order(k, i - k); }
  /// For what panel k subtracts from tile (i, j). Those from before the block keep the order of
  /// submission, so that each of their panels is fetched once.
  [[nodiscard]] Tasks& update(Index k, Index i, Index j) const {
    return k < first ? tasks.order(first - 1) : tasks.order(tasks.due(k, j), i - j);
  }
};

}  // namespace anole::detail::cholesky_policy
