#include "cudablas/divide.hpp"

#include "cudablas/reduce.cuh"

namespace anole::cudablas {
namespace {

constexpr int roots_per_block = 8;
// A thread keeps one row of a strip.
constexpr int strip_rows = 128, strip_cols = 16;

struct Times {
  __device__ double operator()(double x, double y) const { return x * y; }
};

struct WarpLanes {
  static constexpr int count = warp;
  __device__ static Index place() { return threadIdx.x; }
  __device__ static double sum(double x) { return warp_sum(x); }
  __device__ static double product(double x) { return warp_sum(x, Times{}); }
};

__global__ void __launch_bounds__(warp* roots_per_block)
    solve_by_warps(secular::Problem<WarpLanes> problem, secular::Pass pass, Index first,
                   Index count, secular::Result* results) {
  const Index k = Index{blockIdx.x} * roots_per_block + threadIdx.y;
  if (k >= count) return;
  const secular::Result result = problem.solve(pass, first + k);
  if (threadIdx.x == 0) results[k] = result;
}

template <class N>
__device__ void fill_strip(Tile<N> a, auto element) {
  const Index i = Index{blockIdx.y} * strip_rows + threadIdx.x;
  const Index left = Index{blockIdx.x} * strip_cols;
  for (Index j = left; i < a.rows && j < left + strip_cols && j < a.cols; ++j) {
    a(i, j) = compose<N>(element(i, j));
  }
}
template <class N>
dim3 strips(Tile<N> a) {
  return {blocks(a.cols, strip_cols), blocks(a.rows, strip_rows)};
}

template <class R>
__global__ void fill_merge(const secular::Line* __restrict__ rows,
                           const secular::Line* __restrict__ columns, Tile<R> transposed) {
  fill_strip(transposed, [=](Index j, Index i) { return element(rows[i].row, columns[j].column); });
}

template <class R>
__global__ void fill_complex(Tile<const R> a, Tile<Pair<R>> b) {
  fill_strip(b, a);
}

}  // namespace

void solve_secular(Queue& queue, secular::Pass pass, const secular::Pole* poles, Index size,
                   double rho, Index first, Index count, secular::Result* results) {
  launch(queue, blocks(count, roots_per_block), {warp, roots_per_block}, solve_by_warps,
         {{}, poles, size, rho}, pass, first, count, results);
}

template <std::floating_point R>
void expand_merge(Queue& queue, const secular::Line* rows, const secular::Line* columns,
                  Tile<R> transposed) {
  launch(queue, strips(transposed), strip_rows, fill_merge<R>, rows, columns, transposed);
}

template <Complex T>
void promote(Queue& queue, Tile<const Real<T>> a, Tile<T> b) {
  launch(queue, strips(b), strip_rows, fill_complex<Real<T>>, a, on_device(b));
}

template decltype(expand_merge<float>) expand_merge<float>;
template decltype(expand_merge<double>) expand_merge<double>;
template decltype(promote<std::complex<float>>) promote<std::complex<float>>;
template decltype(promote<std::complex<double>>) promote<std::complex<double>>;

}  // namespace anole::cudablas
