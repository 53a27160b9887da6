// A strip's work on the rows below its top square. A warp takes 8 rows at a time, from memory
// through both products and back, in its registers.
#pragma once

#include "cudablas/qr_strip.cuh"

namespace anole::cudablas::strips {

/// The rows that a block takes at once. Loads of 32 KiB hide the memory's latency.
template <class N, int Width>
inline constexpr int sweep_rows = (32 << 10) / Width / sizeof(Wide<N>);

/// All loads are in flight at once.
template <int Count, class X>
__device__ void copy_by_block(const X* from, X* to) {
  X held[(Count + threads - 1) / threads];
  const auto for_mine = [&](auto visit) {
#pragma unroll
    for (int e = 0; e * threads < Count; ++e) {
      if (const int k = e * threads + place_in_block(); k < Count) visit(held[e], k);
    }
  };
  for_mine([&](X& mine, int k) { mine = from[k]; });
  for_mine([&](X mine, int k) { to[k] = mine; });
}

/// This lane's two elements in square (i, j) of a triangle, as a factor of `multiply_add`.
__device__ inline unsigned pair_in(int i, int j) {
  return packed(i * side, j * side) + 2 * threadIdx.x;
}

/// Adds an ulp to half of a lane's elements. Where rows repeat, so do their rounding errors, and
/// what is left of a dependent column would stay dependent however often it was orthogonalized.
template <class X, int Across>
__device__ void dither(X (&b)[Across][2], Index top) {
  unsigned bits = static_cast<unsigned>(top) * 4 + threadIdx.x;
  for (const unsigned odd : {0x9e3779b1U, 0x85ebca6bU, 0xc2b2ae35U})
    bits = (bits ^ bits >> 15) * odd;
#pragma unroll
  for (int e = 0; e < 2 * Across; ++e) {
    X& x = b[e / 2][e % 2];
    if ((bits >> (31 - e) & 1) != 0)
      x = by_parts(x, [](double y) { return fma(y, 0x1.01p-53, y); });
  }
}

/// B = B (I - U)^-1, for 8 rows. Lane 4 g + t has columns 2 t and 2 t + 1 of row g in each square.
template <class X, int Across>
__device__ void substitute(X (&b)[Across][2], const X* u) {
  const unsigned t = threadIdx.x % 4;
#pragma unroll
  for (int j = 0; j < Across; ++j) {
#pragma unroll
    for (int k = 0; k < 2 * j; ++k) {
      multiply_add(b[j][0], b[j][1], b[k / 2][k % 2], u[pair_in(k / 2, j) + k % 2]);
    }
#pragma unroll
    for (int k = 0; k < side - 1; ++k) {
      const X solved = broadcast(b[j][k % 2], threadIdx.x - t + k / 2);
      const X* const factors = u + packed(j * side + k, j * side) + 2 * t * side;
      b[j][0] = b[j][0] + solved * factors[0];
      b[j][1] = b[j][1] + solved * factors[side];
    }
  }
}

/// On one part of the rows: the last action, if it `applies`, and then that part's sums, if it
/// `adds`.
template <class N, int Width>
__device__ void sweep(const Strip<N, Width>& strip, int part, bool applies, bool adds,
                      Wide<N>* shared) {
  using X = Wide<N>;
  constexpr int across = Width / side, down = sweep_rows<N, Width> / warps / side;
  constexpr int triangle = Strip<N, Width>::triangle, sum_count = Strip<N, Width>::sum_count;
  const Tile<N> a = strip.a;
  const int cols = static_cast<int>(a.cols);
  const int g = threadIdx.x / 4;
  const int t = threadIdx.x % 4;
  const int unchanged = strip.progress->before;
  const bool solves = strip.progress->last == Action::Orthogonalize;
  const auto element = [&](Index i, int j) {
    return converted<X>(i < a.rows && j < cols ? a(i, j) : N{});
  };
  if (applies) {
    copy_by_block<triangle>(strip.operation, shared);
    if (solves) copy_by_block<triangle>(strip.operation + triangle, shared + triangle);
    __syncthreads();
  }

  X gram[triangle / side / side][2] = {};
  double sizes[across] = {};
  for (Index top = cols + (Index{part} * warps + threadIdx.y) * down * side; top < a.rows;
       top += strip.parts * sweep_rows<N, Width>) {
    // To be multiplied, a lane has one row. After that, it has rows t and t + 4 of column g.
    X b[down][across][2];
#pragma unroll
    for (int e = 0; e < down * across * 2; ++e) {
      const int d = e / 2 / across, j = e / 2 % across, h = e % 2;
      b[d][j][h] = element(top + d * side + (applies ? g / 2 + g % 2 * 4 : t + 4 * h),
                           j * side + (applies ? 2 * t + h : g));
    }
    if (solves) {
#pragma unroll
      for (int d = 0; d < down; ++d)
        dither(b[d], top + d * side), substitute(b[d], shared + triangle);
    }
    if (applies) {
#pragma unroll
      for (int e = down * across - 1; e >= 0; --e) {
        const int d = e % down, j = e / down;
        X product[2] = {};
#pragma unroll
        for (int k = 0; k < 2 * (j + 1); ++k) {
          multiply_add(product[0], product[1], shared[pair_in(k / 2, j) + k % 2],
                       b[d][k / 2][k % 2]);
        }
#pragma unroll
        for (int h = 0; h < 2; ++h) {
          const Index row = top + d * side + t + 4 * h;
          const int col = j * side + g;
          const N rounded = converted<N>(product[h]);
          if (row < a.rows && unchanged <= col && col < cols) a(row, col) = rounded;
          b[d][j][h] = converted<X>(rounded);
        }
      }
    }
    if (!adds) continue;
#pragma unroll
    for (int e = 0; e < down * 2 * across; ++e) {
      const int d = e / across / 2, h = e / across % 2, j = e % across;
      sizes[j] += size_of(b[d][j][h]);
#pragma unroll
      for (int i = 0; i <= j; ++i) {
        auto& [left, right] = gram[j * (j + 1) / 2 + i];
        multiply_add(left, right, b[d][j][h], conjugated(b[d][i][h]));
      }
    }
  }
  if (!adds) return;

#pragma unroll
  for (double& size : sizes) size += from_lane(size, 1), size += from_lane(size, 2);
  __syncthreads();
  for (int k = place_in_block(); k < sum_count; k += threads) shared[k] = X{};
  // In each turn, each warp adds another share of its sums.
  const auto add = [&](int place, X term) { shared[place] = shared[place] + term; };
#pragma unroll 1
  for (unsigned turn = 0; turn < warps; ++turn) {
    __syncthreads();
#pragma unroll
    for (unsigned share = 0; share < warps; ++share) {
      if ((turn + threadIdx.y) % warps != share) continue;
#pragma unroll
      for (unsigned e = share; e < triangle / side / side; e += warps) {
        for (const int h : {0, 1}) add(e * side * side + 2 * threadIdx.x + h, gram[e][h]);
      }
    }
#pragma unroll
    for (int j = 0; j < across; ++j) {
      if (turn == threadIdx.y && t == 0) add(triangle + j * side + g, compose<X>(sizes[j]));
    }
  }
  __syncthreads();
  copy_by_block<sum_count>(shared, strip.sums + (part + 1) * sum_count);
}

/// Adds up the parts of a `slice` of 32 sums.
template <class N, int Width>
__device__ void add_parts(const Strip<N, Width>& strip, int slice) {
  constexpr int per_warp = warp / warps, at_once = 17;
  Wide<N>* const total =
      strip.sums + slice * warp + threadIdx.y * per_warp + threadIdx.x % per_warp;
  Wide<N> sum{};
  for (int first = threadIdx.x / per_warp; first < strip.parts; first += at_once * warps) {
#pragma unroll
    for (int e = 0; e < at_once; ++e) {
      const int part = first + e * warps;
      sum = sum + (part < strip.parts ? total[(part + 1) * strip.sum_count] : Wide<N>{});
    }
  }
  for (int distance = per_warp; distance < warp; distance *= 2)
    sum = sum + from_lane(sum, distance);
  if (threadIdx.x < per_warp) *total = sum;
}

}  // namespace anole::cudablas::strips
