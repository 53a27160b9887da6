// True substitution, so the residual is small whatever A's condition. Multiplying by inverted
// diagonal blocks would be faster still, but loses that.
//
// A block solves for some right-hand sides, which it keeps in registers, and goes through A in
// panels of 16 columns: a thread for each side solves the panel's diagonal block, then all update
// the rows below it.
#include "cudablas/substitution.hpp"

#include "cudablas/launch.cuh"
#include "cudablas/strided.cuh"

namespace anole::cudablas {
namespace {

constexpr int order = substitution_order, step = 16;
constexpr int threads = order;
// A warp holds fragments of 8 x 8: this many down, interleaved with the other warps'.
constexpr int warps = threads / 32, down = order / 8 / warps;

// A warp adds an 8 x 4 by 4 x 8 product to a fragment. Lane 4 g + t holds a(g, t), b(t, g), and
// c(g, 2 t) and its right neighbour.
__device__ void multiply_add([[maybe_unused]] double (&c)[2], [[maybe_unused]] double a,
                             [[maybe_unused]] double b) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
      : "+d"(c[0]), "+d"(c[1])
      : "d"(a), "d"(b));
#endif
}

using Diagonal = double[step][order];  // diagonal blocks side by side, with reciprocal pivots

template <int Width>
struct Shared {
  Diagonal diagonal;
  double unknowns[2][step][Width + 4];
};

template <class Unknowns>
__device__ void solve_block(const Diagonal& diagonal, int k, Unknowns& unknowns, int v) {
  double x[step];
#pragma unroll
  for (int i = 0; i < step; ++i) x[i] = unknowns[i][v];
#pragma unroll
  for (int j = 0; j < step; ++j) {
    x[j] *= diagonal[j][k + j];
#pragma unroll
    for (int i = j + 1; i < step; ++i) x[i] -= diagonal[j][k + i] * x[j];
  }
#pragma unroll
  for (int i = 0; i < step; ++i) unknowns[i][v] = x[i];
}

// To invert, B is taken to be the identity, and the grid's second side runs over diagonal blocks.
template <class R, int Width, bool Inverts = false>
__global__ void __launch_bounds__(threads, Width > step ? 1 : 2)
    forward(Strided<const R> a, int rows, bool unit, double alpha, Strided<R> b, Index cols,
            bool by_columns) {
  constexpr int across = Width / 8;
  if constexpr (Inverts) {
    a.data += blockIdx.y * order * std::abs(a.row_stride + a.col_stride);
    b.data += blockIdx.y * order * order;
  }
  Shared<Width>& shared = *dynamic_shared<Shared<Width>>();
  Diagonal& diagonal = shared.diagonal;
  const int thread = static_cast<int>(threadIdx.x);
  const int g = thread % 32 / 4;
  const int t = thread % 4;
  const auto row = [=](int r) { return (r * warps + thread / 32) * 8 + g; };
  const Index first = Index{blockIdx.x} * Width;

  double x[down][across][2];
  const auto for_mine = [&](auto visit) {
#pragma unroll
    for (int e = 0; e < down * across * 2; ++e) {
      const int r = e / (across * 2);
      const int h = e / 2 % across;
      visit(x[r][h][e % 2], row(r), 8 * h + 2 * t + e % 2);
    }
  };
  for_mine([&](double& mine, int i, int v) {
    if constexpr (Inverts) mine = (b.row_stride < 0 ? order - 1 - i : i) == first + v ? 1 : 0;
    if constexpr (!Inverts) mine = i < rows && first + v < cols ? alpha * b(i, first + v) : 0;
  });
#pragma unroll
  for (int c = 0; c < step; ++c) {
    diagonal[c][thread] =
        thread < rows && c < thread % step ? a(thread, thread - thread % step + c) : 0;
  }
  diagonal[thread % step][thread] = unit || thread >= rows ? 1 : 1.0 / a(thread, thread);

  for (int k = 0; k < rows; k += step) {
    auto& unknowns = shared.unknowns[k / step % 2];
    for_mine([&](double mine, int i, int v) {
      if (k <= i && i < k + step) unknowns[i - k][v] = mine;
    });
    double panel[down][step / 4];  // arrives while the diagonal block is being solved
#pragma unroll
    for (int e = 0; e < down * step / 4; ++e) {
      const int i = row(e % down);
      panel[e % down][e / down] = i >= k + step && i < rows ? a(i, k + e / down * 4 + t) : 0;
    }
    __syncthreads();
    if (thread < Width) solve_block(diagonal, k, unknowns, thread);
    __syncthreads();

#pragma unroll
    for (int e = 0; e < across * step / 4; ++e) {
      const double solved = -unknowns[e / across * 4 + t][e % across * 8 + g];
#pragma unroll
      for (int r = 0; r < down; ++r) {
        if (row(r) >= k + step) multiply_add(x[r][e % across], panel[r][e / across], solved);
      }
    }
#pragma unroll
    for (int e = thread; e < step * Width; e += threads) {
      const int i = by_columns ? e % step : e / Width;
      const int v = by_columns ? e / step : e % Width;
      if (k + i < rows && first + v < cols) b(k + i, first + v) = static_cast<R>(unknowns[i][v]);
    }
  }
}

}  // namespace

template <std::floating_point R>
void substitute(Queue& queue, Side side, Uplo uplo, Op op, Diag diag, double alpha, Tile<const R> a,
                Tile<R> b) {
  const AsLowerLeft variant(side, uplo, op);
  const Index cols = side == Side::Left ? b.cols : b.rows;
  const auto in_blocks_of = [&]<int Width>(std::integral_constant<int, Width> /*sides*/) {
    launch<sizeof(Shared<Width>)>(queue, blocks(cols, Width), threads, forward<R, Width>,
                                  variant.triangle(a), static_cast<int>(a.rows), diag == Diag::Unit,
                                  alpha, variant.sides(b), cols, side == Side::Left);
  };
  // A block takes little longer for four times the sides. That leaves more multiprocessors to the
  // products of a worker's other streams.
  if (cols >= (queue.of_worker() ? 2048 : 8192))
    return in_blocks_of(std::integral_constant<int, 64>{});
  in_blocks_of(std::integral_constant<int, 16>{});
}

void invert_leaves(Queue& queue, Uplo uplo, Op op, Diag diag, Tile<const float> a,
                   float* inverses) {
  const AsLowerLeft variant(Side::Left, uplo, op);
  launch<sizeof(Shared<step>)>(
      queue, dim3(order / step, a.rows / order), threads, forward<float, step, true>,
      variant.triangle(a.view(0, 0, order, order)), order, diag == Diag::Unit, 1,
      variant.sides(Tile<float>{inverses, order, order, order}), order, true);
}

template decltype(substitute<float>) substitute<float>;
template decltype(substitute<double>) substitute<double>;

}  // namespace anole::cudablas
