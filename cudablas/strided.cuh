// Signed strides turn every variant of trsm into one with a lower triangle on the left.
#pragma once

#include "coreblas/options.hpp"

namespace anole::cudablas {

template <class T>
struct Strided {
  T* data;
  Index row_stride, col_stride;
  constexpr T& operator()(Index i, Index j) const { return data[i * row_stride + j * col_stride]; }
};

/// Conjugation is left to the kernel.
class AsLowerLeft {
 public:
  AsLowerLeft(Side side, Uplo uplo, Op op)
      : left_(side == Side::Left),
        transposed_((op != Op::NoTrans) == left_),
        reversed_((uplo == Uplo::Lower) == transposed_) {}

  template <class T>
  [[nodiscard]] Strided<T> triangle(Tile<T> a) const {
    const Strided<T> x{a.data, transposed_ ? a.ld : 1, transposed_ ? 1 : a.ld};
    return reversed_ ? Strided<T>{&x(a.rows - 1, a.rows - 1), -x.row_stride, -x.col_stride} : x;
  }

  /// The right-hand sides, as columns.
  template <class T>
  [[nodiscard]] Strided<T> sides(Tile<T> b) const {
    const Strided<T> x{b.data, left_ ? 1 : b.ld, left_ ? b.ld : 1};
    const Index last = (left_ ? b.rows : b.cols) - 1;
    return reversed_ ? Strided<T>{&x(last, 0), -x.row_stride, x.col_stride} : x;
  }

 private:
  bool left_, transposed_;
  bool reversed_;  // the triangle is an upper one, so the unknowns count from the end
};

}  // namespace anole::cudablas
