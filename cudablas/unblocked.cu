#include "cudablas/unblocked.hpp"

#include "coreblas/scalar.hpp"
#include "cudablas/reduce.cuh"
#include "cudablas/strided.cuh"

namespace anole::cudablas {
namespace {

constexpr int warps = 16, threads = warps * warp;
constexpr dim3 block{warp, warps};

template <class Test>
__global__ void flag_any(Index count, Test test, int* flag) {
  bool found = false;
  for (Index k = place_in_block(); k < count; k += threads) found = found || test(k);
  found = __syncthreads_or(found) != 0;
  if (place_in_block() == 0) *flag = found ? 1 : 0;
}

template <class N>
struct ExtremePivot {
  Tile<const N> a;
  __device__ bool operator()(Index k) const { return is_extreme(larger_part_of(a(k, k))); }
};

// A block takes one column at a time.
template <class N>
__global__ void __launch_bounds__(threads)
    forward_by_division(const int* flag, Strided<const N> l, bool conjugate, Index rows, N alpha,
                        Strided<const N> b, Strided<N> x, Index cols) {
  if (*flag == 0) return;
  const auto at = [=](Index i, Index j) { return conjugate ? conjugated(l(i, j)) : l(i, j); };
  const int me = place_in_block();
  for (Index j = blockIdx.x; j < cols; j += gridDim.x) {
    for (Index i = me; i < rows; i += threads) x(i, j) = alpha * b(i, j);
    for (Index k = 0; k < rows; ++k) {
      __syncthreads();
      if (me == 0) x(k, j) = quotient(x(k, j), at(k, k));
      __syncthreads();
      for (Index i = k + 1 + me; i < rows; i += threads) x(i, j) = x(i, j) - at(i, k) * x(k, j);
    }
  }
}

// Every thread gets the first row, from k down, that has the largest element of column k.
template <class N>
__device__ Index pivot_row(Tile<N> a, Index k) {
  const auto size = [=](Index i) { return fabs(parts(a(i, k)).real) + fabs(parts(a(i, k)).imag); };
  const auto better = [=](Index i, Index j) {
    return size(j) > size(i) || (size(j) == size(i) && j < i) ? j : i;
  };
  __shared__ Index best[threads];
  const int me = place_in_block();
  Index mine = k;
  for (Index i = k + me; i < a.rows; i += threads) mine = better(mine, i);
  best[me] = mine;
  for (int half = threads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (me < half) best[me] = better(best[me], best[me + half]);
  }
  __syncthreads();
  return best[0];
}

// Subtracts a multiple of row k from row i. Several loads are in flight at once.
template <class N>
__device__ void eliminate_row(Tile<N> a, Index k, Index i) {
  constexpr int batch = 8;
  const N multiplier = a(i, k) = quotient(a(i, k), a(k, k));
  for (Index j = k + 1; j < a.cols; j += batch) {
    N x[batch];
#pragma unroll
    for (int e = 0; e < batch; ++e) {
      if (j + e < a.cols) x[e] = a(i, j + e) - multiplier * a(k, j + e);
    }
#pragma unroll
    for (int e = 0; e < batch; ++e) {
      if (j + e < a.cols) a(i, j + e) = x[e];
    }
  }
}

template <class N>
__global__ void __launch_bounds__(threads) getf2(const int* flag, Tile<N> a, int* ipiv) {
  if (flag != nullptr && *flag == 0) return;
  const int me = place_in_block();
  for (Index k = 0; k < a.rows && k < a.cols; ++k) {
    if (ipiv != nullptr) {
      const Index row = pivot_row(a, k);
      if (me == 0) ipiv[k] = static_cast<int>(row + 1);
      for (Index j = me; j < a.cols; j += threads) {
        const N other = a(row, j);
        a(row, j) = a(k, j);
        a(k, j) = other;
      }
      __syncthreads();
    }
    if (a(k, k) != N{}) {
      for (Index i = k + 1 + me; i < a.rows; i += threads) eliminate_row(a, k, i);
    }
    __syncthreads();
  }
}

}  // namespace

template <Scalar T>
void flag_extreme_pivots(Queue& queue, Tile<const T> a, int* flag) {
  launch(queue, 1, block, flag_any<ExtremePivot<Number<T>>>, a.rows, {on_device(a)}, flag);
}

template <Scalar T>
void trsm_if(Queue& queue, const int* flag, Side side, Uplo uplo, Op op, T alpha, Tile<const T> a,
             Tile<const T> b, Tile<T> x) {
  constexpr Index most_blocks = 64;
  const AsLowerLeft variant(side, uplo, op);
  const Index cols = side == Side::Left ? b.cols : b.rows;
  launch(queue, blocks(std::min(cols, most_blocks), 1), block, forward_by_division<Number<T>>, flag,
         variant.triangle(on_device(a)), op == Op::ConjTrans, a.rows, on_device(alpha),
         variant.sides(on_device(b)), variant.sides(on_device(x)), cols);
}

template <Scalar T>
void getf2_if(Queue& queue, const int* flag, Tile<T> a, int* ipiv) {
  launch(queue, 1, block, getf2<Number<T>>, flag, on_device(a), ipiv);
}

ANOLE_INSTANTIATE(flag_extreme_pivots);
ANOLE_INSTANTIATE(trsm_if);
ANOLE_INSTANTIATE(getf2_if);

}  // namespace anole::cudablas
