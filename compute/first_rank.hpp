// For the steps that are done on the host, outside any task.
#pragma once

#include "control/tiling.hpp"

namespace anole::detail {

/// Rank 0's array as a matrix in the context of `like`, with as many rows to a tile.
template <Scalar T>
Matrix<T> on_first_rank(Tile<T> array, const MatrixBase& like) {
  const auto storage =
      std::make_shared<Storage>(Internals::storage(like).engine, array.rows, array.cols, sizeof(T),
                                Layout{rows_of(like).tile, cols_of(like).tile, {1, 1}});
  storage->alias(array.data, array.ld);
  return Internals::matrix<T>(storage);
}

}  // namespace anole::detail
