// y = A x, or y += A x, for several tiles of one stored column of a Hermitian A, and their mirror
// images. x and y are whole vectors.
#pragma once

#include <vector>

#include "compute/codelets/common.hpp"
#include "coreblas/blas.hpp"
#include "coreblas/elementwise.hpp"
#include "cudablas/elementwise.hpp"
#include "cudablas/hemv.hpp"

namespace anole::detail {

template <Scalar T>
struct Hemv {
  static constexpr auto name = "hemv";
  Uplo uplo;
  Index col;                ///< Where all tiles start,
  std::vector<Index> rows;  ///< and where each does.
  bool adds;

  void cpu(Tile<const T> x, Tile<T> y, runtime::Tiles<const T> tiles) const {
    if (!adds) coreblas::laset<T>({}, 0, 0, y);
    for (std::size_t k = 0; k < tiles.size(); ++k) {
      const Tile<const T> a = tiles[k];
      const auto beside = [&](auto v) { return v.view(rows[k], 0, a.rows, 1); };
      const auto above = [&](auto v) { return v.view(col, 0, a.cols, 1); };
      if (rows[k] == col) {
        coreblas::symm<T>(true, Side::Left, uplo, 1, a, above(x), 1, beside(y));
        continue;
      }
      coreblas::gemm<T>(Op::NoTrans, Op::NoTrans, 1, a, above(x), 1, beside(y));
      coreblas::gemm<T>(adjoint_op<T>, Op::NoTrans, 1, a, beside(x), 1, above(y));
    }
  }
  void cuda(Queue& queue, Tile<const T> x, Tile<T> y, runtime::Tiles<const T> tiles) const {
    if (!adds) cudablas::laset<T>(queue, {}, 0, 0, y);
    std::vector<cudablas::PlacedTile<T>> placed(tiles.size());
    for (std::size_t k = 0; k < tiles.size(); ++k) placed[k] = {tiles[k], rows[k]};
    cudablas::hemv<T>(queue, uplo, placed, col, x.data, y.data);
  }
};

}  // namespace anole::detail
