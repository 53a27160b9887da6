// The door to the loop nests: they see only tiles that line up, and that BLAS can read.
#pragma once

#include "compute/elementwise.hpp"

namespace anole::detail {

/// A copy of the `uplo` part of A in a new workspace.
template <Scalar T>
Matrix<T> copy_like(Tasks& tasks, Uplo uplo, const Matrix<T>& a, const Axis& rows, const Axis& cols,
                    const MatrixBase& like) {
  Matrix<T> copy = workspace<T>(rows, cols, like);
  add(tasks, uplo, 1, a, 0, copy);
  return copy;
}

/// Tasks undo the output's two bits on all operands. BLAS cannot read an input that is then
/// conjugated but not transposed.
inline bool readable(const MatrixBase& input, const MatrixBase& output) {
  return input.transposed() != output.transposed() || input.conjugated() == output.conjugated();
}

/// The input A itself if it is cut as `rows` and `cols` are and suits `output`; otherwise a copy.
template <Scalar T>
Matrix<T> conform(Tasks& tasks, const Matrix<T>& a, const Axis& rows, const Axis& cols,
                  const MatrixBase& output, Uplo uplo = Uplo::General) {
  const bool fits = aligned(rows_of(a), rows) && aligned(cols_of(a), cols) && readable(a, output) &&
                    !share_tiles(a, output);
  return fits ? a : copy_like(tasks, uplo, a, rows, cols, output);
}

/// Calls `update` on the square A, or on a copy of its `uplo` part if A's diagonal tiles are not
/// square.
template <Scalar T>
void with_square_tiles(Tasks& tasks, Uplo uplo, const Matrix<T>& a, auto update) {
  if (aligned(rows_of(a), cols_of(a))) return update(a);
  const Axis side{0, a.rows(), tasks.engine().tile_size(a.rows())};
  const Matrix<T> copy = copy_like(tasks, uplo, a, side, side, a);
  update(copy);
  add(tasks, uplo, 1, copy, 0, a);
}

}  // namespace anole::detail
