#include "cudablas/divide.hpp"

#include "coreblas/secular_solver.hpp"
#include "cudablas/reduce.cuh"

namespace anole::cudablas {
namespace {

using secular::Line;

constexpr int roots_per_block = 8;
// A thread keeps one row of a strip.
constexpr int strip_rows = 128, strip_cols = 16, leaf_strip_cols = 8;

struct Times {
  __device__ double operator()(double x, double y) const { return x * y; }
};

struct WarpLanes {
  static constexpr int count = warp;
  __device__ static int place() { return threadIdx.x; }
  // To an ulp or so, without the cases of a full division: no divisor is near the range's ends.
  __device__ static double divide(double x, double y) {
    double inverse = 0;
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(inverse) : "d"(y));
    const double error = fma(-y, inverse, 1.0);
    return x * fma(fma(error, error, error), inverse, inverse);
  }
  __device__ static double sum(double x) { return warp_sum(x); }
  __device__ static double product(double x) { return warp_sum(x, Times{}); }
};

__global__ void __launch_bounds__(warp* roots_per_block)
    solve_by_warps(secular::Pass pass, Tile<const double> table, Index first, Tile<double> found) {
  const Index k = Index{blockIdx.x} * roots_per_block + threadIdx.y;
  if (k >= found.rows) return;
  secular::Solver<WarpLanes>::solve(pass, table, first + k, found.view(k, 0, 1, found.cols));
}

template <class N>
dim3 strips(Tile<N> a) {
  return {blocks(a.cols, strip_cols), blocks(a.rows, strip_rows)};
}

template <class R>
__global__ void fill_merge(Side side, const Line* rows, const Line* columns, Tile<R> transposed) {
  __shared__ Line::Row kept[strip_cols];
  const Index left = Index{blockIdx.x} * strip_cols;
  const Index count = std::min(Index{strip_cols}, transposed.cols - left);
  if (threadIdx.x < count) kept[threadIdx.x] = on_side(side, rows[left + threadIdx.x].row);
  __syncthreads();
  const Index j = Index{blockIdx.y} * strip_rows + threadIdx.x;
  if (j >= transposed.rows) return;
  const Line::Column column = on_side(side, columns[j].column);
  for (int i = 0; i < count; ++i) {
    transposed(j, left + i) = static_cast<R>(element(kept[i], column));
  }
}

// A block takes a few columns of the identity through all levels, with a thread for each vector.
template <class R>
__global__ void __launch_bounds__(largest_leaf)
    fill_leaf(Side side, Tile<const double> leaf, Tile<R> vectors) {
  __shared__ Line::Row rows[largest_leaf];
  __shared__ double halves[largest_leaf][leaf_strip_cols];
  const int n = blockDim.x;
  const int j = threadIdx.x;
  const int left = blockIdx.x * leaf_strip_cols;
  double mine[leaf_strip_cols];
  for (int c = 0; c < leaf_strip_cols; ++c) mine[c] = j == left + c ? 1 : 0;
  for (int width = 1, level = 0; width < 2 * n; width *= 2, ++level) {
    const Line line = secular::line_of(leaf, level, j);
    const Line::Column column = on_side(side, line.column);
    __syncthreads();
    rows[j] = on_side(side, line.row);
    for (int c = 0; c < leaf_strip_cols; ++c) {
      halves[j][c] = mine[c];
      mine[c] = 0;
    }
    __syncthreads();
    // The strip is zero outside the nodes that its columns lie in.
    const int filled = std::max(width / 2, int{leaf_strip_cols});
    const int node = j / width * width;
    const int top = left / filled * filled;
    const int end = std::min(std::min(node + width, top + filled), n);
    for (int i = std::max(node, top); i < end; ++i) {
      const double factor = element(rows[i], column);
      for (int c = 0; c < leaf_strip_cols; ++c) mine[c] += factor * halves[i][c];
    }
  }
  for (int c = 0; c < leaf_strip_cols; ++c) {
    if (left + c < n) vectors(j, left + c) = static_cast<R>(mine[c]);
  }
}

template <class R>
__global__ void fill_complex(Tile<const R> a, Tile<Pair<R>> b) {
  const Index i = Index{blockIdx.y} * strip_rows + threadIdx.x;
  const Index left = Index{blockIdx.x} * strip_cols;
  for (Index j = left; i < a.rows && j < left + strip_cols && j < a.cols; ++j) {
    b(i, j) = {a(i, j), 0};
  }
}

}  // namespace

void solve_secular(Queue& queue, secular::Pass pass, secular::Pass end, Tile<const double> table,
                   Index first, Tile<double> found) {
  for (; pass != end; pass = after(pass)) {
    launch(queue, blocks(found.rows, roots_per_block), {warp, roots_per_block}, solve_by_warps,
           pass, table, first, found);
  }
}

template <std::floating_point R>
void expand_merge(Queue& queue, Side side, const Line* rows, const Line* columns,
                  Tile<R> transposed) {
  launch(queue, strips(transposed), strip_rows, fill_merge<R>, side, rows, columns, transposed);
}

template <std::floating_point R>
void form_leaf(Queue& queue, Side side, Tile<const double> leaf, Tile<R> vectors) {
  launch(queue, blocks(leaf.cols, leaf_strip_cols), leaf.cols, fill_leaf<R>, side, leaf, vectors);
}

template <Complex T>
void promote(Queue& queue, Tile<const Real<T>> a, Tile<T> b) {
  launch(queue, strips(b), strip_rows, fill_complex<Real<T>>, a, on_device(b));
}

template decltype(expand_merge<float>) expand_merge<float>;
template decltype(expand_merge<double>) expand_merge<double>;
template decltype(form_leaf<float>) form_leaf<float>;
template decltype(form_leaf<double>) form_leaf<double>;
template decltype(promote<std::complex<float>>) promote<std::complex<float>>;
template decltype(promote<std::complex<double>>) promote<std::complex<double>>;

}  // namespace anole::cudablas
