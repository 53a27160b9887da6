// Divide and conquer on a tridiagonal matrix.
//
// Its eigenvectors are a product of block-diagonal matrices: the leaves' eigenvectors, and then a
// level of merges after the other. A merge needs only the first and last rows of its halves, so the
// eigenvalues and O(n) numbers that describe each level take O(n^2) work, and all ranks keep them.
// Any columns of the product can then be formed on their own, from the root down.
#pragma once

#include "compute/eigen/reduction.hpp"
#include "coreblas/secular.hpp"

namespace anole::detail {

template <class Record>
inline constexpr Index doubles_in = sizeof(Record) / sizeof(double);

template <class Record>
std::span<double> as_doubles(const std::vector<Record>& list) {
  return {reinterpret_cast<double*>(const_cast<Record*>(list.data())),
          list.size() * doubles_in<Record>};
}

/// Each rank's list of records of `height` doubles, in tiles of `tile` records.
inline Replica<double> replica_of(const Sequence& sequence, std::span<const double> list,
                                  Index height, Index tile) {
  return {Internals::engine(sequence),
          {const_cast<double*>(list.data()), height, std::ssize(list) / height, height},
          height,
          tile};
}

struct MergeTree {
  Index n, leaf;               ///< A node that is h levels above the leaves has leaf 2^h rows.
  std::vector<double> values;  ///< In rising order.
  /// A column for each of the leaves' eigenvalues: the value, then `leaf` places for its vector.
  std::vector<double> leaves;
  std::vector<std::vector<secular::Line>> levels;  ///< From the leaves up.

  /// Blocks, and returns LAPACK's info. No leaf is larger than `tile`.
  Index solve(Sequence& sequence, Tridiagonal t, Index tile, bool for_vectors);

  /// The eigenvectors from `first` on, as the rows of a matrix whose tile rows are dealt out to the
  /// ranks in turn. Blocks.
  template <std::floating_point R>
  Matrix<R> vectors(Sequence& sequence, Index first, Index count, Index tile) const;
};

}  // namespace anole::detail
