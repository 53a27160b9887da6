// Eigenvectors are formed as rows, each of which stays on one rank.
#pragma once

#include "compute/eigen/divide_policy.hpp"

namespace anole::detail {

/// `count` rows, in tile rows that are dealt out to the ranks, and their devices, in turn.
template <Scalar T>
Matrix<T> dealt_rows(const Sequence& sequence, Index count, const Axis& cols, Index tile) {
  const Machine& machine = Internals::engine(sequence)->machine();
  const Index rows = divide_policy::vectors_per_tile(machine, count, cols.size, tile);
  const auto device = [ranks = machine.ranks, devices = machine.devices_per_rank](
                          Index i, Index /*j*/) { return static_cast<int>(i / ranks % devices); };
  return workspace_on<T>(sequence, {0, count, rows}, cols, runtime::Cycle{machine.ranks, 1},
                         device);
}

/// A few blocks on each rank, which are used in turn. Tasks that make operands out of little would
/// otherwise run far ahead of those that use them, and fill the memory.
template <Scalar T>
class Ring {
 public:
  /// `length` blocks for each of the ranks that hold such rows.
  Ring(const Sequence& sequence, const MatrixBase& x, Index rows, Index cols, Index length = 3)
      : ranks(static_cast<int>(
            std::min<Index>(Internals::engine(sequence)->machine().ranks, x.mt()))),
        blocks_(workspace_on<T>(sequence, {0, ranks * rows, rows}, {0, length * cols, cols},
                                [](Index i, Index /*j*/) { return static_cast<int>(i); })),
        turns_(ranks) {}

  /// A rank's next block, of this size.
  Matrix<T> next_on(int rank, Index rows, Index cols) {
    return blocks_(rank, turns_[rank]++ % blocks_.nt()).view(0, 0, rows, cols);
  }

  /// Calls `use(rank, block)` for each rank, with such a block.
  void next(Index rows, Index cols, auto use) {
    for (int rank = 0; rank < ranks; ++rank) use(rank, next_on(rank, rows, cols));
  }

  const int ranks;

 private:
  Matrix<T> blocks_;
  std::vector<Index> turns_;
};

}  // namespace anole::detail
