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

/// G = A^H A + beta G, or A A^H. A GPU may set both triangles: its gemm splits a long sum among
/// the multiprocessors, and its herk does not.
template <Scalar T>
void add_gram(bool transposed, Tile<const T> a, T beta, Tile<T> g, auto&... queue) {
  constexpr Index fills_a_gpu = 1024;
  const Op op = transposed ? Op::NoTrans : adjoint_op<T>;
  if (sizeof...(queue) > 0 && g.rows < fills_a_gpu) {
    return gemm<T>(queue..., op, mirror_op<T>(true, op), 1, a, a, beta, g);
  }
  rank_k<T>(queue..., true, transposed ? Uplo::Lower : Uplo::Upper, op, 1, a, beta, g);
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

/// geqrt by one or two passes of Cholesky QR, given the upper triangle of A^H A in T. `work` holds
/// three squares. The last pass's Q is formed only in the top square: V takes one solve instead.
template <Scalar T>
void geqrt_by_cholesky(int passes, Tile<T> a, Tile<T> t, T* work, auto&... queue) {
  const Index n = a.cols;
  const auto square = [=](int k) { return Tile<T>{work + k * padded(n * n), n, n, n}; };
  const Tile<T> factor = square(0);
  const Tile<T> r = square(1);
  const Tile<T> q = square(2);
  const auto cholesky = [&] {
    potrf<T>(queue..., Uplo::Upper, factor);
    laset<T>(queue..., Part{Uplo::Lower, -1}, 0, 0, factor);
  };
  const auto divide = [&](Tile<T> b) {
    trsm<T>(queue..., Side::Right, Uplo::Upper, Op::NoTrans, Diag::NonUnit, 1, factor.as_const(),
            b);
  };
  const auto multiply = [&](Tile<T> left, Tile<T> b) {
    trmm<T>(queue..., Side::Left, Uplo::Upper, Op::NoTrans, Diag::NonUnit, 1, left.as_const(), b);
  };

  copy(false, t, factor, queue...);
  cholesky();
  copy(false, factor, r, queue...);
  if (passes == 2) {
    divide(a);
    add_gram<T>(false, a.as_const(), 0, factor, queue...);
    cholesky();
    multiply(factor, r);
  }
  copy(false, a.view(0, 0, n, n), q, queue...);
  divide(q);
  reconstruct(q, r, t, queue...);
  multiply(q, factor);
  divide(a.view(n, 0, a.rows - n, n));
  copy(false, r, a.view(0, 0, n, n), queue...);
}

}  // namespace anole::detail::either
