// Element-wise steps that other algorithms build on.
#pragma once

#include "compute/core/tasks.hpp"

namespace anole::detail {

/// The first place after `index` at which the side is cut.
inline Index next_cut(const Axis& side, Index index) { return side.start(side.tile_of(index) + 1); }

/// Calls `visit(part, x, y)` for each piece of the `uplo` part that lies within one tile of A and
/// one of B, with its views in the two. A is only read.
template <Scalar From, Scalar To>
void for_each_piece(Tasks& tasks, Uplo uplo, const Matrix<From>& a, const Matrix<To>& b,
                    auto visit) {
  for (Index col = 0, cols = 0; col < b.cols(); col += cols) {
    cols = std::min(next_cut(cols_of(a), col), next_cut(cols_of(b), col)) - col;
    for (Index row = 0, rows = 0; row < b.rows(); row += rows) {
      rows = std::min(next_cut(rows_of(a), row), next_cut(rows_of(b), row)) - row;
      if (const auto part = part_of(uplo, row, col, rows, cols)) {
        visit(*part, a.view(row, col, rows, cols), b.view(row, col, rows, cols));
      }
    }
    if (col + cols == next_cut(cols_of(a), col)) {
      tasks.flush(a.view(0, col, a.rows(), cols));
      tasks.end_step();
    }
  }
}

/// A = alpha A on the `uplo` part. With alpha = 0, A is not read.
template <Scalar T>
void scale(Tasks& tasks, Uplo uplo, Value<T> alpha, Matrix<T> a, bool hermitian = false);

/// B = alpha A + beta B on the `uplo` part, for any two tilings that share no tile.
template <Scalar T>
void add(Tasks& tasks, Uplo uplo, Value<T> alpha, Matrix<T> a, Value<T> beta, Matrix<T> b);

}  // namespace anole::detail
