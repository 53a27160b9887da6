// True substitution, so the residual is small whatever A's condition. Multiplying by inverted
// diagonal blocks would be faster still, but loses that.
//
// A block solves for 16 right-hand sides, which it keeps in registers, and goes through A in panels
// of 16 columns: 16 threads solve the panel's diagonal block, then all update the rows below it.
#include "cudablas/substitution.hpp"

#include "cudablas/launch.cuh"
#include "cudablas/strided.cuh"

namespace anole::cudablas {
namespace {

constexpr int order = substitution_order, step = 16, width = 16;
constexpr int threads = order;
// A warp holds fragments of 8 x 8: this many down, interleaved with the other warps', and across.
constexpr int warps = threads / 32, down = order / 8 / warps, across = width / 8;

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
using Unknowns = double[step][width + 4];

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

template <class R>
__global__ void __launch_bounds__(threads, 2)
    forward(Strided<const R> a, int rows, bool unit, double alpha, Strided<R> b, Index cols) {
  __shared__ __align__(16) Diagonal diagonal;
  __shared__ __align__(16) Unknowns buffers[2];
  const int thread = static_cast<int>(threadIdx.x);
  const int g = thread % 32 / 4;
  const int t = thread % 4;
  const auto row = [=](int r) { return (r * warps + thread / 32) * 8 + g; };
  const Index first = Index{blockIdx.x} * width;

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
    mine = i < rows && first + v < cols ? alpha * b(i, first + v) : 0;
  });
#pragma unroll
  for (int c = 0; c < step; ++c) {
    diagonal[c][thread] =
        thread < rows && c < thread % step ? a(thread, thread - thread % step + c) : 0;
  }
  diagonal[thread % step][thread] = unit || thread >= rows ? 1 : 1.0 / a(thread, thread);

  for (int k = 0; k < rows; k += step) {
    Unknowns& unknowns = buffers[k / step % 2];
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
    if (thread < width) solve_block(diagonal, k, unknowns, thread);
    __syncthreads();

#pragma unroll
    for (int e = 0; e < across * step / 4; ++e) {
      const double solved = -unknowns[e / across * 4 + t][e % across * 8 + g];
#pragma unroll
      for (int r = 0; r < down; ++r) {
        if (row(r) >= k + step) multiply_add(x[r][e % across], panel[r][e / across], solved);
      }
    }
    const int i = thread / width;
    const int v = thread % width;
    if (k + i < rows && first + v < cols) b(k + i, first + v) = static_cast<R>(unknowns[i][v]);
  }
}

}  // namespace

template <std::floating_point R>
void substitute(Queue& queue, Side side, Uplo uplo, Op op, Diag diag, double alpha, Tile<const R> a,
                Tile<R> b) {
  const AsLowerLeft variant(side, uplo, op);
  const Index cols = side == Side::Left ? b.cols : b.rows;
  launch(queue, blocks(cols, width), threads, forward<R>, variant.triangle(a),
         static_cast<int>(a.rows), diag == Diag::Unit, alpha, variant.sides(b), cols);
}

template decltype(substitute<float>) substitute<float>;
template decltype(substitute<double>) substitute<double>;

}  // namespace anole::cudablas
