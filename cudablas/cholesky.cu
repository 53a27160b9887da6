// A panel is one kernel, which runs the left-looking algorithm by tiles of 64 x 64. Each block
// makes one tile, and waits for just the tiles that it needs, so the lookahead is as deep as the
// GPU is large. Blocks draw their tiles in order as they start, so none waits for one that is not
// running.
//
// The chain through the tiles on and just below the diagonal sets the time. The products of another
// block on the same multiprocessor would slow it by a third, so that block pauses.
#include "cudablas/cholesky.hpp"

#include <cuda/atomic>

#include "cudablas/blas.hpp"
#include "cudablas/features.hpp"
#include "cudablas/launch.cuh"

namespace anole::cudablas {
namespace {

constexpr int order = 64, step = 8, threads = 4 * warp;
constexpr int most_multiprocessors = 256;

using Square = double[order][order + 4];  // by columns, which the padding spreads over the banks

// Each has a cache line, since many blocks poll them.
struct alignas(128) Counter {
  int value;

  __device__ int await(int least) {
    const cuda::atomic_ref<int, cuda::thread_scope_device> shared(value);
    int seen = 0;
    while ((seen = shared.load(cuda::memory_order_acquire)) < least) {
    }
    return seen;
  }
  __device__ void await_zero() {
    const cuda::atomic_ref<int, cuda::thread_scope_device> shared(value);
    while (shared.load(cuda::memory_order_relaxed) != 0) __nanosleep(200);
  }
  __device__ void publish(int reached) {
    cuda::atomic_ref<int, cuda::thread_scope_device>(value).store(reached,
                                                                  cuda::memory_order_release);
  }
};

struct Panel {
  Tile<double> a;
  int first;          // tile column
  Counter* drawn;     // tiles of this panel
  Counter* failures;  // in all panels
  Counter* finished;  // tile columns, for each tile row
  Counter* urgent;    // blocks of the chain that wait for nothing more, for each multiprocessor
  Index offset;
  Index* info;
};

__device__ int multiprocessor() {
  int id = 0;
  ANOLE_HOPPER_ASM("mov.u32 %0, %%smid;" : "=r"(id));
  return id % most_multiprocessors;
}

// A warp holds 16 rows of a tile, as fragments of 16 x 8. Lane 4 g + t has the rows g and g + 8 of
// the columns 2 t and 2 t + 1.
using Fragment = double[4];
__device__ int lane_g() { return threadIdx.x % warp / 4; }
__device__ int lane_t() { return threadIdx.x % 4; }
__device__ int row_of(int e) { return threadIdx.x / warp * 16 + lane_g() + e / 2 * 8; }
__device__ int col_of(int e) { return 2 * lane_t() + e % 2; }

// D is C less the warp's rows of `left` times the rows `row` to `row` + 7 of `top`, both in the
// columns k to k + 3.
__device__ void subtract([[maybe_unused]] Fragment& d, [[maybe_unused]] const Fragment& c,
                         [[maybe_unused]] const Square& left, [[maybe_unused]] const Square& top,
                         [[maybe_unused]] int row, [[maybe_unused]] int k) {
  ANOLE_HOPPER_ASM(
      "mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5}, {%6}, "
      "{%7, %8, %9, %10};"
      : "=d"(d[0]), "=d"(d[1]), "=d"(d[2]), "=d"(d[3])
      : "d"(-left[k + lane_t()][row_of(0)]), "d"(-left[k + lane_t()][row_of(2)]),
        "d"(top[k + lane_t()][row + lane_g()]), "d"(c[0]), "d"(c[1]), "d"(c[2]), "d"(c[3]));
}

// CUDA's rsqrt has a branch, which keeps the compiler from filling its latency with other work.
__device__ double reciprocal_root(double x) {
  const double scale = x < 0x1p-900 ? 0x1p100 : 1;
  const double normal = x * (scale * scale);
  double guess = 0;
  ANOLE_HOPPER_ASM("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(normal));
  const double error = fma(-normal, guess * guess, 1.0);
  const double scaled = guess * scale;
  return guess == 0 ? 0 : fma(fma(0.375, error, 0.5), error * scaled, scaled);
}

// Off the diagonal, a warp's rows concern no other warp.
template <bool OnDiagonal>
__device__ void meet() {
  OnDiagonal ? __syncthreads() : __syncwarp();
}

// Starts to copy a tile, past the multiprocessor's own cache. What lies outside A becomes zero.
__device__ void fetch([[maybe_unused]] Square& to, Tile<double> a, int i, int j) {
  const int row = threadIdx.x % warp * 2;
  const int count = std::clamp<Index>(a.rows - i * order - row, 0, 2);
  const int cols = count > 0 ? std::min<Index>(a.cols - j * order, order) : 0;
  [[maybe_unused]] const double* from = &a(i * order + row, j * order);
#pragma unroll
  for (int e = 0; e < order; e += threads / warp) {
    const int col = e + threadIdx.x / warp;
    [[maybe_unused]] const bool inside = col < cols;
    ANOLE_HOPPER_ASM(
        "cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(shared_address(&to[col][row])),
        "l"(inside ? from + col * a.ld : a.data), "r"(inside ? count * 8 : 0)
        : "memory");
  }
}

__device__ void await_fetches() {
  ANOLE_HOPPER_ASM("cp.async.wait_all;" ::: "memory");
  __syncthreads();
}

// Divides a thread's row of the columns k to k + 7 of X by the diagonal block of L. On the
// diagonal, L is X, and each thread factors that block for itself: that is faster than sharing it.
// Returns the number of its pivots up to the first that fails.
template <bool OnDiagonal>
__device__ int solve_row(Square& x, const Square& l, const double* reciprocals, int k) {
  const int row = threadIdx.x / warp * 16 + threadIdx.x % 16;
  double mine[step];
  double block[step][step];
#pragma unroll
  for (int c = 0; c < step; ++c) {
    mine[c] = x[k + c][row];
#pragma unroll
    for (int r = c; r < step; ++r) block[c][r] = l[k + c][k + r];
  }
  meet<OnDiagonal>();
  int good = 0;
#pragma unroll
  for (int c = 0; c < step; ++c) {
    const double pivot = block[c][c];
    const double reciprocal = OnDiagonal ? reciprocal_root(pivot) : reciprocals[k + c];
    if (good == c && pivot > 0) ++good;
    if (!OnDiagonal || row != k + c) mine[c] *= reciprocal;  // its root comes at the end
#pragma unroll
    for (int r = c + 1; r < step; ++r) {
      if (OnDiagonal) block[c][r] *= reciprocal;
      mine[r] -= mine[c] * block[c][r];
#pragma unroll
      for (int d = c + 1; OnDiagonal && d <= r; ++d) block[d][r] -= block[c][r] * block[c][d];
    }
    if (threadIdx.x % warp < 16) x[k + c][row] = mine[c];
  }
  return good;
}

// X = C L^-T, eight columns at a time. Returns the number of pivots up to the first that fails.
template <bool OnDiagonal>
__device__ int solve(Fragment (&c)[order / step], Square& x, const Square& l,
                     const double* reciprocals) {
  int good = 0;
#pragma unroll 1
  for (int k = 0; k < order; k += step) {
#pragma unroll
    for (int e = 0; e < 4; ++e) x[k + col_of(e)][row_of(e)] = c[0][e];
    meet<OnDiagonal>();
    const int more = solve_row<OnDiagonal>(x, l, reciprocals, k);
    if (good == k) good += more;
    meet<OnDiagonal>();
    // The fragments move up, so the loop needs no index. Those past the tile's end are not used.
    const auto row = [=](int n) { return (k + n * step) % order; };
#pragma unroll
    for (int n = 1; n < order / step; ++n) subtract(c[n - 1], c[n], x, l, row(n), k);
#pragma unroll
    for (int n = 1; n < order / step; ++n) subtract(c[n - 1], c[n - 1], x, l, row(n), k + 4);
  }
  __syncthreads();
  return good;
}

__global__ void __launch_bounds__(threads, 2) factor_panel(Panel panel) {
  auto* const squares = dynamic_shared<Square>();
  __shared__ double reciprocals[order];
  __shared__ int number;
  Square& left = squares[0];
  const Tile<double> a = panel.a;
  const bool leads = threadIdx.x == 0;

  if (leads) number = atomicAdd(&panel.drawn->value, 1);
  __syncthreads();
  const int tiles = static_cast<int>((a.rows + order - 1) / order);
  int j = panel.first;
  int i = j + number;
  while (i >= tiles) i -= tiles - ++j;
  Square& top = squares[i == j ? 0 : 1];

  // A's own elements come last, so that the small terms are not rounded to their size.
  Fragment c[order / step] = {};
  Square& own = squares[2];
  fetch(own, a, i, j);
  int* const urgent = &panel.urgent[multiprocessor()].value;
  bool hurries = false;
  for (int k = panel.first, ready = k; k < j; ++k) {
    if (leads && k == ready) {
      ready = panel.finished[i].await(k + 1);
      if (i > j) ready = std::min(ready, panel.finished[j].await(k + 1));
    }
    if (leads && (k + 1 < j || i > j + 1)) panel.urgent[multiprocessor()].await_zero();
    if (leads && k + 1 == j && i == j) hurries = true, atomicAdd(urgent, 1);
    __syncthreads();
    fetch(left, a, i, k);
    if (i > j) fetch(top, a, j, k);
    await_fetches();
#pragma unroll 2
    for (int d = 0; d < order; d += 4) {
#pragma unroll
      for (int n = 0; n < order / step; ++n) subtract(c[n], c[n], left, top, n * step, d);
    }
  }

  __syncthreads();
  if (i > j) {
    if (leads) panel.finished[j].await(j + 1);
    if (leads && i == j + 1) hurries = true, atomicAdd(urgent, 1);
    __syncthreads();
    fetch(top, a, j, j);
  }
  await_fetches();
#pragma unroll
  for (int e = 0; e < 4 * order / step; ++e) {
    c[e / 4][e % 4] += own[e / 4 * step + col_of(e % 4)][row_of(e % 4)];
  }
  if (i > j) {
    if (threadIdx.x < order) reciprocals[threadIdx.x] = 1 / top[threadIdx.x][threadIdx.x];
    __syncthreads();
    solve<false>(c, left, top, reciprocals);
  } else {
    const int good = solve<true>(c, left, left, nullptr);
    if (threadIdx.x < good) left[threadIdx.x][threadIdx.x] = sqrt(left[threadIdx.x][threadIdx.x]);
    const bool fails = good < order && j * order + good < a.rows;
    if (leads && fails && atomicAdd(&panel.failures->value, 1) == 0) {
      *panel.info = panel.offset + j * order + good + 1;
    }
    __syncthreads();
  }
#pragma unroll 8
  for (int col = threadIdx.x / order; col < order; col += threads / order) {
    const int row = threadIdx.x % order;
    if (i * order + row < a.rows && (i > j || row >= col))
      a(i * order + row, j * order + col) = left[col][row];
  }
  __syncthreads();
  if (leads) panel.finished[i].publish(j + 1);
  if (hurries) atomicSub(urgent, 1);
}

}  // namespace

bool suits_cholesky(Tile<double> a) {
  return reinterpret_cast<std::uintptr_t>(a.data) % 16 == 0 && a.ld % 2 == 0 &&
         features().cluster > 0;
}

// The kernel's products are slower than cuBLAS's. So until the chain of diagonal tiles takes the
// time, panels are narrow, and cuBLAS subtracts the earlier columns from each.
void cholesky(Queue& queue, Tile<double> a, Index offset) {
  constexpr Index latency_bound = 4096;
  constexpr Index narrow = 1024;
  const Index tiles = blocks(a.rows, order);
  auto* const counters =
      static_cast<Counter*>(queue.flags((1 + 2 * tiles + most_multiprocessors) * sizeof(Counter)));
  for (Index first = 0, width = 0; first < a.rows; first += width) {
    width = a.rows - first <= latency_bound ? a.rows - first : narrow;
    const Index end = first + width;
    if (first > 0) {
      const Tile<const double> top = a.view(first, 0, width, first).as_const();
      rank_k<double>(queue, true, Uplo::Lower, Op::NoTrans, -1, top, 1,
                     a.view(first, first, width, width));
      if (end < a.rows) {
        gemm<double>(queue, Op::NoTrans, Op::Trans, -1,
                     a.view(end, 0, a.rows - end, first).as_const(), top, 1,
                     a.view(end, first, a.rows - end, width));
      }
    }
    const int j = static_cast<int>(first / order);
    const Index cols = blocks(width, order);
    launch<3 * sizeof(Square)>(queue, cols * (tiles - j) - cols * (cols - 1) / 2, threads,
                               factor_panel,
                               {a, j, counters + 1 + tiles + j, counters, counters + 1,
                                counters + 1 + 2 * tiles, offset, queue.info()});
  }
}

}  // namespace anole::cudablas
