// A block takes a square of a tile, with a thread for each row, and leaves a partial sum for each
// of the square's rows and columns. Two small launches then add those to y.
#include "cudablas/hemv.hpp"

#include "coreblas/scalar.hpp"
#include "cudablas/launch.cuh"

namespace anole::cudablas {
namespace {

constexpr int side = 256, warp = 32;
constexpr int run = 16;  // columns in flight

template <class N>
struct Column {
  PlacedTile<N> tiles[most_hemv_tiles];
};

template <class N>
__device__ N from_lane(N x, int distance) {
  const auto exchanged = [=](auto part) { return __shfl_xor_sync(~0U, part, distance); };
  if constexpr (std::floating_point<N>) {
    return exchanged(x);
  } else {
    return {exchanged(x.real), exchanged(x.imag)};
  }
}

// Lane k gets the warp's sum of values[k % run]. Each round halves the values that a lane keeps.
template <class N>
__device__ N sum_over_warp(N (&values)[run]) {
#pragma unroll
  for (int half = run / 2; half > 0; half /= 2) {
    const bool upper = (threadIdx.x & half) != 0;
#pragma unroll
    for (int e = 0; e < run / 2; ++e) {
      if (e >= half) continue;
      const N low = values[e];
      const N high = values[e + half];
      values[e] = (upper ? high : low) + from_lane(upper ? low : high, half);
    }
  }
  return values[0] + from_lane(values[0], run);
}

template <class N>
__global__ void __launch_bounds__(side)
    multiply_squares(const Column<N> column, Uplo uplo, Index col, const N* x, N* by_rows,
                     N* by_cols) {
  __shared__ N across[side];
  __shared__ N sums[side / warp][side];
  const Tile<const N> a = column.tiles[blockIdx.z].tile;
  const Index row = column.tiles[blockIdx.z].row;
  const Index i = Index{blockIdx.x} * side + threadIdx.x;
  const Index left = Index{blockIdx.y} * side;
  across[threadIdx.x] = left + threadIdx.x < a.cols ? x[col + left + threadIdx.x] : N{};
  const N mine = i < a.rows ? x[row + i] : N{};
  __syncthreads();

  // This thread's columns, and its place on the diagonal.
  const Index diagonal = row == col ? i : -1;
  const Index first = uplo == Uplo::Upper ? diagonal : 0;
  const Index end = i >= a.rows ? 0 : uplo == Uplo::Lower && row == col ? i + 1 : a.cols;
  N sum{};
  for (int start = 0; start < side; start += run) {
    N values[run];
#pragma unroll
    for (int e = 0; e < run; ++e) {
      const Index j = left + start + e;
      values[e] = first <= j && j < end ? a(i, j) : N{};
    }
#pragma unroll
    for (int e = 0; e < run; ++e) {
      const auto [real, imag] = parts(values[e]);
      const bool own_mirror = left + start + e == diagonal;
      sum = sum + (own_mirror ? compose<N>(real) : values[e]) * across[start + e];
      values[e] = own_mirror ? N{} : compose<N>(real, -imag) * mine;
    }
    const N total = sum_over_warp(values);
    if (threadIdx.x % warp < run) sums[threadIdx.x / warp][start + threadIdx.x % warp] = total;
  }
  by_rows[(Index{blockIdx.y} * gridDim.z + blockIdx.z) * gridDim.x * side + i] = sum;
  __syncthreads();
  N total{};
  for (const auto& of_warp : sums) total = total + of_warp[threadIdx.x];
  by_cols[(Index{blockIdx.z} * gridDim.x + blockIdx.x) * gridDim.y * side + left + threadIdx.x] =
      total;
}

// Adds `count` partial sums to the rows of y that the tiles cover.
template <class N>
__global__ void __launch_bounds__(side)
    add_sums(const Column<N> column, const N* partial, Index count, N* y) {
  const Index i = Index{blockIdx.x} * side + threadIdx.x;
  if (i >= column.tiles[blockIdx.y].tile.rows) return;
  N sum{};
#pragma unroll 8
  for (Index k = 0; k < count; ++k) {
    sum = sum + partial[(k * gridDim.y + blockIdx.y) * gridDim.x * side + i];
  }
  N& element = y[column.tiles[blockIdx.y].row + i];
  element = element + sum;
}

}  // namespace

template <Scalar T>
void hemv(Queue& queue, Uplo uplo, std::span<const PlacedTile<T>> tiles, Index col, const T* x,
          T* y) {
  using N = Number<T>;
  const Index cols = tiles[0].tile.cols;
  Column<N> column{};
  dim3 grid(0, blocks(cols, side), 0);
  for (const auto& [tile, row] : tiles) {
    column.tiles[grid.z++] = {on_device(tile), row};
    grid.x = std::max(grid.x, blocks(tile.rows, side));
  }
  const Index sums = Index{grid.x} * grid.y * grid.z * side;
  auto* by_rows = static_cast<N*>(queue.scratch(2 * sums * sizeof(N)));
  N* by_cols = by_rows + sums;
  auto* result = reinterpret_cast<N*>(y);
  launch(queue, grid, side, multiply_squares<N>, column, uplo, col, reinterpret_cast<const N*>(x),
         by_rows, by_cols);
  launch(queue, {grid.x, grid.z}, side, add_sums<N>, column, by_rows, grid.y, result);
  column.tiles[0] = {{nullptr, cols, 0, 0}, col};
  launch(queue, grid.y, side, add_sums<N>, column, by_cols, Index{grid.x} * grid.z, result);
}

ANOLE_INSTANTIATE_DOUBLE(hemv);

}  // namespace anole::cudablas
