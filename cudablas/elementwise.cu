#include "cudablas/elementwise.hpp"

#include "coreblas/scalar.hpp"
#include "cudablas/launch.cuh"

namespace anole::cudablas {
namespace {

// A block visits a square of warp x warp elements. That keeps the transposed reads of geadd in
// cache.
constexpr int warps_per_square = 8;

template <class N, class Visit>
__global__ void visit_part(Part part, Tile<N> a, Visit visit) {
  const Index squares_down = (a.rows + warp - 1) / warp;
  const Index i = blockIdx.x % squares_down * warp + threadIdx.x;
  const Index left = blockIdx.x / squares_down * warp;
  for (Index j = left + threadIdx.y; j < left + warp; j += warps_per_square) {
    if (i < a.rows && j < a.cols && part.holds(i, j)) visit(a(i, j), i, j, part.on_diagonal(i, j));
  }
}

template <class N, class Visit>
void for_each(Queue& queue, Part part, Tile<N> a, Visit visit) {
  launch(queue, blocks(a.rows, warp) * blocks(a.cols, warp), {warp, warps_per_square},
         visit_part<N, Visit>, part, a, visit);
}

template <class N>
struct Set {
  N off_diagonal, diagonal;
  __device__ void operator()(N& x, Index /*i*/, Index /*j*/, bool on_diagonal) const {
    x = on_diagonal ? diagonal : off_diagonal;
  }
};

template <class N>
struct Scale {
  bool hermitian;
  N alpha;
  __device__ void operator()(N& x, Index /*i*/, Index /*j*/, bool on_diagonal) const {
    x = alpha * (hermitian && on_diagonal ? compose<N>(parts(x).real) : x);
  }
};

template <class N>
struct Add {
  Reading reading;
  N alpha, beta;
  Tile<const N> a;
  __device__ void operator()(N& y, Index i, Index j, bool /*on_diagonal*/) const {
    N x = reading.transposed ? a(j, i) : a(i, j);
    if (reading.conjugated) x = conjugated(x);
    if (alpha != compose<N>(1)) x = alpha * x;
    if (beta != compose<N>(0)) x = x + (beta == compose<N>(1) ? y : beta * y);
    y = x;
  }
};

template <class N>
struct CopyIf {
  const int* flag;
  bool transposed;
  Tile<const N> a;
  __device__ void operator()(N& y, Index i, Index j, bool /*on_diagonal*/) const {
    if (*flag != 0) y = transposed ? a(j, i) : a(i, j);
  }
};

// Positive doubles are in the same order as their bits.
template <class N>
struct TrackLargest {
  double* largest;
  __device__ void operator()(const N& x, Index /*i*/, Index /*j*/, bool /*on_diagonal*/) const {
    const double size = larger_part_of(x);
    if (size > *largest)
      atomicMax(reinterpret_cast<long long*>(largest), __double_as_longlong(size));
  }
};

template <class N>
struct Rescale {
  const double* largest;
  bool undo;
  __device__ void operator()(N& x, Index /*i*/, Index /*j*/, bool /*on_diagonal*/) const {
    const auto factor = safe_factor<decltype(parts(x).real)>(*largest);
    if (factor == 1) return;
    const auto by = undo ? 1 / factor : factor;
    x = compose<N>(by * parts(x).real, by * parts(x).imag);
  }
};

template <class N, class To>
struct Convert {
  Reading reading;
  double alpha;
  Tile<const N> a;
  __device__ void operator()(To& y, Index i, Index j, bool /*on_diagonal*/) const {
    const auto x = parts(reading.transposed ? a(j, i) : a(i, j));
    y = compose<To>(alpha * x.real, (reading.conjugated ? -alpha : alpha) * x.imag);
  }
};

template <class N>
struct Multiply {
  Reading reading;
  Tile<const N> a;
  __device__ void operator()(N& y, Index i, Index j, bool /*on_diagonal*/) const {
    const N x = reading.transposed ? a(j, i) : a(i, j);
    y = y * (reading.conjugated ? conjugated(x) : x);
  }
};

// Reaching its place in the stream costs a thread about as much as this many elements.
constexpr Index run_length = 128;
constexpr int threads = 128;

template <class R, int Parts>
__global__ void fill_runs(RandomTile<R, Parts> random, Tile<R> a) {
  const Index thread = Index{blockIdx.x} * threads + threadIdx.x;
  const Index j = thread / a.rows * run_length;
  const Index left = a.cols - j;
  if (left > 0) random.fill(a, thread % a.rows, j, 0, 1, left < run_length ? left : run_length);
}

// A block folds `warp` lines, each with `warp` threads; threadIdx.x runs down the columns.
template <class Value>
__device__ void fold_lines(bool by_rows, Index rows, Index cols, auto add, auto merge,
                           Value* results) {
  __shared__ Value partial[warp][warp + 1];
  const unsigned slot = by_rows ? threadIdx.x : threadIdx.y;
  const unsigned lane = by_rows ? threadIdx.y : threadIdx.x;
  const Index line = Index{blockIdx.x} * warp + slot;
  const bool inside = line < (by_rows ? rows : cols);
  Value mine{};
  for (Index k = lane; inside && k < (by_rows ? cols : rows); k += warp) {
    add(mine, by_rows ? line : k, by_rows ? k : line);
  }
  partial[slot][lane] = mine;
  __syncthreads();
  if (!inside || lane != 0) return;
  for (int k = 1; k < warp; ++k) merge(mine, partial[slot][k]);
  merge(results[line], mine);
}

template <class N>
__global__ void __launch_bounds__(warp* warp)
    accumulate_lines(Measure measure, bool by_rows, Part part, Diagonal diagonal, Tile<const N> a,
                     NormAccumulator* accumulators) {
  const auto add = [=](NormAccumulator& mine, Index i, Index j) {
    if (!part.holds(i, j)) return;
    const auto x = parts(a(i, j));
    double real = x.real;
    double imag = x.imag;
    if (part.on_diagonal(i, j)) count_as(diagonal, real, imag);
    mine.add(measure, real, imag, [=] { return imag == 0 ? fabs(real) : hypot(real, imag); });
  };
  const auto merge = [=](NormAccumulator& x, const NormAccumulator& y) { x.merge(measure, y); };
  fold_lines(by_rows, a.rows, a.cols, add, merge, accumulators);
}

template <class N>
__global__ void __launch_bounds__(warp* warp)
    sum_lines(Summing summing, Tile<const N> a, Tile<const N> b, N* sums) {
  const auto add = [=](N& mine, Index i, Index j) {
    N x = summing.conjugate_a ? conjugated(a(i, j)) : a(i, j);
    if (b.data != nullptr) x = x * (summing.conjugate_b ? conjugated(b(i, j)) : b(i, j));
    mine = mine + x;
  };
  const auto merge = [](N& x, N y) { x = x + y; };
  fold_lines(summing.by_rows, a.rows, a.cols, add, merge, sums);
}

template <class N>
__global__ void accumulate_logs(Part part, Tile<const N> a, NormAccumulator* accumulators) {
  const Index j = Index{blockIdx.x} * threads + threadIdx.x;
  const Index i = j - part.shift;
  if (j < a.cols && i >= 0 && i < a.rows) {
    accumulators[j].middle += log(static_cast<double>(parts(a(i, j)).real));
  }
}

template <class N>
__global__ void find_failure(Tile<const N> factor, const int* info, Index offset, Index* result) {
  __shared__ int first;
  const int none = static_cast<int>(factor.rows) + 1;
  if (threadIdx.x == 0) first = *info > 0 ? *info : none;
  __syncthreads();
  for (int k = static_cast<int>(threadIdx.x); k < factor.rows; k += static_cast<int>(blockDim.x)) {
    const auto pivot = parts(factor(k, k)).real;
    if (pivot != pivot) atomicMin(&first, k + 1);
  }
  __syncthreads();
  if (threadIdx.x == 0 && first != none) *result = offset + first;
}

template <class N>
__global__ void find_zero(Tile<const N> a, Index offset, Index* result) {
  __shared__ int first;
  const int none = static_cast<int>(a.rows) + 1;
  if (threadIdx.x == 0) first = none;
  __syncthreads();
  for (int k = static_cast<int>(threadIdx.x); k < a.rows; k += static_cast<int>(blockDim.x)) {
    if (a(k, k) == compose<N>(0)) atomicMin(&first, k + 1);
  }
  __syncthreads();
  if (threadIdx.x == 0 && first != none) *result = offset + first;
}

}  // namespace

template <Scalar T>
void laset(Queue& queue, Part part, T off_diagonal, T diagonal, Tile<T> a) {
  for_each(queue, part, on_device(a), Set<Number<T>>{on_device(off_diagonal), on_device(diagonal)});
}

template <Scalar T>
void lascal(Queue& queue, Part part, bool hermitian, T alpha, Tile<T> a) {
  for_each(queue, part, on_device(a), Scale<Number<T>>{hermitian, on_device(alpha)});
}

template <Scalar T>
void geadd(Queue& queue, Part part, Reading reading, T alpha, Tile<const T> a, T beta, Tile<T> b) {
  for_each(queue, part, on_device(b),
           Add<Number<T>>{reading, on_device(alpha), on_device(beta), on_device(a)});
}

template <Scalar T>
void copy_if(Queue& queue, const int* flag, bool transposed, Tile<const T> a, Tile<T> b) {
  for_each(queue, {}, on_device(b), CopyIf<Number<T>>{flag, transposed, on_device(a)});
}

template <Scalar T>
void track_largest(Queue& queue, Tile<const T> a, double* largest) {
  for_each(queue, {}, on_device(a), TrackLargest<Number<T>>{largest});
}

template <Scalar T>
void rescale(Queue& queue, Part part, const double* largest, bool undo, Tile<T> a) {
  for_each(queue, part, on_device(a), Rescale<Number<T>>{largest, undo});
}

template <Scalar From, Scalar To>
void convert(Queue& queue, Part part, Reading reading, double alpha, Tile<const From> a,
             Tile<To> b) {
  for_each(queue, part, on_device(b),
           Convert<Number<From>, Number<To>>{reading, alpha, on_device(a)});
}

template <Scalar T>
void hadamard(Queue& queue, Reading reading, Tile<const T> a, Tile<T> b) {
  for_each(queue, {}, on_device(b), Multiply<Number<T>>{reading, on_device(a)});
}

template <Scalar T>
void add_sums(Queue& queue, Summing summing, Tile<const T> a, Tile<const T> b, T* sums) {
  launch(queue, blocks(summing.by_rows ? a.rows : a.cols, warp), {warp, warp}, sum_lines<Number<T>>,
         summing, on_device(a), on_device(b), on_device(sums));
}

template <Scalar T>
void generate(Queue& queue, const Random<T>& random, Tile<T> a) {
  launch(queue, blocks(a.rows * blocks(a.cols, run_length), threads), threads, fill_runs < Real<T>,
         Complex<T> ? 2 : 1 >, random, {reinterpret_cast<Real<T>*>(a.data), a.rows, a.cols, a.ld});
}

template <Scalar T>
void accumulate(Queue& queue, Measure measure, bool by_rows, Tile<const T> a,
                NormAccumulator* accumulators) {
  accumulate_part(queue, measure, by_rows, {}, Diagonal::Itself, a, accumulators);
}

template <Scalar T>
void accumulate_part(Queue& queue, Measure measure, bool by_rows, Part part, Diagonal diagonal,
                     Tile<const T> a, NormAccumulator* accumulators) {
  launch(queue, blocks(by_rows ? a.rows : a.cols, warp), {warp, warp}, accumulate_lines<Number<T>>,
         measure, by_rows, part, diagonal, on_device(a), accumulators);
}

template <Scalar T>
void accumulate_log_diagonal(Queue& queue, Part part, Tile<const T> a,
                             NormAccumulator* accumulators) {
  launch(queue, blocks(a.cols, threads), threads, accumulate_logs<Number<T>>, part, on_device(a),
         accumulators);
}

template <Scalar T>
void report_pivots(Queue& queue, Tile<const T> factor, const int* info, Index offset) {
  launch(queue, 1, 4 * threads, find_failure<Number<T>>, on_device(factor), info, offset,
         queue.info());
}

template <Scalar T>
void report_zero_pivot(Queue& queue, Tile<const T> a, Index offset) {
  launch(queue, 1, 4 * threads, find_zero<Number<T>>, on_device(a), offset, queue.info());
}

ANOLE_INSTANTIATE(laset);
ANOLE_INSTANTIATE(lascal);
ANOLE_INSTANTIATE(geadd);
ANOLE_INSTANTIATE(copy_if);
ANOLE_INSTANTIATE(track_largest);
ANOLE_INSTANTIATE(rescale);
ANOLE_INSTANTIATE_CONVERSIONS(convert);
ANOLE_INSTANTIATE(hadamard);
ANOLE_INSTANTIATE(add_sums);
ANOLE_INSTANTIATE(generate);
ANOLE_INSTANTIATE(accumulate);
ANOLE_INSTANTIATE(accumulate_part);
ANOLE_INSTANTIATE(accumulate_log_diagonal);
ANOLE_INSTANTIATE(report_pivots);
ANOLE_INSTANTIATE(report_zero_pivot);

}  // namespace anole::cudablas
