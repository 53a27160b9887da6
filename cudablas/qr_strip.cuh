// What the blocks that factor one strip share. qr_strips.cu describes the method.
#pragma once

#include "cudablas/reduce.cuh"

namespace anole::cudablas::strips {

inline constexpr int warps = 8, threads = warps * warp;

/// The arithmetic is in double precision, whatever N is.
template <class N>
using Wide = std::conditional_t<std::floating_point<N>, double, Pair<double>>;

template <class To, class From>
constexpr To converted(From x) {
  return compose<To>(parts(x).real, parts(x).imag);
}

/// Within a factor of 2 of the modulus, and with no square that could leave the range.
template <class X>
__device__ double size_of(X x) {
  if constexpr (std::floating_point<X>) {
    return fabs(x);
  } else {
    return fabs(x.real) + fabs(x.imag);
  }
}

/// A warp adds an 8 x 4 by 4 x 8 product to a square. Lane 4 g + t holds a(g, t), b(t, g), and
/// c(g, 2 t) and its right neighbour.
__device__ inline void multiply_add(double& left, double& right, double a, double b) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
      : "+d"(left), "+d"(right)
      : "d"(a), "d"(b));
#else
  const int t = threadIdx.x % 4;
  for (int k = 0; k < 4; ++k) {
    const double factor = broadcast(a, threadIdx.x - t + k);
    left += factor * broadcast(b, 8 * t + k);
    right += factor * broadcast(b, 8 * t + 4 + k);
  }
#endif
}
__device__ inline void multiply_add(Pair<double>& left, Pair<double>& right, Pair<double> a,
                                    Pair<double> b) {
  multiply_add(left.real, right.real, a.real, b.real);
  multiply_add(left.imag, right.imag, a.real, b.imag);
  multiply_add(left.real, right.real, -a.imag, b.imag);
  multiply_add(left.imag, right.imag, a.imag, b.real);
}

/// Upper triangles are kept as squares of this order, each by columns.
inline constexpr int side = 8;
constexpr unsigned packed(unsigned i, unsigned j) {
  const unsigned across = j / side;
  return ((across * (across + 1) / 2 + i / side) * side + j % side) * side + i % side;
}

/// It starts as zeros.
struct Progress {
  unsigned tickets;  ///< That blocks have drawn.
  unsigned long long
      ended;                ///< The tickets that are done, plus 2^32 times all, once that is known.
  int first, done;          ///< The last round has made these reflectors.
  int exponents[2 * warp];  ///< What is left of each column has been divided by such a power of 2.
};

/// A has at most `Width` columns. B is A without its top square.
template <class N, int Width>
struct Strip {
  using X = Wide<N>;
  /// A sweep sums the triangle of B^H B, and after it, the sizes of each column's elements.
  static constexpr int triangle = packed(0, Width), sum_count = triangle + Width;

  Tile<N> a, t;
  int parts;  ///< Of B's rows.
  Progress* progress;
  X* products;   ///< By rows: tau on the diagonal, and V^H V above it.
  X* operation;  ///< The triangle M, such that the last round's reflectors turn B into B M.
  X* sums;       ///< Of all parts, and then of each.
};

}  // namespace anole::cudablas::strips
