// What trmm and trsm do before their loop nests.
#pragma once

#include "compute/core/checks.hpp"
#include "compute/core/conform.hpp"

namespace anole::detail {

/// Calls `nest(tasks, uplo, diag, alpha, a, b)`, with A on the left and tiles that line up.
template <Scalar T>
void with_triangle_on_left(Sequence& sequence, const char* name, Side side, Uplo uplo, Diag diag,
                           T alpha, const Matrix<T>& a, const Matrix<T>& b, auto nest) {
  require_triangle("A", uplo, a);
  const Index order = side == Side::Left ? b.rows() : b.cols();
  require_size("A", a, order, order);
  if (side == Side::Right) {
    return with_triangle_on_left(sequence, name, Side::Left, flip(uplo), diag, alpha, transpose(a),
                                 transpose(b), nest);
  }
  Tasks tasks(sequence, {name, diag, alpha}, {{a, uplo}, b});
  if (alpha == T{0} || b.cols() == 0) return scale(tasks, Uplo::General, 0, b);
  tasks.expect<T>(0.5, b.rows(), b.cols(), b.rows());

  with_rows_of(tasks, a, b, [&](const Matrix<T>& b) {
    nest(tasks, uplo, diag, alpha, conform(tasks, a, rows_of(b), rows_of(b), b, uplo), b);
  });
}

}  // namespace anole::detail
