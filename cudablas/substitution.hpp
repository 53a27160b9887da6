// Real triangular solves of small order with many right-hand sides, in one kernel. cuBLAS needs
// dozens of launches for the same, and the thread that drives the GPU cannot keep up with those.
#pragma once

#include "coreblas/options.hpp"
#include "cudablas/queue.hpp"

namespace anole::cudablas {

inline constexpr Index substitution_order = 256;

/// trsm, for an A of at most that order. The arithmetic is in double precision, whatever R is. It
/// needs `features().fp64_mma`.
template <std::floating_point R>
void substitute(Queue& queue, Side side, Uplo uplo, Op op, Diag diag, double alpha, Tile<const R> a,
                Tile<R> b);

/// The inverses of op(A)'s diagonal blocks of that order, which divides A's, one after the other.
void invert_leaves(Queue& queue, Uplo uplo, Op op, Diag diag, Tile<const float> a, float* inverses);

}  // namespace anole::cudablas
