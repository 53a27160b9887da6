// The steps of a QR panel that are sequences of kernels, written once for both kinds of worker.
#pragma once

#include "coreblas/blas.hpp"
#include "coreblas/elementwise.hpp"
#include "coreblas/householder.hpp"
#include "coreblas/together.hpp"
#include "cudablas/blas.hpp"
#include "cudablas/elementwise.hpp"
#include "cudablas/householder.hpp"

// A function that ends in a pack `queue` runs on the GPU if it gets one, and else on the CPU.
namespace anole::detail::either {

using namespace coreblas;
using namespace cudablas;

template <Scalar T>
void copy(bool transposed, Tile<T> from, Tile<T> to, auto&... queue) {
  geadd<T>(queue..., Part{}, Reading{transposed, false}, 1, from.as_const(), 0, to);
}

/// signed_lu, by halves.
template <Scalar T>
void eliminate(Tile<T> a, auto&... queue) {
  if (a.rows <= signed_lu_order) return signed_lu<T>(queue..., a);
  const Index top = first_half(a.rows, signed_lu_order);
  const Index rest = a.rows - top;
  const Tile<T> first = a.view(0, 0, top, top);
  const Tile<T> right = a.view(0, top, top, rest);
  const Tile<T> below = a.view(top, 0, rest, top);
  const Tile<T> last = a.view(top, top, rest, rest);
  eliminate(first, queue...);
  trsm<T>(queue..., Side::Left, Uplo::Lower, Op::NoTrans, Diag::Unit, 1, first.as_const(), right);
  trsm<T>(queue..., Side::Right, Uplo::Upper, Op::NoTrans, Diag::NonUnit, 1, first.as_const(),
          below);
  gemm<T>(queue..., Op::NoTrans, Op::NoTrans, -1, below.as_const(), right.as_const(), 1, last);
  eliminate(last, queue...);
}

template <Scalar T>
void reconstruct(Tile<T> q, Tile<T> r, Tile<T> t, auto&... queue) {
  eliminate(q, queue...);
  unpack_signed_lu<T>(queue..., q.as_const(), r, t);
  trsm<T>(queue..., Side::Right, Uplo::Lower, adjoint_op<T>, Diag::Unit, 1, q.as_const(), t);
}

}  // namespace anole::detail::either
