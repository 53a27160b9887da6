// Copies between a small matrix and the memory of the rank that has its tiles. Unlike those to a
// wrapped array, they can be part of a direct call on a GPU.
#pragma once

#include "compute/core/codelet.hpp"
#include "compute/core/tasks.hpp"
#include "cudablas/queue.hpp"

namespace anole::detail {

template <Scalar T>
struct ArrayCopy {
  static constexpr auto name = "array_copy";
  Tile<T> array;
  Access to_tile;  ///< Read, or Write.

  auto access() const { return std::array{to_tile}; }
  void cpu(Tile<T> tile) const {
    const auto [from, to] = ends(tile);
    for (Index j = 0; j < tile.cols; ++j) std::copy_n(&from(0, j), tile.rows, &to(0, j));
  }
  void cuda(Queue& queue, Tile<T> tile) const {
    const auto [from, to] = ends(tile);
    cudablas::transfer(queue, {from.data, from.rows, from.cols, from.ld},
                       {to.data, to.rows, to.cols, to.ld}, sizeof(T));
  }

 private:
  [[nodiscard]] std::pair<Tile<T>, Tile<T>> ends(Tile<T> tile) const {
    return to_tile == Read ? std::pair(tile, array) : std::pair(array, tile);
  }
};

/// Reads or writes A, which has neither bit. The array must last until the next wait.
template <Scalar T>
void copy_with_host(Tasks& tasks, Access access, const Matrix<T>& a, Tile<T> array) {
  for_each_tile(Uplo::General, a, [&](const Matrix<T>& tile, Part /*all*/, Index row, Index col) {
    tasks.submit(ArrayCopy<T>{array.view(row, col, tile.rows(), tile.cols()), access}, tile);
  });
}

}  // namespace anole::detail
