// A block runs a sweep, two steps behind the block with the sweep before. The time of all sweeps is
// thus that of 2n steps in a row, so a step is built for latency: its two squares stay in
// registers.
#include "cudablas/chase.hpp"

#include <climits>

#include "coreblas/scalar.hpp"
#include "cudablas/larfg.cuh"
#include "cudablas/reduce.cuh"

namespace anole::cudablas {
namespace {

// A thread has one row of a square, in every `lanes_per_row`-th column.
constexpr int lanes_per_row = 8, per_thread = widest_band / lanes_per_row;
constexpr int halves = widest_band / warp;

template <class N>
struct Sweep {
  N v[2][widest_band], tau[2];  // the current reflector and the next, in turn
  N w[widest_band], q[widest_band], column[widest_band];
  N of_rows[2][lanes_per_row][widest_band], of_cols[halves][widest_band];
};

// Past the cache of this multiprocessor, which has not seen what the others have written.
template <class N>
__device__ N fresh(const N& x) {
  return load(&x, [](const auto* address) { return __ldcg(address); });
}

// One warp turns `s.column` into reflector `turn`, and into its own reduced form.
template <class N>
__device__ void reduce_column(Sweep<N>& s, int turn) {
  const int lane = threadIdx.x % warp;
  const N head = s.column[0];
  const auto low = parts(lane == 0 ? N{} : s.column[lane]);
  const auto high = parts(s.column[lane + warp]);
  const auto square = [](auto x) { return 1.0 * x.real * x.real + 1.0 * x.imag * x.imag; };
  double tail = sqrt(warp_sum(square(low) + square(high)));
  if (tail < 0x1p-450) {  // the squares may have underflowed; A's scaling rules out overflow
    tail = warp_sum(Hypot{}(Hypot{}(low.real, low.imag), Hypot{}(high.real, high.imag)), Hypot{});
  }
  const Householder<N> h(head, tail);
  __syncwarp();
  for (int i = lane; i < widest_band; i += warp) {
    s.v[turn][i] = i == 0 ? compose<N>(1) : h.scaled(s.column[i]);
    s.column[i] = compose<N>(i == 0 ? h.beta : 0);
  }
  if (lane == 0) s.tau[turn] = h.tau;
}

// Applies reflector `turn` to the squares on and below the diagonal at `a`, and makes the other
// one.
template <class N>
__device__ void chase_step(Sweep<N>& s, int turn, Tile<N> a, int size, int below) {
  const int row = threadIdx.x % widest_band;
  const int lane = threadIdx.x % warp;
  const int group = threadIdx.x / widest_band;
  const auto col = [=](int e) { return group + e * lanes_per_row; };
  const auto sum_columns = [&](N(&terms)[per_thread]) {
    const N total = warp_sums(terms);
    if (lane < per_thread) s.of_cols[row / warp][col(lane)] = total;
  };
  const N* v = s.v[turn];
  const N tau = s.tau[turn];
  N diagonal[per_thread];
  N bulge[per_thread];
  N terms[per_thread];
#pragma unroll
  for (int e = 0; e < per_thread; ++e) {
    diagonal[e] = col(e) <= row && row < size ? fresh(a(row, col(e))) : N{};
    bulge[e] = row < below && col(e) < size ? fresh(a(size + row, col(e))) : N{};
  }
  N sums[2]{};
#pragma unroll
  for (int e = 0; e < per_thread; ++e) {
    if (col(e) == row) diagonal[e] = compose<N>(parts(diagonal[e]).real);
    sums[0] = sums[0] + diagonal[e] * v[col(e)];
    sums[1] = sums[1] + bulge[e] * v[col(e)];
    terms[e] = col(e) == row ? N{} : conjugated(diagonal[e]) * v[row];
  }
  sum_columns(terms);
  for (int k = 0; k < 2; ++k) s.of_rows[k][group][row] = sums[k];
  if (group == 0) s.column[row] = bulge[0];
  __syncthreads();

  // Two warps finish the two products.
  if (const int k = threadIdx.x / warp; k < 2) {
    N x[halves];
    N dot{};
#pragma unroll
    for (int h = 0; h < halves; ++h) {
      const int i = lane + h * warp;
      x[h] = k == 0 ? s.of_cols[0][i] + s.of_cols[1][i] : N{};
      for (const auto& partial : s.of_rows[k]) x[h] = x[h] + partial[i];
      x[h] = tau * x[h];
      dot = dot + conjugated(x[h]) * v[i];
      if (k == 1) s.column[i] = s.column[i] - (s.q[i] = x[h]);
    }
    if (k == 0) {
      const N alpha = compose<N>(-0.5) * tau * warp_sum(dot);
      for (int h = 0; h < halves; ++h) s.w[lane + h * warp] = x[h] + alpha * v[lane + h * warp];
    } else {
      __syncwarp();
      reduce_column(s, 1 - turn);
    }
  }
  __syncthreads();

  const N next = s.v[1 - turn][row];
#pragma unroll
  for (int e = 0; e < per_thread; ++e) {
    const N across = conjugated(v[col(e)]);
    if (col(e) <= row && row < size) {
      a(row, col(e)) = diagonal[e] - v[row] * conjugated(s.w[col(e)]) - s.w[row] * across;
    }
    bulge[e] = bulge[e] - s.q[row] * across;
    terms[e] = conjugated(next) * bulge[e];
  }
  sum_columns(terms);
  __syncthreads();

  const N factor = conjugated(s.tau[1 - turn]) * next;
#pragma unroll
  for (int e = 0; e < per_thread; ++e) {
    const N x = bulge[e] - factor * (s.of_cols[0][col(e)] + s.of_cols[1][col(e)]);
    if (row < below && col(e) < size) a(size + row, col(e)) = col(e) == 0 ? s.column[row] : x;
  }
}

// `counters` has the number of sweeps that have been taken, and then each one's finished steps.
// Sweeps are taken in order, so the one that a block waits for is always running.
template <class N>
__global__ void __launch_bounds__(widest_band* lanes_per_row)
    run_sweeps(Index first, Tile<N> band, Tile<N> reflectors, int* counters) {
  __shared__ Sweep<N> s;
  __shared__ int taken;
  volatile int* steps = counters + 1;
  const Index n = band.cols;
  const Index b = band.rows / 2;
  const auto rows_from = [=](Index row) {
    return static_cast<int>(std::clamp<Index>(n - row, 0, b));
  };
  const int me = threadIdx.x;
  for (;;) {
    if (me == 0) taken = atomicAdd(counters, 1);
    __syncthreads();
    const int k = taken;
    if (k >= reflectors.cols) return;
    const Index sweep = first + k;
    for (int step = -1;; ++step) {
      const Index next = sweep + 1 + (step + 1) * b;  // where the reflector that it makes starts
      const int turn = (step + 1) % 2;
      const int below = rows_from(next);
      if (me == 0 && k > 0) {
        while (steps[k - 1] < step + 2) {
        }
        __threadfence();
      }
      __syncthreads();
      if (step >= 0) {
        chase_step(s, 1 - turn, {&band(0, next - b), 0, 0, band.ld - 1}, rows_from(next - b),
                   below);
      } else {
        if (me < widest_band) s.column[me] = me < below ? fresh(band(1 + me, sweep)) : N{};
        __syncthreads();
        if (me < warp) reduce_column(s, turn);
        __syncthreads();
        if (me < below) band(1 + me, sweep) = s.column[me];
      }
      __syncthreads();
      if (me == 0) {
        __threadfence();
        steps[k] = below == 0 ? INT_MAX : step + 1;
      }
      if (below == 0) break;
      if (me < below) reflectors(next + me, k) = me == 0 ? s.tau[turn] : s.v[turn][me];
    }
  }
}

// A block takes a diamond, and a thread a row of it: Y(:, j) = tau (V(:, j) - Y V^H V(:, j)).
template <class N>
__global__ void __launch_bounds__(2 * widest_band)
    fill_diamonds(Diamonds shape, Tile<const N> reflectors, Tile<N> all) {
  __shared__ N overlaps[widest_band];
  const Tile<N> v = shape.v(all, blockIdx.x);
  const Tile<N> y = shape.y(all, blockIdx.x);
  const Tile<const N> kept = reflectors.view(blockIdx.x * shape.band, 0, v.rows, v.cols);
  const Index i = threadIdx.x;
  for (Index j = 0; i < v.rows && j < v.cols; ++j) {
    v(i, j) = i < j || i >= j + shape.band ? N{} : i == j ? compose<N>(1) : kept(i, j);
  }
  for (Index j = 0; j < v.cols; ++j) {
    __syncthreads();
    N sum{};
    for (Index k = j; i < j && k < i + shape.band && k < v.rows; ++k) {
      sum = sum + conjugated(v(k, i)) * v(k, j);
    }
    if (i < j) overlaps[i] = sum;
    __syncthreads();
    if (i >= v.rows) continue;
    sum = v(i, j);
    for (Index k = 0; k < j; ++k) sum = sum - y(i, k) * overlaps[k];
    y(i, j) = j < v.rows ? kept(j, j) * sum : N{};
  }
}

}  // namespace

template <Scalar T>
void chase(Queue& queue, Index first, Tile<T> band, Tile<T> reflectors) {
  const std::size_t bytes = (reflectors.cols + 1) * sizeof(int);
  auto* counters = static_cast<int*>(queue.scratch(bytes));
  clear(queue, counters, bytes);
  const Index under_way = std::min(reflectors.cols, (band.cols - first) / band.rows + 2);
  launch(queue, under_way, widest_band * lanes_per_row, run_sweeps<Number<T>>, first,
         on_device(band), on_device(reflectors), counters);
}

template <Scalar T>
void form_diamonds(Queue& queue, Diamonds shape, Tile<const T> reflectors, Tile<T> all) {
  launch(queue, shape.steps(), 2 * widest_band, fill_diamonds<Number<T>>, shape,
         on_device(reflectors), on_device(all));
}

ANOLE_INSTANTIATE(chase);
ANOLE_INSTANTIATE(form_diamonds);

}  // namespace anole::cudablas
