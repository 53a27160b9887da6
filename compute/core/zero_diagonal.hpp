// LAPACK's test for a singular triangle: `info` is the place of the first zero on its diagonal.
#pragma once

#include "compute/core/tasks.hpp"
#include "cudablas/elementwise.hpp"

namespace anole::detail {

template <Scalar T>
struct ZeroOnDiagonal {
  static constexpr auto name = "zero_diag";
  Index offset;  ///< Of the block in the matrix, which makes its info the matrix's.

  auto access() const { return std::array{Read}; }
  Index cpu(Tile<const T> a) const {
    for (Index k = 0; k < a.rows; ++k) {
      if (a(k, k) == T{0}) return offset + k + 1;
    }
    return 0;
  }
  void cuda(Queue& queue, Tile<const T> a) const { cudablas::report_zero_pivot(queue, a, offset); }
};

/// Submits the test, for a square A in any tiles.
template <Scalar T>
void check_diagonal(Tasks& tasks, const Matrix<T>& a) {
  for (Index k = 0, n = a.rows(), width = 0; k < n; k += width) {
    const Matrix<T> rest = a.view(k, k, n - k, n - k);
    width = std::min(rest.row_start(1), rest.col_start(1));
    tasks.submit(ZeroOnDiagonal<T>{k}, rest.view(0, 0, width, width));
  }
}

/// Waits for the test. If the triangle is not singular, it then calls `invert(sequence)`, and
/// waits.
template <Scalar T>
Index invert_unless_singular(Sequence& sequence, Uplo uplo, const Matrix<T>& a, auto invert) {
  {
    Tasks tasks(sequence, "check diagonal", {{a, uplo}});
    check_diagonal(tasks, a);
  }
  if (const Index info = sequence.wait()) return info;
  invert(sequence);
  return sequence.wait();
}

}  // namespace anole::detail
