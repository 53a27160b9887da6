// A tile in an OpenCL buffer.
#pragma once

#include <anole/types.hpp>

#include "coreblas/scalar.hpp"

struct _cl_mem;

namespace anole::clblas {

/// The letter of T's precision.
template <Scalar T>
inline constexpr char precision = pick<T>('s', 'd', 'c', 'z');

/// Like Tile, but OpenCL has no pointers into a buffer.
template <class T>
struct Block {
  _cl_mem* buffer;
  Index offset;  ///< Elements.
  Index rows, cols, ld;

  [[nodiscard]] Block view(Index row, Index col, Index height, Index width) const {
    return {buffer, offset + row + col * ld, height, width, ld};
  }
  template <class Other>
  [[nodiscard]] Block<Other> as() const {
    return {buffer, offset, rows, cols, ld};
  }
  [[nodiscard]] Block<const T> as_const() const { return as<const T>(); }
};

/// How our kernels address a block: element (i, j) is number `first + i * down + j * across`. So
/// one kernel serves a matrix, its transpose, and both in reverse order.
struct Walk {
  _cl_mem* buffer = nullptr;
  Index first = 0, down = 0, across = 0;

  template <class T>
  static Walk over(Block<T> a, bool transposed = false) {
    return {a.buffer, a.offset, transposed ? a.ld : 1, transposed ? 1 : a.ld};
  }
  /// From the last of `count` rows, or columns, to the first.
  [[nodiscard]] Walk upwards(Index count) const {
    return {buffer, first + (count - 1) * down, -down, across};
  }
  [[nodiscard]] Walk leftwards(Index count) const {
    return {buffer, first + (count - 1) * across, down, -across};
  }
};

}  // namespace anole::clblas
