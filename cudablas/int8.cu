#include "cudablas/int8.hpp"

#include "coreblas/scalar.hpp"
#include "cudablas/launch.cuh"

namespace anole::cudablas {
namespace {

using namespace modular;

// A block encodes a few whole vectors, so that their norms are summed in a fixed order. Whichever
// way they lie in the tiles, a warp reads and writes whole sectors.
constexpr int vectors_per_block = 8, runs_per_block = 64;
constexpr int encoders = vectors_per_block * runs_per_block;

// Calls visit(elements, how many of them are not padding, their place in the strip) for this
// thread's runs of a vector.
template <Double T, class Visit>
__device__ void for_my_runs(const Source<T>& source, Index vector, Visit visit) {
  Index start = 0;
  for (int s = 0; s < source.size; ++s) {
    const auto segment = source.segments[s];
    const auto* data = reinterpret_cast<const Number<T>*>(segment.data);
    const Index length = vector < source.vectors ? segment.length : 0;
    for (Index k = threadIdx.x / vectors_per_block * run; k < padded(segment.length);
         k += runs_per_block * run) {
      Parts x[run];
#pragma unroll
      for (int e = 0; e < run; ++e) {
        const Index at = vector * segment.vector_stride + (k + e) * segment.stride;
        const Pair<double> element = parts(k + e < length ? data[at] : Number<T>{});
        x[e] = {element.real, element.imag};
      }
      visit(x, length - k, start + k);
    }
    start += padded(segment.length);
  }
}

template <Double T>
__global__ void __launch_bounds__(encoders)
    encode_vectors(const Source<T> source, bool must_be_even, Strip<std::int8_t> strip,
                   Index* info) {
  __shared__ double squares[encoders];
  __shared__ double largest[encoders];
  __shared__ int faint[encoders];
  const unsigned lane = threadIdx.x % vectors_per_block;
  const Index vector = Index{blockIdx.x} * vectors_per_block + lane;

  VectorNorms mine;
  for_my_runs(source, vector, [&](const Parts(&x)[run], Index /*real*/, Index /*k*/) {
    for (const Parts element : x) mine.add(element);
  });
  squares[threadIdx.x] = mine.squares;
  largest[threadIdx.x] = mine.largest;
  __syncthreads();
  VectorNorms survey;
  for (unsigned t = lane; t < encoders; t += vectors_per_block) {
    survey.add(VectorNorms{squares[t], largest[t]});
  }

  const double scale = survey.in_range() ? survey.scale() : 0;
  int count = 0;
  for_my_runs(source, vector, [&](const Parts(&x)[run], Index real, Index k) {
#pragma unroll
    for (int e = 0; e < run; ++e) count += e < real && survey.faint(x[e], source.length) ? 1 : 0;
    modular::encode<T>(x, scale, strip, vector, k);
  });
  faint[threadIdx.x] = count;
  __syncthreads();
  if (threadIdx.x != lane) return;
  for (unsigned t = lane + vectors_per_block; t < encoders; t += vectors_per_block)
    count += faint[t];
  strip.unit(vector) = 1 / scale;
  if (scale == 0 || (must_be_even && !VectorNorms::even(count, source.length))) *info = 1;
}

constexpr int decoders = 256;

// `sums` is the first plane; `first` is the vector of B that goes with C's first column.
template <Double T>
__global__ void __launch_bounds__(decoders)
    decode_sums(Tile<const int> sums, Factor a, Factor b, Index first, Number<T> alpha,
                Number<T> beta, Tile<Number<T>> c) {
  const Index i = Index{blockIdx.x} * decoders + threadIdx.x;
  const Index j = blockIdx.y;
  if (i >= c.rows) return;
  const Number<T> former = beta == Number<T>{} ? beta : beta * c(i, j);
  const Parts product =
      decode<T>(&sums(i, j), sums.ld * sums.cols, a.strip.unit(i) * b.strip.unit(first + j));
  c(i, j) = alpha * compose<Number<T>>(product.real, product.imag) + former;
}

}  // namespace

template <Double T>
void encode(Queue& queue, const Source<T>& source, bool must_be_even, Strip<std::int8_t> strip) {
  launch(queue, blocks(strip.vectors, vectors_per_block), encoders, encode_vectors<T>, source,
         must_be_even, strip, queue.info());
}

template <Double T>
void modular_gemm(Queue& queue, T alpha, Factor a, Factor b, T beta, Tile<T> c) {
  constexpr Index most_sums = Index{1} << 22;  // per plane, which bounds the scratch memory
  constexpr Index most_blocks = 32768;
  const Index rows = a.strip.vectors;
  const Index depth = a.strip.depth;
  const Index width =
      std::min({padded(std::max<Index>(most_sums / rows, 1)), b.strip.vectors, most_blocks});
  auto* sums = static_cast<int*>(queue.scratch(planes<T> * rows * width * sizeof(int)));
  const int one = 1;
  const int zero = 0;
  for (Index first = 0; first < c.cols; first += width) {
    const Index cols = std::min(width, b.strip.vectors - first);
    for (int k = 0; k < planes<T>; ++k) {  // cuBLAS's batched kernels are slower
      check(cublasGemmEx(queue.blas(), CUBLAS_OP_T, CUBLAS_OP_N, rows, cols, depth, &one,
                         a.plane<T>(k), CUDA_R_8I, depth, b.plane<T>(k) + first * depth, CUDA_R_8I,
                         depth, &zero, sums + k * rows * cols, CUDA_R_32I, rows, CUBLAS_COMPUTE_32I,
                         CUBLAS_GEMM_DEFAULT));
    }
    const Tile<T> part = c.view(0, first, c.rows, std::min(cols, c.cols - first));
    launch(queue, dim3(blocks(c.rows, decoders), part.cols), decoders, decode_sums<T>,
           {sums, rows, cols, rows}, a, b, first, on_device(alpha), on_device(beta),
           on_device(part));
  }
}

ANOLE_INSTANTIATE_DOUBLE(encode);
ANOLE_INSTANTIATE_DOUBLE(modular_gemm);

}  // namespace anole::cudablas
