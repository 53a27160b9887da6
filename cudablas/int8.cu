#include "cudablas/int8.hpp"

#include "coreblas/scalar.hpp"
#include "cudablas/features.hpp"
#include "cudablas/hopper/residues.hpp"
#include "cudablas/launch.cuh"

namespace anole::cudablas {
namespace {

using namespace modular;

// A block has a few vectors. Whichever way they lie in the tiles, a warp reads and writes whole
// sectors.
constexpr int vectors_per_block = 8, runs_per_block = 32;
constexpr int encoders = vectors_per_block * runs_per_block;

// A Spread whose fields can take atomics.
struct Maxima {
  int unevenness, range, zeros, level;

  [[nodiscard]] __device__ Spread spread() const {
    const auto narrow = [](int x) { return static_cast<std::uint16_t>(x); };
    return {narrow(unevenness), narrow(range), narrow(zeros), narrow(level)};
  }
};

__device__ Index my_vector() {
  return Index{blockIdx.x} * vectors_per_block + threadIdx.x % vectors_per_block;
}

// Calls visit(elements, their place) for this thread's runs of a segment.
template <Scalar T, class Visit>
__device__ void for_my_runs(const Source<T>& source, int s, Visit visit) {
  const auto segment = source.segments[s];
  const auto* data =
      reinterpret_cast<const Number<T>*>(segment.data) + my_vector() * segment.vector_stride;
  const Index length = my_vector() < source.vectors ? segment.length : 0;
  for (Index k = threadIdx.x / vectors_per_block * run; k < padded(segment.length);
       k += runs_per_block * run) {
    Parts x[run];
#pragma unroll
    for (int e = 0; e < run; ++e) {
      const auto element = parts(k + e < length ? data[(k + e) * segment.stride] : Number<T>{});
      x[e] = {element.real, element.imag};
    }
    visit(x, k);
  }
}

// A block sums whole vectors, so that the order is fixed. Once a vector has failed, none need
// start.
template <Scalar T>
__global__ void __launch_bounds__(encoders)
    survey_vectors(const __grid_constant__ Source<T> source, Criterion<T> criterion,
                   Strip<std::int8_t> strip, Maxima* all) {
  Survey* const shares = dynamic_shared<Survey>();
  if (__syncthreads_or(__ldcg(&all->level) == Spread::unusable) != 0) return;
  Survey survey;
  for (int s = 0; s < source.size; ++s) {
    for_my_runs(source, s, [&](const Parts(&x)[run], Index /*k*/) {
      for (const Parts element : x) survey.add(element);
    });
  }
  shares[threadIdx.x] = survey;
  __syncthreads();
  if (threadIdx.x >= vectors_per_block) return;
  for (int r = 1; r < runs_per_block; ++r) survey.add(shares[threadIdx.x + r * vectors_per_block]);
  const Spread own = survey.spread<T>(source.length);
  atomicMax(&all->unevenness, own.unevenness);
  atomicMax(&all->range, own.range);
  atomicMax(&all->zeros, own.zeros);
  if (criterion.with_level(own).level == Spread::unusable) atomicMax(&all->level, Spread::unusable);
  for (int level = 0; level < levels && strip.memory != nullptr; ++level) {
    strip.unit(level, my_vector()) = survey.unit(criterion.norm(level));
  }
}

// The grid's second side runs over the segments.
template <Scalar T>
__global__ void __launch_bounds__(encoders)
    encode_vectors(const __grid_constant__ Source<T> source, const __grid_constant__ Basis<T> basis,
                   Criterion<T> criterion, Strip<std::int8_t> strip, const Maxima* all,
                   Index* report) {
  const Spread spread = criterion.with_level(all->spread());
  if (report != nullptr && blockIdx.x + blockIdx.y + threadIdx.x == 0) {
    Index bits = 0;
    memcpy(&bits, &spread, sizeof bits);
    *report = bits;
  }
  if (spread.level == Spread::unusable || strip.memory == nullptr) return;
  Index start = 0;
  for (unsigned s = 0; s < blockIdx.y; ++s) start += padded(source.segments[s].length);
  const double scale = 1 / strip.unit(spread.level, my_vector());
  for_my_runs(source, blockIdx.y, [&](const Parts(&x)[run], Index k) {
    basis.encode(x, scale, strip, my_vector(), start + k);
  });
}

constexpr int decoders = 256, columns_per_decoder = 4;

template <class N>
using Widened = std::conditional_t<std::floating_point<N>, double, Pair<double>>;
template <class N>
__device__ Widened<N> widened(N x) {
  return compose<Widened<N>>(parts(x).real, parts(x).imag);
}

template <Scalar T>
struct Decoding {
  Factor a, b;
  Index first;  // the vector of B that goes with C's first column
  Number<T> alpha, beta;
  Part part;
  bool hermitian;
};

// `sums` is the first plane.
template <Scalar T, class Sum>
__global__ void __launch_bounds__(decoders)
    decode_sums(const __grid_constant__ Basis<T> basis, Tile<const Sum> sums, Decoding<T> with,
                Tile<Number<T>> c) {
  using N = Number<T>;
  const Index i = Index{blockIdx.x} * decoders + threadIdx.x;
  if (i >= c.rows) return;
  const Index row = sizeof(Sum) == 1 ? hopper::place_of_row(i) : i;
  for (Index j = blockIdx.y; j < c.cols; j += gridDim.y) {
    if (!with.part.holds(i, j)) continue;
    const bool real = with.hermitian && with.part.on_diagonal(i, j);
    N former = with.beta == N{} ? N{} : c(i, j);
    if (real) former = compose<N>(parts(former).real);
    const Parts product = basis.decode(&sums(row, j), sums.ld * sums.cols);
    const double unit = with.a.unit(i) * with.b.unit(with.first + j);
    const auto sum =
        widened(with.alpha) * compose<Widened<N>>(product.real * unit, product.imag * unit) +
        widened(with.beta) * widened(former);
    c(i, j) = compose<N>(parts(sum).real, real ? 0 : parts(sum).imag);
  }
}

// The sums of each plane, for as many vectors of B as they have columns.
template <Scalar T>
void multiply_planes(Queue& queue, const Product<T>& product, Index first, Part /*part*/,
                     Tile<int> sums) {
  const Factor& a = product.a;
  const Factor& b = product.b;
  const Index depth = a.strip.depth;
  const int one = 1;
  const int zero = 0;
  for (int k = 0; k < planes_at<T>(product.level()); ++k) {  // cuBLAS's batched kernels are slower
    check(cublasGemmEx(queue.blas(), CUBLAS_OP_T, CUBLAS_OP_N, sums.rows, sums.cols, depth, &one,
                       a.strip.plane(a.plane_for(k)), CUDA_R_8I, depth,
                       b.strip.plane(b.plane_for(k)) + first * depth, CUDA_R_8I, depth, &zero,
                       &sums(0, k * sums.cols), CUDA_R_32I, sums.ld, CUBLAS_COMPUTE_32I,
                       CUBLAS_GEMM_DEFAULT));
  }
}

template <Scalar T>
void multiply_planes(Queue& queue, const Product<T>& product, Index first, Part part,
                     Tile<std::int8_t> sums) {
  hopper::Planes planes{planes_at<T>(product.level())};
  for (int k = 0; k < planes.count; ++k) {
    planes.reducers[k] = bases<T>.back().moduli[Complex<T> ? k / 2 : k].reduce;
  }
  hopper::multiply_residues(queue, planes, product.a, product.b, first, part, sums);
}

// The sums' sides are multiples of `unit`.
template <class Sum, Scalar T>
bool multiply_and_decode(Queue& queue, const Product<T>& product, Index unit, Tile<T> c) {
  constexpr Index most_sums = Index{1} << 22;  // per plane, which bounds the scratch memory
  constexpr Index most_blocks = 32768;
  const Index rows = round_up(c.rows, unit);
  const Index width =
      round_up(std::clamp<Index>(most_sums / rows, 1, std::min(c.cols, most_blocks)), unit);
  Sum* memory = nullptr;
  try {
    memory = static_cast<Sum*>(queue.scratch(most_planes<T> * rows * width * sizeof(Sum)));
  } catch (const Error&) {
    cudaGetLastError();
    return false;
  }
  for (Index first = 0; first < c.cols; first += width) {
    const Tile<T> columns = c.view(0, first, c.rows, std::min(width, c.cols - first));
    const Tile<Sum> sums{memory, rows, round_up(columns.cols, unit), rows};
    const Part part{product.part.uplo, product.part.shift - first};
    multiply_planes(queue, product, first, part, sums);
    launch(queue, dim3(blocks(c.rows, decoders), blocks(columns.cols, columns_per_decoder)),
           decoders, decode_sums<T, Sum>, bases<T>[product.level()], sums.as_const(),
           {product.a, product.b, first, on_device(product.alpha), on_device(product.beta), part,
            product.hermitian},
           on_device(columns));
  }
  return true;
}

}  // namespace

template <Scalar T>
void encode(Queue& queue, const Source<T>& source, Bound bound, Strip<std::int8_t> strip,
            Index* report) {
  const Criterion<T> criterion(bound, source.length);
  auto* const all = static_cast<Maxima*>(queue.flags(sizeof(Maxima)));
  const unsigned groups = blocks(strip.vectors, vectors_per_block);
  launch<encoders * sizeof(Survey)>(queue, groups, encoders, survey_vectors<T>, source, criterion,
                                    strip, all);
  launch(queue, strip.memory != nullptr ? dim3(groups, source.size) : 1, encoders,
         encode_vectors<T>, source, bases<T>.back(), criterion, strip, all, report);
}

// cuBLAS also keeps the narrowest products, so that Hopper's tests reach the way of other GPUs.
template <Scalar T>
bool modular_gemm(Queue& queue, const Product<T>& product, Tile<T> c) {
  if (features().wgmma && c.cols > 2) {
    return multiply_and_decode<std::int8_t>(queue, product, hopper::patch, c);
  }
  return multiply_and_decode<int>(queue, product, padded(1), c);
}

ANOLE_INSTANTIATE(encode);
ANOLE_INSTANTIATE(modular_gemm);

}  // namespace anole::cudablas
