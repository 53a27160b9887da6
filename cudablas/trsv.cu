// The time is that of the chain of unknowns. A block takes 64 rows, subtracts the terms of earlier
// blocks as their unknowns come in, and then solves for its own by substitution. Blocks draw their
// rows in order as they start, so none waits for one that is not running.
#include "cudablas/trsv.hpp"

#include <cuda/atomic>

#include "coreblas/scalar.hpp"
#include "cudablas/reduce.cuh"
#include "cudablas/strided.cuh"

namespace anole::cudablas {
namespace {

constexpr int order = 2 * warp, shares = 4, threads = shares * order;

// 32 bits of an unknown, beside a bit that says that they are there. So they need no fence.
struct Word {
  unsigned long long bits;

  __device__ void publish(unsigned part) {
    shared().store(1ULL << 32 | part, cuda::memory_order_relaxed);
  }
  __device__ unsigned await() {
    unsigned long long seen = 0;
    while ((seen = shared().load(cuda::memory_order_relaxed)) == 0) {
    }
    return static_cast<unsigned>(seen);
  }

 private:
  __device__ cuda::atomic_ref<unsigned long long, cuda::thread_scope_device> shared() {
    return cuda::atomic_ref<unsigned long long, cuda::thread_scope_device>(bits);
  }
};

template <class N>
union Unknowns {
  static constexpr int count = order * sizeof(N) / sizeof(unsigned);
  N values[order];
  unsigned parts[count];
};

// Where element (i, j) of a packed lower triangle is.
constexpr int packed(int i, int j) { return j * order - j * (j + 1) / 2 + i; }

// By one warp, whose lanes each have two rows. `divide(y, half)` divides by the pivot of one.
template <int Unrolled, class N>
__device__ void substitute(const N* triangle, N (&y)[2], auto divide) {
  const int lane = static_cast<int>(threadIdx.x);
#pragma unroll
  for (int half = 0; half < 2; ++half) {
    N rest = y[half];  // of no use once the lane's unknown is found
#pragma unroll Unrolled
    for (int k = 0; k < warp; ++k) {
      const int j = half * warp + k;
      const N x = broadcast(divide(rest, half), k);
      rest = rest - triangle[packed(half * warp + lane, j)] * x;
      if (half == 0) y[1] = y[1] - triangle[packed(warp + lane, j)] * x;
      if (lane == k) y[half] = x;
    }
  }
}

template <class N>
__global__ void __launch_bounds__(threads)
    forward(Strided<const N> l, bool conjugate, bool unit, Index rows, N alpha, Strided<N> x,
            int* drawn, Word* words) {
  __shared__ N triangle[packed(order, order - 1)];
  __shared__ N sums[shares][order];
  __shared__ Unknowns<N> unknowns[2];
  __shared__ int number;
  const int thread = static_cast<int>(threadIdx.x);
  if (thread == 0) number = atomicAdd(drawn, 1);
  __syncthreads();
  const Index first = Index{number} * order;

  // Neighbouring threads read neighbouring elements.
  const bool by_columns = l.row_stride == 1 || l.row_stride == -1;
  const int i = by_columns ? thread % order : thread / shares;
  const int share = by_columns ? thread / order : thread % shares;
  const bool inside = first + i < rows;
  const auto at = [=](Index j) {
    return conjugate ? conjugated(l(first + i, j)) : l(first + i, j);
  };

#pragma unroll
  for (int e = 0; e < order; e += shares) {
    const int j = e + share;
    const bool stored = inside && (j < i || (j == i && !unit));
    if (j <= i) triangle[packed(i, j)] = stored ? at(first + j) : compose<N>(j == i ? 1 : 0);
  }
  N sum = inside && share == 0 ? x(first + i, 0) : N{};
  if (alpha != compose<N>(1)) sum = alpha * sum;
  __syncthreads();
  const auto pivot = [&](int half) {
    return triangle[packed(half * warp + thread % warp, half * warp + thread % warp)];
  };
  const N reciprocals[] = {quotient(compose<N>(1), pivot(0)), quotient(compose<N>(1), pivot(1))};
  const bool extreme =
      __any_sync(~0U, is_extreme(larger_part_of(pivot(0))) || is_extreme(larger_part_of(pivot(1))));

  for (int block = 0; block < number; ++block) {
    N terms[order / shares];
#pragma unroll
    for (int e = 0; e < order / shares; ++e) {
      terms[e] = inside ? at(Index{block} * order + e * shares + share) : N{};
    }
    Unknowns<N>& known = unknowns[block % 2];
    if (thread < known.count) known.parts[thread] = words[block * known.count + thread].await();
    __syncthreads();
#pragma unroll
    for (int e = 0; e < order / shares; ++e)
      sum = sum - terms[e] * known.values[e * shares + share];
  }
  sums[share][i] = sum;
  __syncthreads();
  if (thread >= warp) return;

  N y[2];
#pragma unroll
  for (int half = 0; half < 2; ++half) {
    const int row = half * warp + thread;
    y[half] = (sums[0][row] + sums[1][row]) + (sums[2][row] + sums[3][row]);
  }
  if (extreme) {
    substitute<1>(triangle, y, [&](N rest, int half) { return quotient(rest, pivot(half)); });
  } else {
    substitute<16>(triangle, y, [&](N rest, int half) { return rest * reciprocals[half]; });
  }
  Unknowns<N>& solved = unknowns[0];
  for (int half = 0; half < 2; ++half) solved.values[half * warp + thread] = y[half];
  __syncwarp();
#pragma unroll
  for (int k = 0; k < solved.count; k += warp) {
    words[number * solved.count + k + thread].publish(solved.parts[k + thread]);
  }
  for (int k = thread; k < order && first + k < rows; k += warp) x(first + k, 0) = solved.values[k];
}

}  // namespace

template <Scalar T>
void trsv(Queue& queue, Side side, Uplo uplo, Op op, Diag diag, T alpha, Tile<const T> a,
          Tile<T> b) {
  using N = Number<T>;
  const AsLowerLeft variant(side, uplo, op);
  const unsigned count = blocks(a.rows, order);
  const std::size_t length = std::size_t{count} * Unknowns<N>::count;
  auto* const words = static_cast<Word*>(queue.flags((length + 1) * sizeof(Word)));
  launch(queue, count, threads, forward<N>, variant.triangle(on_device(a)), op == Op::ConjTrans,
         diag == Diag::Unit, a.rows, on_device(alpha), variant.sides(on_device(b)),
         reinterpret_cast<int*>(words + length), words);
}

ANOLE_INSTANTIATE(trsv);

}  // namespace anole::cudablas
