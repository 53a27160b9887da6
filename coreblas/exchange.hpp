// Row interchanges as one parallel step, the same on the CPU and on the GPU.
//
// A pivot is stored as the distance from its row to the other one, so zero is no interchange. The
// pivots of a block of consecutive rows fetch rows from anywhere into the block, and every row that
// they push out of it started there. So two lists, as long as the block, describe them all.
#pragma once

#include <anole/types.hpp>

namespace anole {

/// How far the interchanges of a block move its row `start`; with `undo`, how far away the row was
/// that ends up there.
constexpr int follow(Tile<const int> pivots, bool undo, int start) {
  const int count = static_cast<int>(pivots.rows);
  int row = start;
  for (int step = 0; step < count; ++step) {
    const int one = undo ? count - 1 - step : step;
    const int other = one + pivots.data[one];
    row = row == one ? other : row == other ? one : row;
  }
  return row - start;
}

/// Rows from `first` on, in a tile that may be stored transposed.
template <class T>
struct Rows {
  T* data = nullptr;
  Index first = 0, row_stride = 0, col_stride = 0;
  /// Holds copies, each at its place in the block rather than at its place in the matrix.
  bool packed = false;

  struct Line {
    T* data;
    Index stride;
    constexpr T& operator[](Index col) const { return data[col * stride]; }
  };
  constexpr Line operator[](Index k) const { return {data + k * row_stride, col_stride}; }
};

/// One rank's part in the interchanges of a block, in one column of tiles.
template <class T>
struct Exchange {
  using Line = typename Rows<T>::Line;

  Index count, cols;   ///< The size of the block.
  const int* origins;  ///< For each row of the block, the distance to the row that replaces it,
  const int* destinations;  ///< and to the row that it replaces.
  Rows<T> block;
  /// Receives the rows for the block. Without data, they go into the block itself.
  Rows<T> buffer;
  /// Row r is in `tiles[(r + shift) / height]`, which has no data if it is not at hand.
  const Rows<T>* tiles;
  Index shift, height;

  /// The row that replaces row k of the block. Its data is null if it is not at hand.
  [[nodiscard]] constexpr Line incoming(Index k) const {
    const Index row = block.first + k + origins[k];
    const Rows<T>& tile = tiles[(row + shift) / height];
    if (tile.data == nullptr) return {};
    return tile[tile.packed ? k : row - tile.first];
  }

  /// The row that row k of the block replaces, if that is outside the block and on this rank.
  [[nodiscard]] constexpr Line outgoing(Index k) const {
    const Index row = block.first + k + destinations[k];
    const Rows<T>& tile = tiles[(row + shift) / height];
    const bool inside = block.first <= row && row < block.first + count;
    if (inside || tile.data == nullptr || tile.packed) return {};
    return tile[row - tile.first];
  }
};

}  // namespace anole
