#include "cudablas/lu.hpp"

#include <optional>
#include <utility>

#include "coreblas/pieces.hpp"
#include "coreblas/scalar.hpp"
#include "cudablas/blas.hpp"
#include "cudablas/elementwise.hpp"
#include "cudablas/high_priority_stream.hpp"
#include "cudablas/launch.cuh"
#include "cudablas/lu_strips.hpp"
#include "cudablas/unblocked.hpp"

namespace anole::cudablas {
namespace {

constexpr int threads = 256;

// Parts of the scratch memory start at multiples of this.
std::size_t padded(std::size_t bytes) { return (bytes + 255) / 256 * 256; }

// cuSOLVER turns a NaN into a number, which would make a wrong solution look right. So where the
// tile has one, it stays. A block of threads for each column.
template <class N>
__global__ void copy_back(Tile<N> factors, Tile<N> tile) {
  const Index j = blockIdx.x;
  for (Index i = threadIdx.x; i < tile.rows; i += threads) {
    const auto [real, imag] = parts(tile(i, j));
    if (real != real || imag != imag) factors(i, j) = tile(i, j);
    tile(i, j) = factors(i, j);
  }
}

// From LAPACK's pivots. Among NaNs, the library may name no row at all.
__global__ void to_distances(int* pivots, int count, int rows) {
  const int k = static_cast<int>(blockIdx.x * threads + threadIdx.x);
  if (k < count) pivots[k] = k < pivots[k] && pivots[k] <= rows ? pivots[k] - 1 - k : 0;
}

__global__ void trace(Tile<const int> pivots, bool undo, Tile<int> moves) {
  const int k = static_cast<int>(blockIdx.x * threads + threadIdx.x);
  const bool origin = blockIdx.y == 0;
  if (k < pivots.rows) moves(k, blockIdx.y) = follow(pivots, undo != origin, k);
}

// A table travels as kernel arguments, since a copy from pageable memory may wait for the GPU.
template <class N>
struct Batch {
  static constexpr int size = 32;
  Rows<N> tiles[size];
};

template <class N>
__global__ void unload(Batch<N> batch, Rows<N>* table) {
  table[threadIdx.x] = batch.tiles[threadIdx.x];
}

// A block of threads for each column.
template <class N>
__global__ void exchange_rows(Exchange<N> exchange, bool home) {
  const Index j = blockIdx.x;
  for (Index k = threadIdx.x; k < exchange.count; k += threads) {
    const auto from = exchange.incoming(k);
    if (from.data != nullptr) exchange.buffer[k][j] = from[j];
  }
  __syncthreads();
  for (Index k = threadIdx.x; k < exchange.count; k += threads) {
    const auto to = exchange.outgoing(k);
    if (to.data != nullptr) to[j] = exchange.block[k][j];
    if (home) exchange.block[k][j] = exchange.buffer[k][j];
  }
}

template <Scalar T>
Rows<Number<T>> rows_on_device(const Rows<T>& rows) {
  return {reinterpret_cast<Number<T>*>(rows.data), rows.first, rows.row_stride, rows.col_stride,
          rows.packed};
}

// By halves, down to strips that one block of threads factors.
template <Scalar T>
void factor_without_pivots(Queue& queue, Tile<T> a) {
  constexpr Index strip = 16;
  if (a.cols <= strip) return getf2_if(queue, nullptr, a, nullptr);
  const Index half = std::min(first_half(a.cols, strip), a.rows);
  const Index below = a.rows - half;
  const Tile<T> upper = a.view(0, half, half, a.cols - half);
  factor_without_pivots(queue, a.view(0, 0, a.rows, half));
  trsm<T>(queue, Side::Left, Uplo::Lower, Op::NoTrans, Diag::Unit, 1,
          a.view(0, 0, half, half).as_const(), upper);
  if (below == 0) return;
  const Tile<T> rest = a.view(half, half, below, upper.cols);
  gemm<T>(queue, Op::NoTrans, Op::NoTrans, -1, a.view(half, 0, below, half).as_const(),
          upper.as_const(), 1, rest);
  factor_without_pivots(queue, rest);
}

int stack_ld(Index rows) { return static_cast<int>(blocks(rows, 64)) * 64; }

// A narrow panel is not worth a stream.
std::optional<HighPriorityStream> priority_for(Queue& queue, Index cols) {
  if (cols < 256) return std::nullopt;
  return std::optional<HighPriorityStream>(std::in_place, queue);
}

// Calls `visit(tile, part)` for each tile, and its part of their stack.
template <Scalar T>
void for_each_part(std::span<const Tile<T>> tiles, Tile<T> stack, auto visit) {
  for (Index row = 0; const Tile<T>& tile : tiles) {
    visit(tile, stack.view(std::exchange(row, row + tile.rows), 0, tile.rows, tile.cols));
  }
}

// The stack of the tiles, in scratch memory, which has `more` bytes from its `data + ld * cols` on.
template <Scalar T>
Tile<T> stack_of(Queue& queue, std::span<const Tile<T>> tiles, Index rows, std::size_t more) {
  const Index cols = tiles.front().cols;
  const Index ld = stack_ld(rows);
  const Tile<T> stack{static_cast<T*>(queue.scratch(sizeof(T) * ld * cols + more)), rows, cols, ld};
  for_each_part(tiles, stack, [&](Tile<T> tile, Tile<T> part) {
    geadd<T>(queue, {}, {}, 1, tile.as_const(), 0, part);
  });
  return stack;
}

template <Scalar T>
Tile<T> by_cusolver(Queue& queue, std::span<const Tile<T>> tiles, int rows, int* pivots) {
  using Vendor = decltype(pick<T>(float{}, double{}, cuComplex{}, cuDoubleComplex{}));
  const int cols = static_cast<int>(tiles.front().cols);
  const int ld = stack_ld(rows);
  int length = 0;
  check(pick<T>(cusolverDnSgetrf_bufferSize, cusolverDnDgetrf_bufferSize,
                cusolverDnCgetrf_bufferSize, cusolverDnZgetrf_bufferSize)(
      queue.solver(), rows, cols, reinterpret_cast<Vendor*>(tiles.front().data), ld, &length));
  const Tile<T> panel = stack_of(queue, tiles, rows, sizeof(T) * (length + 1));
  T* const work = &panel(0, cols);
  auto* flag = reinterpret_cast<int*>(work + length);  // first cuSOLVER's info
  const int count = std::min(rows, cols);
  {
    const auto priority = priority_for(queue, cols);
    check(pick<T>(cusolverDnSgetrf, cusolverDnDgetrf, cusolverDnCgetrf, cusolverDnZgetrf)(
        queue.solver(), rows, cols, reinterpret_cast<Vendor*>(panel.data), ld,
        reinterpret_cast<Vendor*>(work), pivots, flag));
    // cuSOLVER multiplies by a pivot's reciprocal even if that overflows.
    flag_extreme_pivots(queue, panel.view(0, 0, count, count).as_const(), flag);
    for_each_part(tiles, panel, [&](Tile<T> tile, Tile<T> part) {
      copy_if(queue, flag, false, tile.as_const(), part);
    });
    getf2_if(queue, flag, panel, pivots);
  }
  for_each_part(tiles, panel, [&](Tile<T> tile, Tile<T> part) {
    launch(queue, cols, threads, copy_back<Number<T>>, on_device(part), on_device(tile));
  });
  launch(queue, blocks(count, threads), threads, to_distances, pivots, count, rows);
  return panel;
}

template <Scalar T>
Tile<T> by_strips(Queue& queue, std::span<const Tile<T>> tiles, Index rows, int* pivots,
                  bool tensor_float) {
  const auto priority = priority_for(queue, tiles.front().cols);
  if (tiles.size() == 1)
    return lu_by_strips(queue, tiles.front(), pivots, tensor_float), tiles.front();
  const Tile<T> panel = stack_of(queue, tiles, rows, 0);
  lu_by_strips(queue, panel, pivots, tensor_float);
  for_each_part(tiles, panel, [&](Tile<T> tile, Tile<T> part) {
    geadd<T>(queue, {}, {}, 1, part.as_const(), 0, tile);
  });
  return panel;
}

}  // namespace

template <Scalar T>
void getrf(Queue& queue, std::span<const Tile<T>> tiles, int* pivots, Index offset,
           bool tensor_float) {
  int rows = 0;
  for (const Tile<T>& tile : tiles) rows += static_cast<int>(tile.rows);
  // The tallest strips of z have 8 columns. Beside the products of other workers, those lose.
  const bool own =
      rows <= most_rows_of_lu<T>(tensor_float) / (sizeof(T) == 16 && queue.of_worker() ? 2 : 1);
  const Tile<T> factors = own ? by_strips(queue, tiles, rows, pivots, tensor_float)
                              : by_cusolver(queue, tiles, rows, pivots);
  const Index count = std::min(factors.rows, factors.cols);
  report_zero_pivot(queue, factors.view(0, 0, count, count).as_const(), offset);
}

// cuSOLVER cannot be trusted here: without pivots, that of CUDA 13.0 factors some complex matrices
// wrongly, such as a tridiagonal one whose order and leading dimension are 600.
template <Scalar T>
void getrf_nopiv(Queue& queue, Tile<T> a, Index offset) {
  const Index count = std::min(a.rows, a.cols);
  factor_without_pivots(queue, a);
  report_zero_pivot(queue, a.view(0, 0, count, count).as_const(), offset);
}

void trace_pivots(Queue& queue, Tile<const int> pivots, bool undo, Tile<int> moves) {
  launch(queue, {blocks(pivots.rows, threads), 2}, threads, trace, pivots, undo, moves);
}

template <Scalar T>
void laswp(Queue& queue, const Exchange<T>& exchange, Index tile_count) {
  using N = Number<T>;
  const bool home = exchange.buffer.data == nullptr;
  const std::size_t table_bytes = padded(sizeof(Rows<N>) * tile_count);
  const std::size_t buffer_bytes = home ? sizeof(N) * exchange.count * exchange.cols : 0;
  auto* scratch = static_cast<char*>(queue.scratch(table_bytes + buffer_bytes));
  auto* table = reinterpret_cast<Rows<N>*>(scratch);
  for (Index done = 0; done < tile_count; done += Batch<N>::size) {
    const auto count = static_cast<unsigned>(std::min(Index{Batch<N>::size}, tile_count - done));
    Batch<N> batch;
    for (unsigned k = 0; k < count; ++k) batch.tiles[k] = rows_on_device(exchange.tiles[done + k]);
    launch(queue, 1, count, unload<N>, batch, table + done);
  }
  const Rows<N> buffer =
      home ? Rows<N>{reinterpret_cast<N*>(scratch + table_bytes), 0, 1, exchange.count}
           : rows_on_device(exchange.buffer);
  launch(queue, static_cast<unsigned>(exchange.cols), threads, exchange_rows<N>,
         {exchange.count, exchange.cols, exchange.origins, exchange.destinations,
          rows_on_device(exchange.block), buffer, table, exchange.shift, exchange.height},
         home);
}

ANOLE_INSTANTIATE(getrf);
ANOLE_INSTANTIATE(getrf_nopiv);
ANOLE_INSTANTIATE(laswp);

}  // namespace anole::cudablas
