// The twins of coreblas/reduced.hpp, and products on the half-precision tensor cores.
#pragma once

#include "coreblas/options.hpp"
#include "coreblas/reduced.hpp"
#include "cudablas/queue.hpp"

namespace anole::cudablas {

void recast(Queue& queue, const ReducedTile& a, bool adds, const ReducedTile& b);

/// Factors of a matrix with a norm near 1 are scaled so much, which leaves room for them to grow.
inline constexpr float half_scale = 64;

/// C = alpha op(A) op(B) + beta C, for an A and a B in half precision.
void gemm_of_halves(Queue& queue, Op opa, Op opb, Index depth, float alpha, Tile<void> a,
                    Tile<void> b, float beta, Tile<float> c);

/// C = alpha (the sum of the terms' op(A) op(B)) + beta C, in s or c. The terms' elements are
/// rounded to half precision, in scratch memory; one beyond its range becomes Inf.
template <Scalar T>
void half_gemm(Queue& queue, Op opa, Op opb, float alpha, std::span<const ReducedTerm> terms,
               float beta, Tile<T> c);

/// The units on which `reduced_gemm` multiplies. The last two have the accuracy of single
/// precision.
enum class Multiplier { Half, Int8, Single };

template <Scalar T>
void reduced_gemm(Queue& queue, Multiplier multiplier, double alpha,
                  std::span<const ReducedTerm> terms, Tile<T> c);

}  // namespace anole::cudablas
