// A block takes a patch of a tile, with a thread for each row, and leaves a partial sum for each of
// the patch's rows and columns. A second kernel adds those up.
#include "cudablas/hemv.hpp"

#include <bit>

#include "coreblas/scalar.hpp"
#include "cudablas/reduce.cuh"

namespace anole::cudablas {
namespace {

constexpr int patch_rows = 256, widest_patch = 256;
constexpr int adding_warps = 16;

template <class N, int Capacity>
struct Patches {
  struct Part {
    const N* data;
    Index ld;
    int row, col, rows, cols;
    N* sums;  // of rows, for each column of patches; then of columns, for each row of patches
  };
  Part tiles[Capacity];
  int count, width;
  Uplo uplo;

  // A variable index would copy a lone tile from the kernel's parameters to its stack.
  [[nodiscard]] constexpr const Part& tile(unsigned k) const {
    return tiles[Capacity == 1 ? 0 : k];
  }
  // Whether the patch that starts there meets the triangle.
  [[nodiscard]] __device__ bool live(int row, int col) const {
    return uplo == Uplo::Lower ? row - col > -patch_rows : row - col < width;
  }
  [[nodiscard]] constexpr N* row_sums(const Part& a, int j) const {
    return a.sums + Index{j} * a.rows;
  }
  [[nodiscard]] constexpr N* col_sums(const Part& a, int i) const {
    return row_sums(a, (a.cols + width - 1) / width) + Index{i} * a.cols;
  }
};

// A is not read again, so it should not push anything else out of the caches.
template <class N>
__device__ N streamed(const N* address) {
  return load(address, [](const auto* builtin) { return __ldcs(builtin); });
}

template <class N, int Capacity>
__global__ void __launch_bounds__(patch_rows, 3)
    multiply_patches(const Patches<N, Capacity> patches, bool hermitian, Tile<const N> x) {
  constexpr int run = 128 / sizeof(N);  // columns in flight
  __shared__ N across[widest_patch];
  __shared__ N sums[patch_rows / warp][widest_patch];
  const auto& a = patches.tile(blockIdx.z);
  const int top = blockIdx.x * patch_rows;
  const int left = blockIdx.y * patches.width;
  if (top >= a.rows || left >= a.cols || !patches.live(a.row + top, a.col + left)) return;
  const int me = threadIdx.x;
  const int i = top + me;
  const int width = std::min(patches.width, a.cols - left);
  const N mine = i < a.rows ? x(0, a.row + i) : N{};
  across[me] = me < width ? x(0, a.col + left + me) : N{};
  __syncthreads();

  // This thread's columns of the patch, without the diagonal.
  const int diagonal = a.row + i - a.col - left;
  const int first = patches.uplo == Uplo::Upper ? diagonal + 1 : 0;
  const int end = i >= a.rows ? 0 : patches.uplo == Uplo::Upper ? width : std::min(diagonal, width);
  const N* row = a.data + i + left * a.ld;
  N sum{};
  for (int start = 0; start < width; start += run) {
    N values[run];
#pragma unroll
    for (int e = 0; e < run; ++e) {
      const int j = start + e;
      values[e] = first <= j && j < end ? streamed(row + j * a.ld) : N{};
    }
#pragma unroll
    for (int e = 0; e < run; ++e) {
      const int j = start + e;
      if (j < first || j >= end) continue;  // zero times an infinite element of x is not zero
      sum = sum + values[e] * across[j];
      values[e] = (hermitian ? conjugated(values[e]) : values[e]) * mine;
    }
    const N total = warp_sums(values);
    if (me % warp < run) sums[me / warp][start + me % warp] = total;
  }
  if (i < a.rows && 0 <= diagonal && diagonal < width) {
    const N value = row[diagonal * a.ld];
    sum = sum + (hermitian ? compose<N>(parts(value).real) : value) * mine;
  }
  if (i < a.rows) patches.row_sums(a, blockIdx.y)[i] = sum;
  __syncthreads();
  if (me >= width) return;
  N total{};
  for (const auto& of_warp : sums) total = total + of_warp[me];
  patches.col_sums(a, blockIdx.x)[left + me] = total;
}

template <class N, int Capacity>
__global__ void __launch_bounds__(warp* adding_warps)
    add_patches(const Patches<N, Capacity> patches, N alpha, N beta, Tile<N> y) {
  const int place = blockIdx.x * warp + threadIdx.x;
  const int width = patches.width;
  N sum{};
  for (int t = 0; t < patches.count; ++t) {
    const auto& a = patches.tile(t);
    if (const int i = place - a.row; 0 <= i && i < a.rows) {
#pragma unroll 4
      for (int k = threadIdx.y; k * width < a.cols; k += adding_warps) {
        const bool live = patches.live(place - i % patch_rows, a.col + k * width);
        sum = sum + (live ? patches.row_sums(a, k)[i] : N{});
      }
    }
    if (const int j = place - a.col; 0 <= j && j < a.cols) {
#pragma unroll 4
      for (int k = threadIdx.y; k * patch_rows < a.rows; k += adding_warps) {
        const bool live = patches.live(a.row + k * patch_rows, place - j % width);
        sum = sum + (live ? patches.col_sums(a, k)[j] : N{});
      }
    }
  }
  sum = alpha * sum_of_warps<adding_warps>(sum);
  if (threadIdx.y != 0 || place >= y.cols) return;
  y(0, place) = beta == N{} ? sum : sum + beta * y(0, place);
}

template <int Capacity, Scalar T>
void multiply_tiles(Queue& queue, bool hermitian, Uplo uplo, T alpha,
                    std::span<const PlacedTile<T>> tiles, Tile<const T> x, T beta, Tile<T> y) {
  using N = Number<T>;
  // Narrow patches leave more partial sums, but a small matrix needs them to fill the GPU.
  constexpr Index wanted_patches = 2048;
  Index elements = 0;
  for (const PlacedTile<T>& placed : tiles) elements += placed.tile.rows * placed.tile.cols;
  const auto width = static_cast<int>(std::bit_floor(static_cast<std::size_t>(
      std::clamp<Index>(elements / patch_rows / wanted_patches, warp, widest_patch))));
  const auto sums_of = [=](Tile<const T> a) {
    return a.rows * blocks(a.cols, width) + a.cols * blocks(a.rows, patch_rows);
  };
  Index count = 0;
  for (const PlacedTile<T>& placed : tiles) count += sums_of(placed.tile);
  auto* sums = static_cast<N*>(queue.scratch(count * sizeof(N)));

  Patches<N, Capacity> patches{{}, 0, width, uplo};
  dim3 grid(1, 1, tiles.size());
  const auto narrow = [](Index size) { return static_cast<int>(size); };
  for (const auto& [a, row, col] : tiles) {
    patches.tiles[patches.count++] = {on_device(a.data), a.ld,           narrow(row), narrow(col),
                                      narrow(a.rows),    narrow(a.cols), sums};
    sums += sums_of(a);
    grid.x = std::max(grid.x, blocks(a.rows, patch_rows));
    grid.y = std::max(grid.y, blocks(a.cols, width));
  }
  if (!tiles.empty()) {
    launch(queue, grid, patch_rows, multiply_patches<N, Capacity>, patches, hermitian,
           on_device(x));
  }
  launch(queue, blocks(y.cols, warp), {warp, adding_warps}, add_patches<N, Capacity>, patches,
         on_device(alpha), on_device(beta), on_device(y));
}

}  // namespace

template <Scalar T>
void hemv(Queue& queue, bool hermitian, Uplo uplo, T alpha, std::span<const PlacedTile<T>> tiles,
          Tile<const T> x, T beta, Tile<T> y) {
  constexpr std::size_t most = 96;  // a launch carries 4 KiB
  if (tiles.size() <= 1) return multiply_tiles<1>(queue, hermitian, uplo, alpha, tiles, x, beta, y);
  for (std::size_t k = 0; k < tiles.size(); k += most, beta = 1) {
    multiply_tiles<most>(queue, hermitian, uplo, alpha,
                         tiles.subspan(k, std::min(most, tiles.size() - k)), x, beta, y);
  }
}

ANOLE_INSTANTIATE(hemv);

}  // namespace anole::cudablas
