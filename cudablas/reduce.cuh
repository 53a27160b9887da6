// Sums over the threads of a warp or a block. Their order is fixed, and so are the bits of a
// result.
#pragma once

#include "cudablas/launch.cuh"

namespace anole::cudablas {

template <class N>
__device__ N by_parts(N x, auto function) {
  if constexpr (std::floating_point<N>) {
    return function(x);
  } else {
    return {function(x.real), function(x.imag)};
  }
}

/// The x of the lane whose number differs from this one's by the bits of `distance`.
template <class N>
__device__ N from_lane(N x, int distance) {
  return by_parts(x, [=](auto part) { return __shfl_xor_sync(~0U, part, distance); });
}

/// The x of one lane.
template <class N>
__device__ N broadcast(N x, int lane) {
  return by_parts(x, [=](auto part) { return __shfl_sync(~0U, part, lane); });
}

struct Plus {
  template <class N>
  __device__ N operator()(N x, N y) const {
    return x + y;
  }
};
/// Sums norms, with no overflow or underflow.
struct Hypot {
  __device__ double operator()(double x, double y) const { return hypot(x, y); }
};

/// Every lane gets the warp's sum.
template <class N, class Add = Plus>
__device__ N warp_sum(N x, Add add = {}) {
#pragma unroll
  for (int distance = warp / 2; distance > 0; distance /= 2) x = add(x, from_lane(x, distance));
  return x;
}

/// Lane k gets the warp's sum of values[k % Count]. Each round halves the values that a lane keeps.
template <class N, int Count>
__device__ N warp_sums(N (&values)[Count]) {
#pragma unroll
  for (int half = Count / 2; half > 0; half /= 2) {
    const bool upper = (threadIdx.x & half) != 0;
#pragma unroll
    for (int e = 0; e < Count / 2; ++e) {
      if (e >= half) continue;
      const N low = values[e];
      const N high = values[e + half];
      values[e] = (upper ? high : low) + from_lane(upper ? low : high, half);
    }
  }
#pragma unroll
  for (int distance = Count; distance < warp; distance *= 2) {
    values[0] = values[0] + from_lane(values[0], distance);
  }
  return values[0];
}

// The rest is for blocks of `warp` x `Warps` threads, all of which make the call.

__device__ inline int place_in_block() { return threadIdx.x + threadIdx.y * warp; }

/// Every thread gets the block's sum.
template <int Warps, class N, class Add = Plus>
__device__ N block_sum(N x, Add add = {}) {
  __shared__ N of_warp[Warps];
  x = warp_sum(x, add);
  __syncthreads();
  if (threadIdx.x == 0) of_warp[threadIdx.y] = x;
  __syncthreads();
  return warp_sum(threadIdx.x < Warps ? of_warp[threadIdx.x] : N{}, add);
}

/// Every thread gets the sum of a list in memory.
template <int Warps, class N, class Add = Plus>
__device__ N list_sum(const N* list, Index count, Add add = {}) {
  Index k = place_in_block();
  N sum = k < count ? list[k] : N{};
  while ((k += Warps * warp) < count) sum = add(sum, list[k]);
  return block_sum<Warps>(sum, add);
}

/// The first warp gets, lane by lane, the sum over the warps. Once in a kernel.
template <int Warps, class N>
__device__ N sum_of_warps(N x) {
  __shared__ N all[Warps][warp];
  all[threadIdx.y][threadIdx.x] = x;
  __syncthreads();
  for (int k = 1; threadIdx.y == 0 && k < Warps; ++k) x = x + all[k][threadIdx.x];
  return x;
}

}  // namespace anole::cudablas
