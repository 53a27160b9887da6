#include "cudablas/householder.hpp"

#include "coreblas/scalar.hpp"
#include "cudablas/blas.hpp"
#include "cudablas/elementwise.hpp"
#include "cudablas/launch.cuh"
#include "cudablas/qr_strips.hpp"

namespace anole::cudablas {
namespace {

// Except in `eliminate`, a block takes one column.
constexpr int threads = 512;

template <class N>
__device__ N sign(N x) {
  return compose<N>(parts(x).real < 0 ? -1 : 1);
}

// Moves the upper triangle aside, and leaves the identity's in its place.
template <class N>
__global__ void __launch_bounds__(threads) set_aside(Tile<N> a, Tile<N> aside) {
  const Index j = blockIdx.x;
  for (Index i = threadIdx.x; i <= j; i += threads) {
    aside(i, j) = a(i, j);
    a(i, j) = compose<N>(i == j ? 1 : 0);
  }
}

// Sets up T's triangular system: see `larft`.
template <class N>
__global__ void __launch_bounds__(threads) weigh(const N* tau, Tile<N> gram, Tile<N> t) {
  const Index j = blockIdx.x;
  for (Index i = threadIdx.x; i < t.rows; i += threads) {
    gram(i, j) = i < j ? tau[i] * gram(i, j) : compose<N>(i == j ? 1 : 0);
    t(i, j) = i == j ? tau[i] : compose<N>(0);
  }
}

// A thread keeps one element, and shares it once it is final but for the pivot.
constexpr int order = signed_lu_order;
template <class N>
__global__ void __launch_bounds__(order* order) eliminate(Tile<N> a) {
  __shared__ N column[order];
  __shared__ N row[order];
  const Index i = threadIdx.x;
  const Index j = threadIdx.y;
  const bool inside = i < a.rows && j < a.rows;
  N x = inside ? a(i, j) : compose<N>(0);
  for (Index k = 0; k < a.rows; ++k) {
    if (i == k && j == k) x = x + sign(x);
    if (j == k) column[i] = x;
    if (i == k) row[j] = x;
    __syncthreads();
    const auto pivot = parts(row[k]);  // at least 1, and not large
    const auto square = pivot.real * pivot.real + pivot.imag * pivot.imag;
    const N multiplier = column[i] * compose<N>(pivot.real / square, -pivot.imag / square);
    if (i > k && j == k) x = multiplier;
    if (i > k && j > k) x = x + compose<N>(-1) * multiplier * row[j];
    __syncthreads();
  }
  if (inside) a(i, j) = x;
}

template <class N>
__global__ void __launch_bounds__(threads) unpack(Tile<const N> lu, Tile<N> r, Tile<N> t) {
  const Index j = blockIdx.x;
  for (Index i = threadIdx.x; i < lu.rows; i += threads) {
    r(i, j) = i > j ? lu(i, j) : compose<N>(-1) * sign(lu(i, i)) * r(i, j);
    t(i, j) = i > j ? compose<N>(0) : sign(lu(j, j)) * lu(i, j);
  }
}

// geqrt on a few blocks of columns, each of which is again a few blocks, down to strips.
template <Scalar T>
class Blocked {
 public:
  /// For an A of so many columns, whose panels are at most `widest`.
  Blocked(Queue& queue, Index cols, Index widest)
      : queue_(queue),
        work_(static_cast<T*>(queue.scratch(std::max(
            strip_work(queue), (2 * padded(cols * widest) + widest * widest) * sizeof(T))))) {}

  void factor(Tile<T> a, Tile<T> t) const {
    // Halves make the fewest passes over a tall A, and more blocks the fewest launches.
    const Index blocks_in_one = a.rows > 1 << 15 ? 2 : 8;
    Index width = strip_width<T>();
    if (a.cols <= width) return factor_strip(queue_, a, t, work_);
    while (width * blocks_in_one < a.cols) width *= blocks_in_one;
    laset<T>(queue_, {Uplo::Lower}, 0, 0, t);
    for (Index first = 0; first < a.cols; first += width) {
      const Index n = std::min(width, a.cols - first);
      const Tile<const T> y =
          step(a.view(first, 0, a.rows - first, a.cols), first, t.view(first, first, n, n));
      if (first == 0) continue;
      gemm<T>(queue_, Op::NoTrans, Op::NoTrans, -1, t.view(0, 0, first, first).as_const(), y, 0,
              t.view(0, first, first, n));
    }
  }

  /// Factors the block that starts at column `first`, and updates the columns after it. Returns
  /// C^H V T for the columns C before it, which is part of the same product.
  Tile<const T> step(Tile<T> a, Index first, Tile<T> t, GemmMode mode = GemmMode::None) const {
    const Index n = t.cols;
    const Index rest = a.cols - first - n;
    const Tile<T> v = a.view(0, first, a.rows, n);
    factor(v, t);
    if (n == a.cols) return {};

    const Tile<T> c =
        a.view(0, first > 0 ? 0 : n, a.rows, first > 0 && rest > 0 ? a.cols : first + rest);
    const Index size = padded(a.cols * n);
    const Tile<T> top = v.view(0, 0, n, n);
    const Tile<T> r{work_ + 2 * size, n, n, n};
    const Tile<T> product{work_ + size, c.cols, n, c.cols};
    const Tile<T> y{work_, c.cols, n, c.cols};
    launch(queue_, blocks(n, 1), threads, set_aside<Number<T>>, on_device(top), on_device(r));
    gemm<T>(queue_, adjoint_op<T>, Op::NoTrans, 1, c.as_const(), v.as_const(), 0, product, mode);
    gemm<T>(queue_, Op::NoTrans, Op::NoTrans, 1, product.as_const(), t.as_const(), 0, y);
    if (rest > 0) {
      gemm<T>(queue_, Op::NoTrans, adjoint_op<T>, -1, v.as_const(),
              y.view(y.rows - rest, 0, rest, n).as_const(), 1, a.view(0, first + n, a.rows, rest),
              mode);
    }
    geadd<T>(queue_, {Uplo::Upper}, {}, 1, r.as_const(), 0, top);
    return y.view(0, 0, first, n).as_const();
  }

 private:
  Queue& queue_;
  T* work_;
};

}  // namespace

// With D = diag(tau), and G the part of V^H V above its diagonal, (I + D G) T = D.
template <Scalar T>
void larft(Queue& queue, const T* tau, Tile<T> gram, Tile<T> t) {
  launch(queue, blocks(t.cols, 1), threads, weigh<Number<T>>, on_device(tau), on_device(gram),
         on_device(t));
  trsm<T>(queue, Side::Left, Uplo::Upper, Op::NoTrans, Diag::Unit, 1, gram.as_const(), t);
}

template <Scalar T>
void geqrt(Queue& queue, Tile<T> a, Tile<T> t) {
  if (a.cols > 0) Blocked<T>(queue, a.cols, a.cols).factor(a, t);
}

template <Scalar T>
void geqrt_by_panels(Queue& queue, Tile<T> a, std::span<const Tile<T>> t, GemmMode mode) {
  const Blocked<T> blocked(queue, a.cols, std::ranges::max(t, {}, &Tile<T>::cols).cols);
  for (const Tile<T>& square : t) {
    blocked.step(a, 0, square, mode);
    a = a.view(square.cols, square.cols, a.rows - square.cols, a.cols - square.cols);
  }
}

template <Scalar T>
void signed_lu(Queue& queue, Tile<T> a) {
  launch(queue, 1, {order, order}, eliminate<Number<T>>, on_device(a));
}

template <Scalar T>
void unpack_signed_lu(Queue& queue, Tile<const T> lu, Tile<T> r, Tile<T> t) {
  launch(queue, blocks(lu.cols, 1), threads, unpack<Number<T>>, on_device(lu), on_device(r),
         on_device(t));
}

ANOLE_INSTANTIATE(larft);
ANOLE_INSTANTIATE(geqrt);
ANOLE_INSTANTIATE(geqrt_by_panels);
ANOLE_INSTANTIATE(signed_lu);
ANOLE_INSTANTIATE(unpack_signed_lu);

}  // namespace anole::cudablas
