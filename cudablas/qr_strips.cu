// A strip of 32 columns is one kernel, with all of its rows in the registers of one cluster. Until
// the end, A holds V with its ones and zeros, and R's diagonal blocks lie aside. So one product
// with all of A gives both a strip's part of V^H V and what the later columns need of it.
#include "cudablas/qr_strips.hpp"

#include "coreblas/scalar.hpp"
#include "cudablas/blas.hpp"
#include "cudablas/cluster.cuh"
#include "cudablas/larfg.cuh"
#include "cudablas/reduce.cuh"

namespace anole::cudablas {
namespace {

// A lane has one column of these: at most half of the registers that it may use.
template <class N>
constexpr int warp_rows = std::min<int>(256 / sizeof(N), warp);

// Where a warp's rows are transposed, so that it reads and writes memory by columns.
template <class N>
using Transposer = N[warp][warp_rows<N> + 1];

// What a reflector needs of each column: its element in the pivot's row, which is the first
// block's, and its product with the pivot's column below that row.
template <class N>
struct alignas(16) Projections {
  N heads[warp], dots[warp];
};

template <class N>
__device__ N sum_of(int count, auto term) {
  N sums[4] = {};
#pragma unroll
  for (int k = 0; k < std::max(most_in_cluster, most_warps); ++k) {
    if (k < count) sums[k % 4] = sums[k % 4] + term(k);
  }
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

template <class N>
__global__ void __launch_bounds__(most_warps* warp) factor_strip(Tile<N> a, Tile<N> r, N* tau) {
  constexpr int rows = warp_rows<N>;
  using R = decltype(parts(N{}).real);
  // A column whose squares come near underflow is magnified, and summed again.
  constexpr R magnifier = sizeof(R) == sizeof(float) ? 0x1p31 : 0x1p255;
  constexpr int most_magnifications = 4;
  __shared__ __align__(16) N pivot_columns[most_warps][rows];
  __shared__ N dots[most_warps][warp];
  __shared__ Projections<N> of_block[2];
  __shared__ AllGather<Projections<N>> gather;
  auto& transposer = dynamic_shared<Transposer<N>>()[threadIdx.y];
  auto& pivot_column = pivot_columns[threadIdx.y];
  const int lane = static_cast<int>(threadIdx.x);
  const int first = (blockIdx.x * blockDim.y + threadIdx.y) * rows;
  const auto for_each_element = [&](auto visit) {
#pragma unroll
    for (int e = 0; e < rows; ++e) {
      const int i = lane % rows;
      const int c = (e * warp + lane) / rows;
      visit(transposer[c][i], first + i, c, first + i < a.rows && c < a.cols);
    }
  };

  N x[rows];
  for_each_element([&](N& held, int i, int c, bool inside) { held = inside ? a(i, c) : N{}; });
  gather.start();
#pragma unroll
  for (int i = 0; i < rows; ++i) x[i] = transposer[lane][i];

  N scale{};  // which turns this lane's column into V's
  int round = 0;
#pragma unroll 1
  for (int j = 0; j < a.cols; ++j) {
    const bool has_head = first <= j && j < first + rows;
    N head{};
    if (has_head && lane >= j) {
#pragma unroll
      for (int i = 0; i < rows; ++i) {
        if (first + i == j) head = x[i], x[i] = N{};
      }
    }
    const Projections<N>* all = nullptr;
    N dot{};
    R square = 0;
    R shrunk = 1;
    for (int magnifications = 0;; ++magnifications) {
      __syncwarp();
      if (lane == j) {
#pragma unroll
        for (int i = 0; i < rows; ++i) pivot_column[i] = x[i];
      }
      __syncwarp();
      N sums[4] = {};
#pragma unroll
      for (int i = 0; i < rows; ++i) sums[i % 4] = sums[i % 4] + conjugated(pivot_column[i]) * x[i];
      dots[threadIdx.y][lane] = (sums[0] + sums[1]) + (sums[2] + sums[3]);
      Projections<N>& mine = of_block[round % 2];
      if (has_head) mine.heads[lane] = head;
      __syncthreads();
      if (threadIdx.y == 0)
        mine.dots[lane] = sum_of<N>(blockDim.y, [&](int k) { return dots[k][lane]; });
      __syncthreads();
      all = gather(round++, mine);
      dot = sum_of<N>(gridDim.x, [&](int k) { return all[k].dots[lane]; });
      square = broadcast(parts(dot).real, j);
      if (!(square < 1 / (magnifier * magnifier)) || magnifications == most_magnifications) break;
      shrunk /= magnifier;
      if (lane == j) {
#pragma unroll
        for (int i = 0; i < rows; ++i) x[i] = x[i] * compose<N>(magnifier);
      }
    }

    const Householder<N> h(all->heads[j], sqrt(1.0 * square) * shrunk);
    const N to_v = h.scaled(compose<N>(shrunk));
    const N weight = conjugated(h.tau) * (all->heads[lane] + conjugated(to_v) * dot);
    if (lane == j) scale = to_v;
    if (lane > j) {
      const N factor = to_v * weight;
#pragma unroll
      for (int i = 0; i < rows; ++i) x[i] = x[i] - pivot_column[i] * factor;
    }
    if (has_head && lane == j) tau[j] = h.tau;
    if (has_head && lane >= j && lane < a.cols) {
      r(j, lane) = lane == j ? compose<N>(h.beta) : head - weight;
    }
  }

#pragma unroll
  for (int i = 0; i < rows; ++i)
    transposer[lane][i] = first + i == lane ? compose<N>(1) : x[i] * scale;
  __syncwarp();
  for_each_element([&](N& held, int i, int c, bool inside) {
    if (inside) a(i, c) = held;
  });
  sync_cluster();  // no block may end while its messages are on their way
}

constexpr int rows_per_block = 64;

// Z = Z T, for a strip's T, whose inverse is diag(tau)^-1 plus the part of G above its diagonal. A
// thread for each row.
template <class N>
__global__ void __launch_bounds__(rows_per_block) times_t(Tile<N> gram, const N* tau, Tile<N> z) {
  __shared__ N g[warp][warp];
  const Index row = std::min(Index{blockIdx.x} * rows_per_block + threadIdx.x, z.rows - 1);
  N x[warp];
#pragma unroll
  for (int j = 0; j < warp; ++j) x[j] = z(row, j);
#pragma unroll
  for (int e = 0; e < warp * warp; e += rows_per_block) {
    const int i = threadIdx.x % warp;
    const int j = (e + threadIdx.x) / warp;
    g[j][i] = i == j ? tau[j] : gram(i, j);
  }
  __syncthreads();
#pragma unroll
  for (int j = 0; j < warp; ++j) {
#pragma unroll
    for (int i = 0; i < j; ++i) x[j] = x[j] - x[i] * g[j][i];
    z(row, j) = x[j] = x[j] * g[j][j];
  }
}

// A warp for each column.
template <class N>
__global__ void copy_diagonal_blocks(Tile<N> from, Tile<N> to) {
  const Index j = blockIdx.x;
  const Index i = j / warp * warp + threadIdx.x;
  if (i <= j) to(i, j) = from(i, j);
}

}  // namespace

template <Scalar T>
Index most_rows_of_qr() {
  return Cluster::capacity() * warp_rows<Number<T>>;
}

template <Scalar T>
void qr_by_strips(Queue& queue, Tile<T> a, T* tau, Tile<T> gram, Tile<T> work) {
  using N = Number<T>;
  for (Index first = 0; first < a.cols; first += warp) {
    const Index rows = a.rows - first;
    const Index width = std::min<Index>(warp, a.cols - first);
    const Index rest = a.cols - first - width;
    const Tile<T> v = a.view(first, first, rows, width);
    launch<sizeof(Transposer<N>)>(queue, Cluster::of(blocks(rows, warp_rows<N>)), factor_strip<N>,
                                  on_device(v), on_device(work.view(first, first, width, width)),
                                  on_device(tau + first));
    gemm<T>(queue, adjoint_op<T>, Op::NoTrans, 1, a.view(first, 0, rows, a.cols).as_const(),
            v.as_const(), 0, gram.view(0, first, a.cols, width));
    if (rest == 0) break;
    const Tile<T> z = gram.view(first + width, first, rest, width);
    launch(queue, blocks(rest, rows_per_block), rows_per_block, times_t<N>,
           on_device(gram.view(first, first, width, width)), on_device(tau + first), on_device(z));
    gemm<T>(queue, Op::NoTrans, adjoint_op<T>, -1, v.as_const(), z.as_const(), 1,
            a.view(first, first + width, rows, rest));
  }
  launch(queue, blocks(a.cols, 1), warp, copy_diagonal_blocks<N>, on_device(work), on_device(a));
}

ANOLE_INSTANTIATE(most_rows_of_qr);
ANOLE_INSTANTIATE(qr_by_strips);

}  // namespace anole::cudablas
