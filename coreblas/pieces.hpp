// How kernels cut their operands up. Any kind of tile with a `view` will do.
#pragma once

#include "coreblas/options.hpp"

namespace anole {

/// `count` rows, or columns, from `first` on.
template <class Block>
Block lines(bool rows, Block a, Index first, Index count) {
  return rows ? a.view(first, 0, count, a.cols) : a.view(0, first, a.rows, count);
}

/// A triangle's two diagonal blocks, and the rectangle between them.
template <class Block>
struct Halves {
  Block first, last, coupling;
};
template <class Block>
Halves<Block> halves(Uplo uplo, Block a, Index top) {
  const Index bottom = a.rows - top;
  return {a.view(0, 0, top, top), a.view(top, top, bottom, bottom),
          uplo == Uplo::Lower ? a.view(top, 0, bottom, top) : a.view(0, top, top, bottom)};
}

/// How a rank-k update reads its second factor, if it reads the first by `op`.
template <Scalar T>
Op mirror_op(bool hermitian, Op op) {
  return op != Op::NoTrans ? Op::NoTrans : hermitian ? adjoint_op<T> : Op::Trans;
}

}  // namespace anole
