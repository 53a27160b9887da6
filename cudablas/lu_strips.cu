// Right-looking LU on two levels. A strip of a few columns is one kernel, with all of its rows in
// the registers of one cluster. Strips update the rest of their panel, and panels the rest of A.
#include "cudablas/lu_strips.hpp"

#include <climits>

#include "coreblas/scalar.hpp"
#include "cudablas/blas.hpp"
#include "cudablas/cluster.cuh"
#include "cudablas/reduce.cuh"

namespace anole::cudablas {
namespace {

// A thread has this many elements of a strip: half of the registers that it may use.
template <class N>
constexpr int in_registers = 256 / sizeof(N);
template <class N>
constexpr int widest = std::min(in_registers<N>, warp);

// What a strip's interchanges amount to, for each of its top rows.
struct Moves {
  int origin[warp];       // of the row that ends up there
  int destination[warp];  // of the row that was there
};

struct Candidate {
  unsigned long long size;  // ordered as the element's |real| + |imag|; 0 if there is none
  int row;

  [[nodiscard]] __device__ bool beats(Candidate other) const {
    return size > other.size || (size == other.size && row < other.row);
  }
};
constexpr int no_row = INT_MAX / warp;

// The lane that has the warp's best candidate.
__device__ int best_lane([[maybe_unused]] Candidate mine) {
#if __CUDA_ARCH__ >= 800
  const auto high = static_cast<unsigned>(mine.size >> 32);
  bool best = __reduce_max_sync(~0U, high) == high;
  const auto low = best ? static_cast<unsigned>(mine.size) : 0;
  best = __reduce_max_sync(~0U, low) == low && best;
  return __reduce_min_sync(~0U, best ? mine.row * warp + threadIdx.x : ~0U) % warp;
#else
  return 0;
#endif
}

template <class N, int Width>
struct alignas(16) Offer {
  N elements[Width];
  Candidate candidate;
};

template <class N, int Width>
__device__ const Offer<N, Width>& best_of(const Offer<N, Width>* offers, unsigned count) {
  return offers[best_lane(threadIdx.x < count ? offers[threadIdx.x].candidate
                                              : Candidate{0, no_row})];
}

// A row stays with its thread, which only keeps track of where the interchanges would have put it.
// Its elements move up by one register in each step, so the loop over columns needs no index.
template <class N, int Width>
__global__ void __launch_bounds__(most_warps* warp)
    factor_strip(Tile<N> a, int* pivots, Moves* moves) {
  constexpr int rows = in_registers<N> / Width;
  __shared__ Offer<N, Width> of_warps[2][most_warps];
  __shared__ AllGather<Offer<N, Width>> gather;
  __shared__ N upper[Width][Width + 1];
  const bool keeps_upper = blockIdx.x == 0 && threadIdx.y == 0;
  const int height = static_cast<int>(a.rows);
  const int width = static_cast<int>(a.cols);
  const int first = ((blockIdx.x * blockDim.y + threadIdx.y) * rows) * warp + threadIdx.x;
  const auto home = [=](int r) { return first + r * warp; };

  N x[rows][Width];
  int place[rows];
  const auto load_row = [&](int r, bool wanted) {
#pragma unroll
    for (int c = 0; c < Width; ++c) x[r][c] = wanted && c < width ? a(home(r), c) : N{};
  };
#pragma unroll
  for (int r = 0; r < rows; ++r) {
    place[r] = home(r);
    load_row(r, home(r) < height);
  }
  gather.start();

#pragma unroll 1
  for (int j = 0; j < width; ++j) {
    Candidate mine{0, no_row};
#pragma unroll
    for (int r = 0; r < rows; ++r) {
      const auto [real, imag] = parts(x[r][0]);
      const double size = fabs(1.0 * real) + fabs(1.0 * imag);
      const Candidate next{(__double_as_longlong(size) & LLONG_MAX) + 1ULL, place[r]};
      if (j <= place[r] && place[r] < height && next.beats(mine)) mine = next;
    }
    Offer<N, Width>& offer = of_warps[j % 2][threadIdx.y];
    if (best_lane(mine) == threadIdx.x) {
      offer.candidate = mine;
#pragma unroll
      for (int e = 0; e < rows * Width; ++e) {
        if (place[e / Width] == mine.row) offer.elements[e % Width] = x[e / Width][e % Width];
      }
    }
    __syncthreads();
    const auto& [u, pivot] = best_of(gather(j, best_of(of_warps[j % 2], blockDim.y)), gridDim.x);

#pragma unroll
    for (int r = 0; r < rows; ++r) {
      if (place[r] == pivot.row) {
        pivots[j] = pivot.row - j;
        moves->origin[j] = home(r);
        place[r] = j;
      } else if (place[r] == j) {
        place[r] = pivot.row;
      }
      if (j < place[r] && place[r] < height) {
        const N multiplier = a(home(r), j) = u[0] == N{} ? x[r][0] : quotient(x[r][0], u[0]);
#pragma unroll
        for (int c = 1; c < Width; ++c) x[r][c - 1] = x[r][c] - multiplier * u[c];
      }
    }
    if (keeps_upper && threadIdx.x >= j && threadIdx.x < width) {
      upper[j][threadIdx.x] = u[threadIdx.x - j];
    }
  }

#pragma unroll
  for (int r = 0; r < rows; ++r) {
    load_row(r, place[r] != home(r));
    if (home(r) < width) moves->destination[home(r)] = place[r];
  }
  sync_cluster();
#pragma unroll
  for (int e = 0; e < rows * Width; ++e) {
    const int r = e / Width;
    const int c = e % Width;
    if (place[r] != home(r) && c < std::min(place[r], width)) a(place[r], c) = x[r][c];
  }
  for (int c = threadIdx.x; keeps_upper && c < width; ++c)
    a(threadIdx.x, c) = upper[threadIdx.x][c];
}

constexpr int columns_per_block = 8;

// A warp makes a strip's interchanges in one column of A, which starts at the strip's top row. In
// the rest of the panel, which ends before column `end`, it also solves for U.
template <class N>
__global__ void __launch_bounds__(columns_per_block* warp)
    interchange_and_solve(Tile<N> a, const Moves* moves, int first, int width, int end) {
  const Index j = Index{blockIdx.x} * columns_per_block + threadIdx.y;
  if (j >= a.cols || (first <= j && j < first + width)) return;
  const int i = static_cast<int>(threadIdx.x);
  const bool inside = i < width;
  const int destination = inside ? moves->destination[i] : 0;
  N x = inside ? a(moves->origin[i], j) : N{};
  const N displaced = inside ? a(i, j) : N{};
  __syncwarp();
  if (destination >= width) a(destination, j) = displaced;
  if (first < j && j < end) {
    N l[widest<N>];
#pragma unroll
    for (int k = 0; k < widest<N>; ++k) l[k] = inside && k < i ? a(i, first + k) : N{};
#pragma unroll
    for (int k = 0; k < widest<N> - 1; ++k) {
      const N solved = broadcast(x, k);
      if (k < i) x = x - l[k] * solved;
    }
  }
  if (inside) a(i, j) = x;
}

// Subtracts the product of L's columns and U's rows `first` to `last` - 1 from the columns that
// follow, up to `end` - 1.
template <Scalar T>
void update(Queue& queue, Tile<T> a, Index first, Index last, Index end,
            GemmMode mode = GemmMode::None) {
  if (last == a.rows || last == end) return;
  gemm<T>(queue, Op::NoTrans, Op::NoTrans, -1,
          a.view(last, first, a.rows - last, last - first).as_const(),
          a.view(first, last, last - first, end - last).as_const(), 1,
          a.view(last, last, a.rows - last, end - last), mode);
}

// The rows of a warp, if a strip is so wide.
template <class N>
constexpr Index warp_rows(int width) {
  return warp * in_registers<N> / width;
}

// A quarter of the widest beats cuSOLVER only where the updates are cheap.
template <class N>
constexpr int narrowest = widest<N> / (sizeof(N) == sizeof(float) ? 4 : 2);

}  // namespace

template <Scalar T>
Index most_rows_of_lu(bool tensor_float) {
  using N = Number<T>;
  return Cluster::capacity() * warp_rows<N>(tensor_float ? narrowest<N> : widest<N> / 2);
}

template <Scalar T>
void lu_by_strips(Queue& queue, Tile<T> a, int* pivots, bool tensor_float) {
  using N = Number<T>;
  constexpr int wide = widest<N>;
  const Index count = std::min(a.rows, a.cols);
  const Index panel = tensor_float ? 256 : 512;
  auto* const moves = static_cast<Moves*>(queue.flags(sizeof(Moves)));
  for (Index start = 0, end = 0; start < count; start = end) {
    end = std::min(start + panel, count);
    for (Index first = start, last = 0; first < end; first = last) {
      const Index rows = a.rows - first;
      int most = wide;
      while (rows > Cluster::capacity() * warp_rows<N>(most)) most /= 2;
      last = std::min(first + most, end);
      launch(queue, Cluster::of(blocks(rows, warp_rows<N>(most))),
             most == wide       ? factor_strip<N, wide>
             : most == wide / 2 ? factor_strip<N, wide / 2>
                                : factor_strip<N, narrowest<N>>,
             on_device(a.view(first, first, rows, last - first)), pivots + first, moves);
      launch(queue, blocks(a.cols, columns_per_block), {warp, columns_per_block},
             interchange_and_solve<N>, on_device(a.view(first, 0, rows, a.cols)), moves, first,
             last - first, end);
      update(queue, a, first, last, end);
    }
    if (end == a.cols) break;
    trsm<T>(queue, Side::Left, Uplo::Lower, Op::NoTrans, Diag::Unit, 1,
            a.view(start, start, end - start, end - start).as_const(),
            a.view(start, end, end - start, a.cols - end));
    update(queue, a, start, end, a.cols, tensor_float ? GemmMode::TensorFloat : GemmMode::None);
  }
}

ANOLE_INSTANTIATE(most_rows_of_lu);
ANOLE_INSTANTIATE(lu_by_strips);

}  // namespace anole::cudablas
