// The panel of an LU factorization, and row interchanges.
#pragma once

#include <vector>

#include "clblas/laswp.hpp"
#include "compute/core/codelet.hpp"
#include "coreblas/lu.hpp"
#include "cudablas/lu.hpp"

namespace anole::detail {

using runtime::Tiles;

/// Of an m x n factorization.
template <Scalar T>
double getrf_flops(double m, double n) {
  const double side = std::min(m, n);
  return flops_per_fma<T> * side * side * (std::max(m, n) - side / 3) / 2;
}

/// A column of tiles, without either bit.
template <Scalar T>
struct Getrf {
  static constexpr auto name = "getrf";
  Index offset;  ///< Of the panel in the matrix, which makes its info the matrix's.
  bool tensor_float = false;

  Index cpu(Tile<int> pivots, Tiles<T> panel) const {
    const Index info = coreblas::getrf<T>(panel.listed(), pivots.data);
    return info == 0 ? 0 : offset + info;
  }
  void cuda(Queue& queue, Tile<int> pivots, Tiles<T> panel) const {
    cudablas::getrf<T>(queue, panel.listed(), pivots.data, offset, tensor_float);
  }
};

/// One tile. Its transpose would have the unit diagonal in the other factor, so it has no such bit.
template <Scalar T>
struct GetrfNopiv {
  static constexpr auto name = "getrf_nopiv";
  Index offset;

  auto access() const { return std::array{Update}; }
  double flops(Shape a) const { return getrf_flops<T>(a.rows, a.cols); }
  Index cpu(Tile<T> a) const {
    const Index info = coreblas::getrf<T>({&a, 1}, nullptr);
    return info == 0 ? 0 : offset + info;
  }
  void cuda(Queue& queue, Tile<T> a) const { cudablas::getrf_nopiv(queue, a, offset); }
};

/// All interchanges of a direct call on cores.
template <Scalar T>
struct SwapRows {
  static constexpr auto name = "laswp";
  bool undo;

  void cpu(Tile<const int> pivots, Tile<T> a) const { coreblas::swap_rows(a, pivots, undo); }
};

/// All of a direct solve on cores.
template <Scalar T>
struct Getrs {
  static constexpr auto name = "getrs";

  void cpu(Tile<const int> pivots, Tile<const T> a, Tile<T> b) const {
    coreblas::getrs(a, pivots.data, b);
  }
};

struct TracePivots {
  static constexpr auto name = "trace_pivots";
  bool undo;

  void cpu(Tile<const int> pivots, Tile<int> moves) const {
    coreblas::trace_pivots(pivots, undo, moves);
  }
  void cuda(Queue& queue, Tile<const int> pivots, Tile<int> moves) const {
    cudablas::trace_pivots(queue, pivots, undo, moves);
  }
};

/// An Exchange, with the number of an operand in place of each address.
template <Scalar T>
struct Laswp {
  static constexpr auto name = "laswp";
  struct Place {
    int operand = -1;
    Index first = 0;
    Index skipped = 0;  ///< Rows of the operand that come before `first`.
    bool packed = false;
  };
  Place block, buffer;
  std::vector<Place> tiles;
  Index cols, shift, height;
  bool transposed;  ///< Holds for all operands but buffers.

  void cpu(Tile<const int> moves, Tiles<T> operands) const {
    std::vector<Rows<T>> table;
    coreblas::laswp(resolve(moves, operands, table));
  }
  void cuda(Queue& queue, Tile<const int> moves, Tiles<T> operands) const {
    std::vector<Rows<T>> table;
    cudablas::laswp(queue, resolve(moves, operands, table), std::ssize(tiles));
  }
  void opencl(clblas::Queue& queue, Block<const int> moves, runtime::Blocks<T> operands) const {
    const auto rows = [&](const Place& place) -> clblas::Rows {
      if (place.operand < 0) return {};
      auto walk = clblas::Walk::over(operands[place.operand], transposed && !place.packed);
      walk.first += place.skipped * walk.down;
      return {walk, place.first, place.packed};
    };
    clblas::Exchange exchange{moves, cols, rows(block), rows(buffer), {}, shift, height};
    for (const Place& place : tiles) exchange.tiles.push_back(rows(place));
    clblas::laswp<T>(queue, exchange);
  }

  Exchange<T> resolve(Tile<const int> moves, Tiles<T> operands, std::vector<Rows<T>>& table) const {
    const auto rows = [&](const Place& place) -> Rows<T> {
      if (place.operand < 0) return {};
      const Tile<T> tile = operands[place.operand];
      const bool flipped = transposed && !place.packed;
      const Index down = flipped ? tile.ld : 1;
      return {tile.data + place.skipped * down, place.first, down, flipped ? 1 : tile.ld,
              place.packed};
    };
    for (const Place& place : tiles) table.push_back(rows(place));
    return {moves.rows,   cols,         &moves(0, 0), &moves(0, 1), rows(block),
            rows(buffer), table.data(), shift,        height};
  }
};

}  // namespace anole::detail
