// The steps of divide and conquer that take O(n) work for a level: deflation and sorting.
#pragma once

#include <span>
#include <vector>

#include "coreblas/secular.hpp"

namespace anole::secular {

/// A singular value below this is zero: a merge raises a zero to nearly as much.
inline constexpr double least_singular_value = 0x1p-90;

/// Some rows of a matrix whose largest element has been scaled to between 1 and 2.
///
/// A node of a tridiagonal matrix lacks |e| at each end of its diagonal, which a merge puts back.
/// A node of a bidiagonal one lacks its last row, which joins it to the next node, unless there is
/// none. Its first value is then negative, and stands for that row and for the null vector.
struct Rows {
  Kind kind;
  std::span<const double> d, e;
  double e_before;  ///< 0 for the first rows.
  bool last;        ///< Whether they end the matrix.
};

/// Takes the nodes of some rows up, a level at a time.
class Merger {
 public:
  /// Starts from single rows. The table has `table_rows`, which are no fewer.
  Merger(const Rows& rows, Index table_rows);

  /// Begins the level whose nodes have `width` rows, and returns its table for the passes.
  Tile<double> deflate(Index width);
  /// Ends it, with the results in that table.
  void finish();

  std::vector<Eigenpair> pairs;  ///< Each node's, in rising order.
  std::vector<Line> lines;       ///< Of the latest level.

 private:
  struct Found {
    Eigenpair pair;
    Line::Column column;
  };
  struct Scan;

  void deflate(Index begin, Index middle, Index end);
  void finish(Index begin, Index end);

  Rows rows_;
  Index width_ = 0;
  std::vector<double> numbers_;
  Tile<double> table_;
  std::vector<Index> pole_of_;  // for each row
  std::vector<Found> found_;    // a merge's deflated vectors, and then its roots' vectors
};

/// Solves the rows on one core. The tile has a column for each: room for the lines of a leaf, or
/// none, and then an Eigenpair.
void solve_leaf(const Rows& rows, Tile<double> leaf);

}  // namespace anole::secular
