// What the blocks that factor one strip share. qr_strips.cu describes the method.
#pragma once

#include "cudablas/qr_arithmetic.cuh"

namespace anole::cudablas::strips {

inline constexpr int warps = 8, threads = warps * warp;

/// Upper triangles are kept as squares of this order, each by columns.
inline constexpr int side = 8;
constexpr unsigned packed(unsigned i, unsigned j) {
  const unsigned across = j / side;
  return ((across * (across + 1) / 2 + i / side) * side + j % side) * side + i % side;
}

/// A few adjacent lanes hold each line of a square in their registers.
template <int Width>
struct Lines {
  static constexpr int lanes = threads / Width, held = Width / lanes;
  unsigned line = (threadIdx.y * warp + threadIdx.x) / lanes, lane = threadIdx.x % lanes;

  /// Where in the line this lane's element e is.
  [[nodiscard]] __device__ unsigned place(unsigned e) const { return e * lanes + lane; }

  /// The line's sum of `term(e)`.
  __device__ auto sum(auto term) const {
    decltype(term(0)) sums[2] = {};
#pragma unroll
    for (int e = 0; e < held; ++e) sums[e % 2] = sums[e % 2] + term(e);
    auto total = sums[0] + sums[1];
#pragma unroll
    for (int distance = 1; distance < lanes; distance *= 2)
      total = total + from_lane(total, distance);
    return total;
  }
};

/// What one block does in a round, between the sweeps.
enum class Action { Reflect, Rescale, Orthogonalize };

/// It starts as zeros.
struct Progress {
  unsigned tickets;          ///< That blocks have drawn.
  unsigned long long ended;  ///< The tickets done, plus 2^32 times their number once it is known.
  Action last;
  int before, done;         ///< The reflectors before the last action, and after it.
  int passes;               ///< Of Cholesky QR.
  int exponents[2 * warp];  ///< What is left of each column has been divided by such a power of 2.
};

/// A has at most `Width` columns. B is what lies below its top square in memory, and B C is what
/// belongs there. The triangle C is the identity unless the last action was Orthogonalize.
template <class N, int Width>
struct Strip {
  using X = Wide<N>;
  /// A sweep sums the triangle of G = B^H B, and after it, the sizes of each column's elements.
  static constexpr int triangle = packed(0, Width), sum_count = triangle + Width;

  Tile<N> a, t;
  int parts;  ///< Of B's rows.
  Progress* progress;
  X* products;  ///< By rows: tau on the diagonal, and V^H V above it.
  X* factor;    ///< C, by columns.
  /// The triangles M and U. The next sweep turns B into B M, or after Orthogonalize, into
  /// B (I - U)^-1 M. U has zeros on its diagonal.
  X* operation;
  X* sums;  ///< Of all parts, and then of each.
};

}  // namespace anole::cudablas::strips
