#include "cudablas/householder.hpp"

#include "coreblas/scalar.hpp"
#include "cudablas/blas.hpp"
#include "cudablas/elementwise.hpp"
#include "cudablas/launch.cuh"
#include "cudablas/qr_strips.hpp"
#include "cudablas/unblocked.hpp"

namespace anole::cudablas {
namespace {

// Except in `eliminate`, a block takes one column.
constexpr int threads = 512;

template <class N>
__device__ N sign(N x) {
  return compose<N>(parts(x).real < 0 ? -1 : 1);
}

// Brings each column's largest element near 1, unless there is a flag and it is 0.
template <class N>
__global__ void __launch_bounds__(threads) normalize(const int* flag, Tile<N> a, int* exponents) {
  if (flag != nullptr && *flag == 0) return;
  __shared__ double largest[threads];
  const Index j = blockIdx.x;
  double mine = 0;
#pragma unroll 4
  for (Index i = threadIdx.x; i < a.rows; i += threads) {
    mine = fmax(mine, static_cast<double>(larger_part_of(a(i, j))));
  }
  largest[threadIdx.x] = mine;
  for (unsigned half = threads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) {
      largest[threadIdx.x] = fmax(largest[threadIdx.x], largest[threadIdx.x + half]);
    }
  }
  __syncthreads();
  int exponent = 0;
  frexp(largest[0], &exponent);
  if (-8 < exponent && exponent < 8) exponent = 0;  // saves a pass over an ordinary column
  if (threadIdx.x == 0) exponents[j] = exponent;
  for (Index i = threadIdx.x; exponent != 0 && i < a.rows; i += threads) {
    a(i, j) = times_power_of_two(a(i, j), -exponent);
  }
}

// Undoes `normalize` on R.
template <class N>
__global__ void __launch_bounds__(threads) restore(const int* exponents, Tile<N> r) {
  const Index j = blockIdx.x;
  for (Index i = threadIdx.x; i <= j; i += threads)
    r(i, j) = times_power_of_two(r(i, j), exponents[j]);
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

template <Scalar T>
auto* vendor(T* data) {
  using Vendor = decltype(pick<T>(float{}, double{}, cuComplex{}, cuDoubleComplex{}));
  return reinterpret_cast<Vendor*>(data);
}

}  // namespace

// With D = diag(tau), and G the part of V^H V above its diagonal, (I + D G) T = D.
template <Scalar T>
void larft(Queue& queue, const T* tau, Tile<T> gram, Tile<T> t) {
  launch(queue, blocks(t.cols, 1), threads, weigh<Number<T>>, on_device(tau), on_device(gram),
         on_device(t));
  trsm<T>(queue, Side::Left, Uplo::Upper, Op::NoTrans, Diag::Unit, 1, gram.as_const(), t);
}

namespace {

template <Scalar T>
int cusolver_work(Queue& queue, Tile<T> a) {
  int length = 0;
  check(pick<T>(cusolverDnSgeqrf_bufferSize, cusolverDnDgeqrf_bufferSize,
                cusolverDnCgeqrf_bufferSize, cusolverDnZgeqrf_bufferSize)(
      queue.solver(), a.rows, a.cols, vendor(a.data), a.ld, &length));
  return length;
}

// The upper triangle of V^H V, for a factored A.
template <Scalar T>
void gram_of_vectors(Queue& queue, Tile<T> a, Tile<T> gram, Tile<T> work) {
  const Index n = a.cols;
  geadd<T>(queue, {Uplo::Lower}, {}, 1, a.view(0, 0, n, n).as_const(), 0, work);
  laset<T>(queue, {Uplo::Upper}, 0, 1, work);
  rank_k<T>(queue, true, Uplo::Upper, adjoint_op<T>, 1, work.as_const(), 0, gram);
  if (a.rows == n) return;
  rank_k<T>(queue, true, Uplo::Upper, adjoint_op<T>, 1, a.view(n, 0, a.rows - n, n).as_const(), 1,
            gram);
}

}  // namespace

template <Scalar T>
void geqrt(Queue& queue, Tile<T> a, Tile<T> t, const std::function<void(const int*)>& refill) {
  using N = Number<T>;
  const Index n = a.cols;
  const bool own = a.rows <= most_rows_of_qr<T>();
  const int length = own ? 0 : cusolver_work(queue, a);
  auto* work = static_cast<T*>(
      queue.scratch((padded(n * n) + padded(n) + padded(n + 1) + length) * sizeof(T)));
  const Tile<T> gram{work, n, n, n};
  const Tile<T> top = a.view(0, 0, n, n);
  T* tau = work + padded(n * n);
  int* exponents = reinterpret_cast<int*>(tau + padded(n));

  // The squares must stay in range. Scaling a column changes only R.
  launch(queue, blocks(n, 1), threads, normalize<N>, nullptr, on_device(a), exponents);
  if (own) {
    qr_by_strips(queue, a, tau, gram, t);
  } else {
    int* flag = exponents + n;  // first cuSOLVER's info, which says no more than the status
    check(pick<T>(cusolverDnSgeqrf, cusolverDnDgeqrf, cusolverDnCgeqrf, cusolverDnZgeqrf)(
        queue.solver(), a.rows, n, vendor(a.data), a.ld, vendor(tau),
        vendor(tau + padded(n) + padded(n + 1)), length, flag));
    // What is left of a dependent column can still be tiny. cuSOLVER's Q is then far from unitary.
    flag_tiny_reflectors(queue, top.as_const(), tau, flag);
    refill(flag);
    launch(queue, blocks(n, 1), threads, normalize<N>, flag, on_device(a), exponents);
    geqr2_if(queue, flag, a, tau);
    gram_of_vectors(queue, a, gram, t);
  }
  launch(queue, blocks(n, 1), threads, restore<N>, exponents, on_device(top));
  larft<T>(queue, tau, gram, t);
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
ANOLE_INSTANTIATE(signed_lu);
ANOLE_INSTANTIATE(unpack_signed_lu);

}  // namespace anole::cudablas
