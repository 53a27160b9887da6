// Prepares operands, so that the loop nests see only tiles that line up, and that BLAS can read.
#pragma once

#include "compute/auxiliary/elementwise.hpp"
#include "compute/core/checks.hpp"
#include "runtime/report.hpp"

namespace anole::detail {

/// A copy of the `uplo` part of A in a new workspace.
template <Scalar T>
Matrix<T> copy_like(Tasks& tasks, Uplo uplo, const Matrix<T>& a, const Axis& rows, const Axis& cols,
                    const MatrixBase& like) {
  Matrix<T> copy = workspace<T>(rows, cols, like);
  claim_memory(uplo, copy);
  if (tasks.engine().communicator().rank() == 0) {
    remark("a {} x {} operand in tiles of {} x {} is copied", a.rows(), a.cols(),
           Internals::storage(a).tile_rows, Internals::storage(a).tile_cols);
  }
  add(tasks, uplo, 1, a, 0, copy);
  return copy;
}

/// For an input that several routines read in turn: A itself, or a copy of its `uplo` part if the
/// first of them could overwrite it through `output`.
template <Scalar T>
Matrix<T> safe_from(Sequence& sequence, Uplo uplo, const Matrix<T>& a, const MatrixBase& output) {
  const bool same = &Internals::storage(a) == &Internals::storage(output);
  if (same ? !overlap(Uplo::General, a, output) : !share_tiles(a, output)) return a;
  Tasks tasks(sequence, "copy", {{a, uplo}});
  return copy_like(tasks, uplo, a, rows_of(a), cols_of(a), a);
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

/// As `conform`, for an input that is also read as its mirror.
template <Symmetry Kind, Scalar T>
Matrix<T> conform_with_mirror(Tasks& tasks, const Matrix<T>& a, const Axis& rows, const Axis& cols,
                              const MatrixBase& output, Uplo uplo = Uplo::General) {
  return readable(mirror(Kind, a), output) ? conform(tasks, a, rows, cols, output, uplo)
                                           : copy_like(tasks, uplo, a, rows, cols, output);
}

/// As `conform`, for an input that has no `trans` of its own in BLAS: it gets the two bits of
/// `like`.
template <Scalar T>
Matrix<T> conform_like(Tasks& tasks, const Matrix<T>& a, const Axis& rows, const Axis& cols,
                       const MatrixBase& like, const MatrixBase& output) {
  const bool fits = aligned(rows_of(a), rows) && aligned(cols_of(a), cols) &&
                    a.transposed() == like.transposed() && a.conjugated() == like.conjugated() &&
                    !share_tiles(a, output);
  return fits ? a : copy_like(tasks, Uplo::General, a, rows, cols, like);
}

/// Calls `update` on A, or on a copy of its `uplo` part if it is not cut as `rows` and `cols` are.
template <Scalar T>
void with_tiles(Tasks& tasks, Uplo uplo, const Matrix<T>& a, const Axis& rows, const Axis& cols,
                auto update) {
  if (aligned(rows_of(a), rows) && aligned(cols_of(a), cols)) return update(a);
  const Matrix<T> copy = copy_like(tasks, uplo, a, rows, cols, a);
  update(copy);
  add(tasks, uplo, 1, copy, 0, a);
}

/// How the square A is cut, or else a copy of it, so that the diagonal tiles are square.
inline Axis square_side(const Tasks& tasks, const MatrixBase& a) {
  if (aligned(rows_of(a), cols_of(a))) return rows_of(a);
  return {0, a.rows(), tasks.engine().tile_size(a.rows())};
}

/// Calls `update` on the square A, or on a copy of its `uplo` part if A's diagonal tiles are not
/// square.
template <Scalar T>
void with_square_tiles(Tasks& tasks, Uplo uplo, const Matrix<T>& a, auto update) {
  const Axis side = square_side(tasks, a);
  with_tiles(tasks, uplo, a, side, side, update);
}

/// Calls `update` on B, or on a copy whose rows are cut as those of the square A. Next to a thin B,
/// A is the larger one, so B is the one to be cut anew.
template <Scalar T>
void with_rows_of(Tasks& tasks, const MatrixBase& a, const Matrix<T>& b, auto update) {
  const bool pays = aligned(rows_of(a), cols_of(a)) && b.cols() < b.rows();
  with_tiles(tasks, Uplo::General, b, rows_of(pays ? a : b), cols_of(b), update);
}

}  // namespace anole::detail
