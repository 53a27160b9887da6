// A column takes one hemv and three small kernels. Each of those starts by summing what the blocks
// of the one before have left, so every block knows the column's scalars without a further launch.
#include "cudablas/hetrd.hpp"

#include "coreblas/scalar.hpp"
#include "cudablas/blas.hpp"
#include "cudablas/hemv.hpp"
#include "cudablas/householder.hpp"
#include "cudablas/larfg.cuh"
#include "cudablas/reduce.cuh"

namespace anole::cudablas {
namespace {

constexpr Index reduced_together = 64;
constexpr int row_warps = 16;  // a block has `warp` rows, and its warps share out the columns
constexpr int dot_warps = 32;

// An upper triangle, with the order of its rows and its columns reversed, is a lower one.
template <class N>
struct AsLower {
  N* first;
  Index step, ld;
  __device__ N& operator()(Index i, Index j = 0) const { return first[i * step + j * ld]; }
};
template <Scalar T>
AsLower<Number<T>> as_lower(Uplo uplo, Tile<T> a) {
  if (uplo == Uplo::Lower) return {on_device(a.data), 1, a.ld};
  return {on_device(&a(a.rows - 1, a.cols - 1)), -1, -a.ld};
}
template <Scalar T>
AsLower<Number<T>> as_lower(Uplo uplo, T* vector, Index length) {
  return as_lower<T>(uplo, {vector, length, 1, length});
}

template <Scalar T>
struct Panel {
  using N = Number<T>;
  Index n;
  AsLower<N> a, w, tau;
  AsLower<Real<T>> e;
  AsLower<N> v;   // the current reflector
  AsLower<N> p;   // A v; then W's column, but for a multiple of v
  N* products;    // W^H v and V^H v, interleaved
  N* dots;        // each block's part of p^H v
  double* norms;  // each block's part of the norm below the subdiagonal

  // The blocks that cover the rows from `first` on.
  [[nodiscard]] constexpr Index blocks_from(Index first) const {
    return (n - first + warp - 1) / warp;
  }
};

// Completes column j - 1 of W. Unless `only_that`, it brings column j of A up to date.
template <Scalar T>
__global__ void __launch_bounds__(warp* row_warps)
    update_column(const Panel<T> s, Index j, bool only_that) {
  using N = Number<T>;
  const Index i = j + Index{blockIdx.x} * warp + threadIdx.x;
  const bool inside = i < s.n;
  N sum{};
#pragma unroll 4
  for (Index k = threadIdx.y; inside && !only_that && k < j - 1; k += row_warps) {
    sum = sum + s.a(i, k) * conjugated(s.w(j, k)) + s.w(i, k) * conjugated(s.a(j, k));
  }
  if (j > 0) {
    const N alpha = compose<N>(-0.5) * s.tau(j - 1) * list_sum<row_warps>(s.dots, gridDim.x);
    if (inside && threadIdx.y == 0) {
      const N w = s.w(i, j - 1) = s.p(i) + alpha * s.v(i);
      sum = sum + s.v(i) * conjugated(s.p(j) + alpha) + w;  // v(j) is 1
    }
  }
  sum = sum_of_warps<row_warps>(sum);
  if (only_that || threadIdx.y != 0) return;
  const auto x = parts(inside ? s.a(i, j) - sum : N{});
  if (inside) s.a(i, j) = compose<N>(x.real, i == j ? 0 : x.imag);
  const double size = Complex<T> ? Hypot{}(x.real, x.imag) : fabs(x.real);
  const double norm = warp_sum(i > j + 1 ? size : 0, Hypot{});
  if (threadIdx.x == 0) s.norms[blockIdx.x] = norm;
}

// The first 2j blocks form the products of v with the panel, and the others store v.
template <Scalar T>
__global__ void __launch_bounds__(warp* dot_warps) make_reflector(const Panel<T> s, Index j) {
  using N = Number<T>;
  constexpr int threads = warp * dot_warps;
  const N head = s.a(j + 1, j);
  const double tail = list_sum<dot_warps>(s.norms, s.blocks_from(j), Hypot{});
  const Householder<N> h(head, tail);
  const auto v = [&](Index i) { return i == j + 1 ? compose<N>(1) : h.scaled(s.a(i, j)); };

  const Index block = blockIdx.x;
  if (block < 2 * j) {
    const AsLower<N> panel = block % 2 == 0 ? s.w : s.a;
    N sum{};
#pragma unroll 4
    for (Index i = j + 1 + place_in_block(); i < s.n; i += threads) {
      sum = sum + conjugated(panel(i, block / 2)) * v(i);
    }
    sum = block_sum<dot_warps>(sum);
    if (place_in_block() == 0) s.products[block] = sum;
    return;
  }
  const Index i = (block - 2 * j) * threads + place_in_block();
  if (i < s.n) s.v(i) = i > j ? v(i) : N{};
  if (i != 0) return;
  s.e(j) = h.beta;
  s.tau(j) = h.tau;
}

// Takes the panel's earlier columns out of p, and moves v into A.
template <Scalar T>
__global__ void __launch_bounds__(warp* row_warps) correct_product(const Panel<T> s, Index j) {
  using N = Number<T>;
  const Index i = j + 1 + Index{blockIdx.x} * warp + threadIdx.x;
  const bool inside = i < s.n;
  N sum{};
#pragma unroll 4
  for (Index k = threadIdx.y; inside && k < j; k += row_warps) {
    sum = sum + s.a(i, k) * s.products[2 * k] + s.w(i, k) * s.products[2 * k + 1];
  }
  sum = sum_of_warps<row_warps>(sum);
  if (threadIdx.y != 0) return;
  N dot{};
  if (inside) {
    const N v = s.a(i, j) = s.v(i);
    const N p = s.p(i) = s.tau(j) * (s.p(i) - sum);
    dot = conjugated(p) * v;
  }
  dot = warp_sum(dot);
  if (threadIdx.x == 0) s.dots[blockIdx.x] = dot;
}

template <class N, class R>
__global__ void share_diagonals(Index n, AsLower<N> a, AsLower<R> d, AsLower<R> e) {
  const Index j = Index{blockIdx.x} * blockDim.x + threadIdx.x;
  if (j < n) d(j) = parts(a(j, j)).real;
  if (j + 1 < n) a(j + 1, j) = compose<N>(e(j));
}

}  // namespace

template <Scalar T>
void latrd(Queue& queue, Uplo uplo, Tile<T> a, Real<T>* e, T* tau, Tile<T> w) {
  const Index n = a.rows;
  const Index parts = padded(blocks(n, warp));
  auto* v = static_cast<T*>(queue.staging((2 * padded(n) + padded(2 * w.cols) + parts) * sizeof(T) +
                                          parts * sizeof(double)));
  T* p = v + padded(n);
  T* products = p + padded(n);
  T* dots = products + padded(2 * w.cols);
  const Panel<T> s{n,
                   as_lower(uplo, a),
                   as_lower(uplo, w),
                   as_lower(uplo, tau, n - 1),
                   as_lower(uplo, e, n - 1),
                   as_lower(uplo, v, n),
                   as_lower(uplo, p, n),
                   on_device(products),
                   on_device(dots),
                   reinterpret_cast<double*>(dots + parts)};
  for (Index j = 0; j <= w.cols && j < n; ++j) {
    launch(queue, s.blocks_from(j), {warp, row_warps}, update_column<T>, s, j, j == w.cols);
    if (j == w.cols || j == n - 1) break;
    launch(queue, 2 * j + blocks(n, warp * dot_warps), {warp, dot_warps}, make_reflector<T>, s, j);
    // A lower product starts a little early, where v is zero, to keep its loads aligned.
    const Index first = uplo == Uplo::Lower ? (j + 1) / warp * warp : 0;
    const Index order = uplo == Uplo::Lower ? n - first : n - j - 1;
    const PlacedTile<T> rest{a.view(first, first, order, order).as_const(), 0, 0};
    hemv<T>(queue, true, uplo, 1, {&rest, 1}, {v + first, 1, order, 1}, 0,
            {p + first, 1, order, 1});
    launch(queue, s.blocks_from(j + 1), {warp, row_warps}, correct_product<T>, s, j);
  }
}

template <Scalar T>
void hetrd(Queue& queue, Uplo uplo, Tile<T> a, Real<T>* d, Real<T>* e, T* tau) {
  const Index n = a.rows;
  const bool lower = uplo == Uplo::Lower;
  const std::shared_ptr<void> memory = allocate(queue, padded(n) * reduced_together * sizeof(T));
  for (Index done = 0; done < n; done += reduced_together) {
    const Index order = n - done;
    const Index width = std::min(reduced_together, order);
    const Index first = lower ? done : 0;
    const Tile<T> active = a.view(first, first, order, order);
    const Tile<T> w{static_cast<T*>(memory.get()), order, width, padded(n)};
    latrd(queue, uplo, active, e + first, tau + first, w);
    const Index rest = order - width;
    const Index top = lower ? width : 0;
    if (rest == 0) break;
    rank_2k<T>(queue, true, uplo, Op::NoTrans, -1,
               active.view(top, lower ? 0 : rest, rest, width).as_const(),
               w.view(top, 0, rest, width).as_const(), 1, active.view(top, top, rest, rest));
  }
  constexpr int threads = 256;
  launch(queue, blocks(n, threads), threads, share_diagonals<Number<T>, Real<T>>, n,
         as_lower(uplo, a), as_lower(uplo, d, n), as_lower(uplo, e, n - 1));
}

ANOLE_INSTANTIATE(latrd);
ANOLE_INSTANTIATE(hetrd);

}  // namespace anole::cudablas
