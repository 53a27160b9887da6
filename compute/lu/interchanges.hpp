// Pivots in tiles, and the tasks that apply them.
#pragma once

#include <anole/lu.hpp>

#include "compute/core/tasks.hpp"

namespace anole::detail {

/// What a Pivots stands for.
struct PivotTiles {
  MatrixBase distances;  ///< A column of `int`, as coreblas/exchange.hpp describes.
  Index first;           ///< The row of the first; those before it stay.
  Index rows;            ///< They concern no more rows than this.
  bool downward;         ///< None is negative.

  /// The `count` from row `row` on.
  [[nodiscard]] MatrixBase at(Index row, Index count) const {
    return Internals::view(distances, row - first, 0, count, 1);
  }

  /// Null for an empty list.
  static const PivotTiles* of(const Pivots& pivots) { return pivots.tiles_.get(); }
  operator Pivots() const {
    Pivots pivots;
    pivots.tiles_ = std::make_shared<const PivotTiles>(*this);
    return pivots;
  }
};

/// As the public constructor, with a new sequence in place of its context.
Pivots pivots_from_lapack(Sequence sequence, std::span<const int> ipiv);

/// Throws unless the pivots can be applied to `rows` rows in the sequence's context.
void require_fit(const Sequence& sequence, const Pivots& pivots, Index rows, const char* what);

/// The interchanges of a block of rows, which lies in one tile of the pivots and one tile row of A.
template <Scalar T>
class Interchanges {
 public:
  Interchanges(Tasks& tasks, const PivotTiles& pivots, Index first, Index count,
               Direction direction, const Matrix<T>& a);

  /// Applies them to tile column j.
  void apply(Index j) const;

 private:
  Tasks& tasks_;
  Matrix<T> a_;
  Index first_, count_;
  Index first_tile_;  // the rows above it stay
  MatrixBase moves_;
  Matrix<T> buffers_;  // tile (i, j) is on the same rank as A's
};

}  // namespace anole::detail
