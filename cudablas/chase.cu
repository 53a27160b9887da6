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

// The reflectors from the left have the first two places in turn.
constexpr int from_right = 2;

template <class N>
struct Sweep {
  N v[3][widest_band], tau[3];
  N w[widest_band], q[widest_band], column[widest_band], first_row[widest_band];
  N of_rows[2][lanes_per_row][widest_band], of_cols[halves][widest_band];
};

// Past the cache of this multiprocessor, which has not seen what the others have written.
template <class N>
__device__ N fresh(const N& x) {
  return load(&x, [](const auto* address) { return __ldcg(address); });
}

// One warp turns a vector into reflector `turn`, and into its own reduced form.
template <class N>
__device__ void reduce(Sweep<N>& s, N* x, int turn) {
  const int lane = threadIdx.x % warp;
  __syncwarp();
  const N head = x[0];
  const auto low = parts(lane == 0 ? N{} : x[lane]);
  const auto high = parts(x[lane + warp]);
  const auto square = [](auto y) { return 1.0 * y.real * y.real + 1.0 * y.imag * y.imag; };
  const auto h = Householder<N>::unless_negligible(head, warp_sum(square(low) + square(high)));
  __syncwarp();
  for (int i = lane; i < widest_band; i += warp) {
    s.v[turn][i] = i == 0 ? compose<N>(1) : h.scaled(x[i]);
    x[i] = compose<N>(i == 0 ? h.beta : 0);
  }
  if (lane == 0) s.tau[turn] = h.tau;
}

// A thread's part of one step, on the squares on and below the diagonal at `a`.
template <bool Hermitian, class N>
class Step {
 public:
  __device__ Step(Sweep<N>& s, Tile<N> a, int size, int below)
      : s_(s), a_(a), size_(size), below_(below) {
#pragma unroll
    for (int e = 0; e < per_thread; ++e) {
      diagonal_[e] = in_diagonal(e) ? fresh(a(row_, col(e))) : N{};
      bulge_[e] = in_bulge(e) ? fresh(a(size + row_, col(e))) : N{};
    }
  }

  // Applies reflector `turn`, and makes the other one.
  __device__ void run(int turn) {
    if (!Hermitian) reduce_first_row(turn);
    const int across = Hermitian ? turn : from_right;
    multiply(s_.v[across]);
    __syncthreads();
    if (threadIdx.x < 2 * warp) finish_products(across, 1 - turn);
    __syncthreads();
    update(s_.v[across], 1 - turn);
  }

 private:
  [[nodiscard]] __device__ int col(int e) const { return group_ + e * lanes_per_row; }
  [[nodiscard]] __device__ bool in_diagonal(int e) const {
    return row_ < size_ && col(e) <= (Hermitian ? row_ : size_ - 1);
  }
  [[nodiscard]] __device__ bool in_bulge(int e) const { return row_ < below_ && col(e) < size_; }

  __device__ void sum_columns(auto term) const {
    N terms[per_thread];
#pragma unroll
    for (int e = 0; e < per_thread; ++e) terms[e] = term(e);
    const N total = warp_sums(terms);
    if (lane_ < per_thread) s_.of_cols[row_ / warp][col(lane_)] = total;
  }
  [[nodiscard]] __device__ N column_sum(int j) const { return s_.of_cols[0][j] + s_.of_cols[1][j]; }

  __device__ void reduce_first_row(int turn) {
    const N v = s_.v[turn][row_];
    const N weight = conjugated(s_.tau[turn]);
    sum_columns([&](int e) { return conjugated(v) * diagonal_[e]; });
#pragma unroll
    for (int e = 0; e < per_thread; ++e) {
      if (row_ == 0) s_.first_row[col(e)] = diagonal_[e];
    }
    __syncthreads();
    if (threadIdx.x < warp) {
      for (int j = lane_; j < widest_band; j += warp)
        s_.first_row[j] = conjugated(s_.first_row[j] - weight * column_sum(j));
      reduce(s_, s_.first_row, from_right);
    }
#pragma unroll
    for (int e = 0; e < per_thread; ++e)
      diagonal_[e] = diagonal_[e] - weight * v * column_sum(col(e));
    __syncthreads();
  }

  // Both squares times v, in parts.
  __device__ void multiply(const N* v) {
    N sums[2]{};
#pragma unroll
    for (int e = 0; e < per_thread; ++e) {
      if (Hermitian && col(e) == row_) diagonal_[e] = compose<N>(parts(diagonal_[e]).real);
      sums[0] = sums[0] + diagonal_[e] * v[col(e)];
      sums[1] = sums[1] + bulge_[e] * v[col(e)];
    }
    if (Hermitian)
      sum_columns([&](int e) { return col(e) == row_ ? N{} : conjugated(diagonal_[e]) * v[row_]; });
    for (int k = 0; k < 2; ++k) s_.of_rows[k][group_][row_] = sums[k];
    if (group_ == 0) s_.column[row_] = bulge_[0];
  }

  // A warp for each square.
  __device__ void finish_products(int across, int next) const {
    const int k = threadIdx.x / warp;
    const N* v = s_.v[across];
    const N tau = s_.tau[across];
    N x[halves];
    N dot{};
#pragma unroll
    for (int h = 0; h < halves; ++h) {
      const int i = lane_ + h * warp;
      x[h] = Hermitian && k == 0 ? column_sum(i) : N{};
      for (const auto& partial : s_.of_rows[k]) x[h] = x[h] + partial[i];
      x[h] = tau * x[h];
      dot = dot + conjugated(x[h]) * v[i];
      if (k == 1) s_.column[i] = s_.column[i] - (s_.q[i] = x[h]);
    }
    if (k == 1) return reduce(s_, s_.column, next);
    const N alpha = Hermitian ? compose<N>(-0.5) * tau * warp_sum(dot) : N{};
    for (int h = 0; h < halves; ++h) s_.w[lane_ + h * warp] = x[h] + alpha * v[lane_ + h * warp];
  }

  __device__ void update(const N* v, int next) {
#pragma unroll
    for (int e = 0; e < per_thread; ++e) {
      const N across = conjugated(v[col(e)]);
      N x = diagonal_[e] - s_.w[row_] * across;
      if (Hermitian) x = x - v[row_] * conjugated(s_.w[col(e)]);
      if (!Hermitian && row_ == 0) x = s_.first_row[col(e)];
      if (in_diagonal(e)) a_(row_, col(e)) = x;
      bulge_[e] = bulge_[e] - s_.q[row_] * across;
    }
    const N u = s_.v[next][row_];
    sum_columns([&](int e) { return conjugated(u) * bulge_[e]; });
    __syncthreads();
    const N factor = conjugated(s_.tau[next]) * u;
#pragma unroll
    for (int e = 0; e < per_thread; ++e) {
      const N x = bulge_[e] - factor * column_sum(col(e));
      if (in_bulge(e)) a_(size_ + row_, col(e)) = col(e) == 0 ? s_.column[row_] : x;
    }
  }

  Sweep<N>& s_;
  const Tile<N> a_;
  const int size_, below_;
  const int row_ = threadIdx.x % widest_band;
  const int lane_ = threadIdx.x % warp;
  const int group_ = threadIdx.x / widest_band;
  N diagonal_[per_thread], bulge_[per_thread];
};

// The counters pass a block's writes on to the one with the next sweep.
__device__ void publish(int* counter, int value) {
  asm volatile("st.release.gpu.b32 [%0], %1;" ::"l"(counter), "r"(value) : "memory");
}
__device__ void wait_until(const int* counter, int least) {
  const auto read = [=] {
    int value = 0;
    asm volatile("ld.acquire.gpu.b32 %0, [%1];" : "=r"(value) : "l"(counter) : "memory");
    return value;
  };
  while (read() < least) {
  }
}

// `counters` has the number of sweeps that have been taken, and then for each one the row below the
// squares that it has finished. Sweeps are taken in order, so the one that a block waits for is
// always running.
template <bool Hermitian, class N>
__global__ void __launch_bounds__(widest_band* lanes_per_row)
    run_sweeps(Leg leg, Tile<N> band, Tile<N> left, Tile<N> right, int* counters) {
  constexpr int last = widest_band * lanes_per_row - 1;
  __shared__ Sweep<N> s;
  __shared__ int taken;
  const int b = static_cast<int>(leg.band.width);
  const int me = threadIdx.x;
  const auto diagonal = [&](Index j) { return &band(leg.band.above(), j - leg.start); };
  const auto keep = [&](Tile<N> to, int k, Index row, int turn) {
    if (me < leg.band.length(row))
      to(row - leg.start + me, k) = me == 0 ? s.tau[turn] : s.v[turn][me];
  };
  for (;;) {
    if (me == 0) taken = atomicAdd(counters, 1);
    __syncthreads();
    const int k = taken;
    if (k >= left.cols) return;
    const Index sweep = leg.first_sweep + k;
    Index c = leg.first_step(k);
    if (c > sweep && me < widest_band) {
      const N x = me < leg.band.length(c) ? left(c - leg.start + me, k) : N{};
      s.v[0][me] = me == 0 ? compose<N>(1) : x;
      if (me == 0) s.tau[0] = x;
    }
    for (int turn = 0; leg.takes(k, c); c += b, turn = 1 - turn) {
      const int below = static_cast<int>(leg.band.length(c + b));
      if (me == 0 && k > 0) wait_until(counters + k, static_cast<int>(c) + 3 * b - 1);
      __syncthreads();
      if (c > sweep) {
        const int size = static_cast<int>(leg.band.length(c));
        Step<Hermitian, N>(s, {diagonal(c), 0, 0, band.ld - 1}, size, below).run(turn);
        if (!Hermitian) keep(right, k, c, from_right);
      } else {
        N* const column = diagonal(sweep) + 1;
        if (me < widest_band) s.column[me] = me < below ? fresh(column[me]) : N{};
        __syncthreads();
        if (me < warp) reduce(s, s.column, 1 - turn);
        __syncthreads();
        if (me < below) column[me] = s.column[me];
      }
      __syncthreads();
      if (me == last) publish(counters + k + 1, static_cast<int>(c) + 2 * b);
      keep(left, k, c + b, 1 - turn);
    }
    __syncthreads();
    if (me == last) publish(counters + k + 1, INT_MAX);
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
void chase(Queue& queue, Leg leg, Tile<T> band, Tile<T> left, Tile<T> right) {
  using N = Number<T>;
  const Index steps =
      (leg.start + band.cols - std::max(leg.start, leg.first_sweep)) / leg.band.width;
  launch(queue, std::min(left.cols, steps / 2 + 2), widest_band * lanes_per_row,
         leg.band.hermitian ? run_sweeps<true, N> : run_sweeps<false, N>, leg, on_device(band),
         on_device(left), on_device(right),
         static_cast<int*>(queue.flags((left.cols + 1) * sizeof(int))));
}

template <Scalar T>
void form_diamonds(Queue& queue, Diamonds shape, Tile<const T> reflectors, Tile<T> all) {
  launch(queue, shape.steps(), 2 * widest_band, fill_diamonds<Number<T>>, shape,
         on_device(reflectors), on_device(all));
}

ANOLE_INSTANTIATE(chase);
ANOLE_INSTANTIATE(form_diamonds);

}  // namespace anole::cudablas
