// Distributions other than a grid.
#pragma once

#include <anole/context.hpp>
#include <string>
#include <vector>

namespace anole {

/// A table of ranks that repeats over a matrix's tiles. Assign it to `Layout::owner`.
class ANOLE_API Distribution {
 public:
  /// The table in rank 0's file: its numbers of rows and columns, then its ranks row by row.
  /// Collective: every rank gets the table, or the same Error, which names the line.
  static Distribution read(const Context& context, const std::string& path);

  /// The symmetric block-cyclic distribution, under which Cholesky sends less than on any grid.
  /// `ranks` is r (r - 1) / 2, or r r / 2 for an even r, and at most 32768; for another number, the
  /// Error names the nearest that work.
  static Distribution symmetric(int ranks);

  /// The rows of the table.
  [[nodiscard]] int rows() const { return rows_; }
  /// The columns of the table.
  [[nodiscard]] int cols() const { return cols_; }
  /// The rank of tile (i, j); neither is negative.
  int operator()(Index i, Index j) const { return ranks_[i % rows_ * cols_ + j % cols_]; }

 private:
  Distribution(int rows, int cols, std::vector<int> ranks)
      : rows_(rows), cols_(cols), ranks_(std::move(ranks)) {}

  int rows_, cols_;
  std::vector<int> ranks_;  // row by row
};

}  // namespace anole
