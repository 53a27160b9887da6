// Pivots in tiles, and the tasks that apply them.
#pragma once

#include <anole/lu.hpp>

#include "compute/tasks.hpp"

namespace anole::detail {

using Owner = std::function<int(Index, Index)>;

/// A new matrix of `Element` that is cut as `rows` and `cols` are, with tile (i, j) on rank
/// `owner(i, j)`. Only the tiles that are used take memory.
template <class Element>
auto workspace_on(const Sequence& sequence, const Axis& rows, const Axis& cols, Owner owner) {
  const Index top = rows.offset % rows.tile;
  const Index left = cols.offset % cols.tile;
  const auto storage =
      std::make_shared<Storage>(Internals::engine(sequence), top + rows.size, left + cols.size,
                                sizeof(Element), Layout{rows.tile, cols.tile});
  storage->owner = std::move(owner);
  if constexpr (Scalar<Element>) {
    return Internals::matrix<Element>(storage).view(top, left, rows.size, cols.size);
  } else {
    return Internals::view(Internals::untyped(storage), top, left, rows.size, cols.size);
  }
}

/// A side of one tile.
inline Axis uncut(Index size) { return {0, size, size}; }

inline Owner only_rank(int rank) {
  return [rank](Index /*i*/, Index /*j*/) { return rank; };
}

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
  Matrix<T> parcels_;  // tile (i, j) is on the same rank as A's
};

}  // namespace anole::detail
