// The tiles of one matrix, as a back end sees them.
#pragma once

#include <algorithm>
#include <anole/types.hpp>
#include <functional>

struct CUstream_st;

namespace anole::runtime {

/// A tile's place in memory. Without an address, the back end allocates the tile on demand.
struct Location {
  void* address = nullptr;
  Index ld = 0;
  int gpu = -1;  ///< CUDA's number for it, unless this is host memory.
  /// The tile's first use after a wait follows the work that the program has put on this stream.
  CUstream_st* stream = nullptr;

  /// The place of element (row, col), if each has so many bytes.
  [[nodiscard]] Location at(Index row, Index col, Index element) const {
    return {static_cast<char*>(address) + (row + col * ld) * element, ld, gpu, stream};
  }
};

/// The block-cyclic distribution over a row-major p x q grid.
struct Cycle {
  int p, q;

  int operator()(Index i, Index j) const { return static_cast<int>(i % p * q + j % q); }
};

struct Array {
  Index rows, cols;
  Index tile_rows, tile_cols;
  Index element;  ///< Bytes.
  std::function<int(Index, Index)> owner;
  std::function<Location(Index, Index)>
      home{};          ///< Asked for this rank's tiles only; may be empty.
  Index first_id = 0;  ///< Tiles are numbered alike on all ranks, and no number is used twice.
  /// Which of its owner's devices a tile belongs to. If empty, that of the first task to write it.
  std::function<int(Index, Index)> device{};
  /// Its tiles lie in one column-major block, a slab. Without a `home`, they may: the back end
  /// decides when they are first used.
  bool contiguous = false;
  bool on_gpu = false;  ///< That block is the program's, and in device memory.

  [[nodiscard]] Index mt() const { return (rows + tile_rows - 1) / tile_rows; }
  [[nodiscard]] Index nt() const { return (cols + tile_cols - 1) / tile_cols; }
};

struct TileRef {
  const Array* array;
  Index i, j;

  [[nodiscard]] Index id() const { return array->first_id + i + j * array->mt(); }
  [[nodiscard]] Index rows() const {
    return std::min(array->tile_rows, array->rows - i * array->tile_rows);
  }
  [[nodiscard]] Index cols() const {
    return std::min(array->tile_cols, array->cols - j * array->tile_cols);
  }
  [[nodiscard]] Index bytes() const { return rows() * cols() * array->element; }
  [[nodiscard]] int owner() const { return array->owner(i, j); }
  [[nodiscard]] Location home() const { return array->home ? array->home(i, j) : Location{}; }
};

/// Finds a tile's memory, and allocates it if it has none.
using Locator = std::function<Location(TileRef)>;

/// The part of a tile that a task sees. In a direct call, it may reach on through the tile's slab.
struct Window {
  Index row, col, rows, cols;

  /// This part of the tile at `home`.
  [[nodiscard]] Tile<void> of(Location home, Index element) const {
    return {home.at(row, col, element).address, rows, cols, home.ld};
  }
};

}  // namespace anole::runtime
