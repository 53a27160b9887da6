// A strip's work on squares, which one block does: the reflectors, and T.
#pragma once

#include "cudablas/qr_strip.cuh"

namespace anole::cudablas::strips {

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

/// warp_sum, in half the time where the matrix instruction is fast.
__device__ inline double sum_by_products(double x) {
  double quads[2] = {}, all[2] = {};
  multiply_add(quads[0], quads[1], 1, x);
  multiply_add(all[0], all[1], quads[0] + quads[1], 1);
  return all[0];
}

/// Columns are rescaled to stay within this factor of 1. With the other two bounds, on the squares
/// of a pivot column and of M's elements, that keeps all products in range.
inline constexpr double moderate = 0x1p200, least_square = 0x1p-600, largest_square = 0x1p800;

/// How many times the squares of a pivot column's terms may exceed the square of their sum. The
/// errors of its inner products grow as much, and single precision has digits to spare.
template <class N>
inline constexpr double most_cancellation = sizeof(N) < sizeof(Wide<N>) ? 0x1p20 : 8;

/// Makes reflectors for as long as the sums are accurate enough, and at least one unless it
/// rescales columns. Sets their rows of A, the rest of the top square, and M. Returns whether the
/// strip's last one is among them.
///
/// At step j, a column has its part of M above row j, and its part of the top square from there on.
/// With G = B^H B, it also has its part of G M. A reflector does the same to all three. The rows
/// rotate through the registers, so that row j is always in a lane's first one.
template <class N, int Width>
__device__ bool take_steps(const Strip<N, Width>& strip, int round) {
  using X = Wide<N>;
  struct alignas(16) Element {
    X own, weighted;  // the second is of G M
  };
  __shared__ Element pivots[2][Width];
  __shared__ X heads[2][Width];
  __shared__ X duals[warps][Width];       // a column's product with this is that with the pivot
  __shared__ double squares_in_b[Width];  // 0 only for a column of zeros
  constexpr unsigned lanes = Lines<Width>::lanes, held = Lines<Width>::held;
  const Lines<Width> me;
  const Tile<N> a = strip.a;
  const auto n = static_cast<unsigned>(a.cols);
  const unsigned c = me.line;
  Progress& progress = *strip.progress;
  const unsigned first = progress.done;
  const bool just_rescaled = round > 0 && progress.first == progress.done;
  const int exponent = progress.exponents[c];
  unsigned j = first;
  const auto row_at = [&](unsigned place) { return (place + j / lanes * lanes) % Width; };

  Element column[held];
#pragma unroll
  for (unsigned e = 0; e < held; ++e) {
    const unsigned i = row_at(me.place(e));
    const X g = strip.sums[packed(std::min(i, c), std::max(i, c))];
    column[e].weighted = i <= c ? g : conjugated(g);
    column[e].own = converted<X>(first <= i && i < n && c < n ? a(i, c) : compose<N>(i == c));
  }
  const double size_in_b = parts(strip.sums[strip.triangle + c]).real;
  const double square_in_b = parts(strip.sums[packed(c, c)]).real;
  if (me.lane == 0) squares_in_b[c] = size_in_b == 0 ? 0 : square_in_b + 0x1p-1074;

  X scale = compose<X>(1);  // still to be applied to the column
  const double size = size_in_b + me.sum([&](int e) { return size_of(column[e].own); });
  const bool extreme =
      !just_rescaled && c >= first && size != 0 && (size < 1 / moderate || size > moderate);
  const bool rescales = __syncthreads_or(extreme) != 0;
  if (extreme) {
    constexpr int farthest = 1000, underflowed = -1120;
    const int shift = std::max(std::min(ilogb(size), +farthest), -farthest);
    scale = compose<X>(exponent + shift < underflowed ? 0 : ldexp(1.0, -shift));
    if (me.lane == 0) progress.exponents[c] = exponent + shift;
  }

  while (!rescales && j < n) {
    Element* const pivot = pivots[j % 2];
    const bool has_head = me.lane == j % lanes;
    if (has_head) heads[j % 2][c] = column[0].own, column[0].own = compose<X>(c == j);
    if (c == j) {
#pragma unroll
      for (unsigned e = 0; e < held; ++e) pivot[me.place(e)] = column[e];
    }
    __syncthreads();

    // Every warp finds the reflector for itself.
    const X head = heads[j % 2][c];
    const auto alpha = parts(heads[j % 2][j]);
    double square = 0;
    double margin = 0;
    bool reflects = alpha.imag != 0;
#pragma unroll
    for (unsigned e = 0; e < Width / warp; ++e) {
      const unsigned place = e * warp + threadIdx.x;
      const bool in_m = row_at(place) <= j;
      const double base = squares_in_b[row_at(place)];
      const auto [own, weighted] = pivot[place];
      const X dual = duals[threadIdx.y][place] = conjugated(in_m ? weighted : own);
      const double term = parts(dual * own).real;
      const double plain = parts(conjugated(own) * own).real;
      square += term;
      if (in_m) margin += most_cancellation<N> * term - plain * base;
      if (plain > largest_square) margin = -HUGE_VAL;
      reflects |= !(own == X{}) && !(in_m && base == 0);
    }
    __syncwarp();
    square = sum_by_products(square) + (alpha.real * alpha.real + alpha.imag * alpha.imag);
    margin = sum_by_products(margin);
    reflects = __any_sync(~0U, reflects);
    const X of_unit = conjugated(pivot[(c - j / lanes * lanes) % Width].weighted);
    const X dot = (c > j ? of_unit : X{}) +
                  me.sum([&](int e) { return duals[threadIdx.y][me.place(e)] * column[e].own; });
    const double inverse = reflects ? copysign(rsqrt(square), alpha.real) : 0;
    if (j > first && (margin < 0 || (reflects && square < least_square))) {
      if (has_head) column[0].own = head;
      break;
    }

    const X tau = compose<X>(reflects + alpha.real * inverse, alpha.imag * inverse);
    const X to_v = conjugated(tau) *
                   compose<X>(inverse * (1 / (reflects ? parts(conjugated(tau) * tau).real : 1)));
    const X projection = head + conjugated(to_v) * dot;
    const X weight = conjugated(tau) * projection;
    if (c == j) scale = to_v;
    if (c > j) {
      const X factor = to_v * weight;
#pragma unroll
      for (unsigned e = 0; e < held; ++e) {
        const auto [own, weighted] = pivot[me.place(e)];
        column[e] = {column[e].own - own * factor, column[e].weighted - weighted * factor};
      }
    }
    if (me.lane == 0 && c < n) {
      X result = c == j && reflects ? compose<X>(-square * inverse) : head - weight;
      if (exponent != 0) result = times_power_of_two(result, exponent);
      a(j, c) = converted<N>(c < j ? head * scale : result);
      if (c <= j) strip.products[c * Width + j] = c < j ? conjugated(projection * scale) : tau;
    }
    if (++j % lanes == 0) {
      const Element front = column[0];
#pragma unroll
      for (unsigned e = 0; e < held; ++e) column[e] = e + 1 < held ? column[(e + 1) % held] : front;
    }
  }

#pragma unroll
  for (unsigned e = 0; e < held; ++e) {
    const unsigned i = row_at(me.place(e));
    const X own = column[e].own * scale;
    if (j <= i && i < n && c < n) a(i, c) = converted<N>(own);
    if (i / side <= c / side) strip.operation[packed(i, c)] = i < j ? own : i == c ? scale : X{};
  }
  if (place_in_block() == 0) progress.first = first, progress.done = j;
  return j == n;
}

/// T's inverse is diag(tau)^-1 plus the part of V^H V above its diagonal. Each row is found by
/// substitution.
template <class N, int Width>
__device__ void form_t(const Strip<N, Width>& strip, Wide<N>* shared) {
  using X = Wide<N>;
  constexpr int held = Lines<Width>::held;
  const Lines<Width> me;
  const Index n = strip.t.cols;
  X row[held];
#pragma unroll
  for (int e = 0; e < held; ++e) {
    const int k = e * threads + place_in_block();
    shared[k] = k / Width <= k % Width && k % Width < n ? strip.products[k] : X{};
    row[e] = compose<X>(me.place(e) == me.line);
  }
  __syncthreads();
#pragma unroll
  for (int e = 0; e < held; ++e) {
#pragma unroll 1
    for (unsigned lane = 0; lane < me.lanes; ++lane) {
      const int j = e * me.lanes + lane;
      const X* const products = shared + j * Width;
      const X found = broadcast(row[e], threadIdx.x - me.lane + lane) * products[j];
#pragma unroll
      for (int f = e; f < held; ++f) row[f] = row[f] - found * products[me.place(f)];
      if (me.lane == lane) row[e] = found;
    }
    if (me.line < n && me.place(e) < n)
      strip.t(me.line, me.place(e)) = me.line <= me.place(e) ? converted<N>(row[e]) : N{};
  }
}

}  // namespace anole::cudablas::strips
