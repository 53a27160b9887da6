// Divide and conquer on a tridiagonal or a bidiagonal matrix.
//
// Its vectors are a product of block-diagonal matrices, one for each level of merges. A merge needs
// only the first and last rows of its halves, so the values and O(n) numbers that describe each
// level take O(n^2) work, and all ranks keep them. Any vectors can then be formed from those.
#pragma once

#include "compute/eigen/reduction.hpp"
#include "coreblas/secular.hpp"

namespace anole::detail {

template <class Record>
std::span<double> as_doubles(const std::vector<Record>& list) {
  return {reinterpret_cast<double*>(const_cast<Record*>(list.data())),
          list.size() * secular::doubles_in<Record>};
}

/// Each rank's list of n records, in tiles of `tile` records.
inline Replica<double> replica_of(const Sequence& sequence, std::span<const double> list, Index n,
                                  Index tile) {
  const Index height = std::ssize(list) / n;
  return {Internals::engine(sequence),
          {const_cast<double*>(list.data()), height, n, height},
          height,
          tile};
}

/// What both kinds of matrix share.
struct Merges {
  Index n, leaf;               ///< A node that is h levels above the leaves has leaf 2^h rows.
  std::vector<double> values;  ///< In the order of the root's columns.
  std::vector<double> leaves;  ///< As secular::solve_leaf leaves them.
  std::vector<std::vector<secular::Line>> levels;  ///< From above the leaves up to the root.

  /// Blocks, and returns the sequence's info. No leaf is larger than `tile`.
  Index find(Sequence& sequence, secular::Kind kind, Tridiagonal t, Index tile, bool for_vectors);

  /// The vectors from `first` on, as the rows of a matrix whose tile rows are dealt out to the
  /// ranks in turn. Blocks.
  template <std::floating_point R>
  Matrix<R> form(Sequence& sequence, Side side, Index first, Index count, Index tile) const;
};

/// T = Z diag(values) Z^T, with rising values.
struct MergeTree : private Merges {
  using Merges::values;

  Index solve(Sequence& sequence, Tridiagonal t, Index tile, bool for_vectors) {
    return find(sequence, secular::Kind::Tridiagonal, std::move(t), tile, for_vectors);
  }

  template <std::floating_point R>
  Matrix<R> vectors(Sequence& sequence, Index first, Index count, Index tile) const {
    return form<R>(sequence, Side::Right, first, count, tile);
  }
};

}  // namespace anole::detail
