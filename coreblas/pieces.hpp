// How kernels cut their operands up. Any kind of tile with a `view` will do.
#pragma once

#include <utility>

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

/// About half of `order`, in whole leaves.
inline Index first_half(Index order, Index leaf) { return (order + leaf - 1) / leaf / 2 * leaf; }

/// trsm, which halves the triangle until it is small enough for `solve(alpha, a, b)`. That leaves
/// nearly all the work to `gemm`, which takes BLAS's arguments.
template <Scalar T, class Triangle, class Block>
void solve_by_halves(Side side, Uplo uplo, Op op, T alpha, Triangle a, Block b, Index leaf,
                     const auto& solve, const auto& gemm) {
  if (a.rows <= leaf) return solve(alpha, a, b);
  const bool left = side == Side::Left;
  auto [first, last, coupling] = halves(uplo, a, first_half(a.rows, leaf));
  Block early = lines(left, b, 0, first.rows);
  Block late = lines(left, b, first.rows, last.rows);
  if (((uplo == Uplo::Lower) == (op == Op::NoTrans)) != left) {  // the last unknowns come first
    std::swap(first, last);
    std::swap(early, late);
  }
  solve_by_halves(side, uplo, op, alpha, first, early, leaf, solve, gemm);
  if (left) {
    gemm(op, Op::NoTrans, T{-1}, coupling, early.as_const(), alpha, late);
  } else {
    gemm(Op::NoTrans, op, T{-1}, early.as_const(), coupling, alpha, late);
  }
  solve_by_halves(side, uplo, op, T{1}, last, late, leaf, solve, gemm);
}

/// How a rank-k update reads its second factor, if it reads the first by `op`.
template <Scalar T>
Op mirror_op(bool hermitian, Op op) {
  return op != Op::NoTrans ? Op::NoTrans : hermitian ? adjoint_op<T> : Op::Trans;
}

}  // namespace anole
