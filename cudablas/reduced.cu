#include "cudablas/reduced.hpp"

#include <cuda_fp16.h>

#include "cudablas/blas.hpp"
#include "cudablas/int8.hpp"
#include "cudablas/launch.cuh"

namespace anole::cudablas {
namespace {

// A thread loads a few elements of a row before it stores any.
constexpr int threads = 256, columns = 8;
constexpr Index alignment = 64;  // elements

dim3 grid_over(const ReducedTile& a) {
  return {blocks(a.reals.cols, columns), blocks(a.reals.rows, threads)};
}

template <class Load, class Store>
__device__ void for_my_elements(const ReducedTile& a, Load load, Store store) {
  const Index i = Index{blockIdx.y} * threads + threadIdx.x;
  const Index first = Index{blockIdx.x} * columns;
  if (i >= a.reals.rows) return;
  double x[columns];
#pragma unroll
  for (int e = 0; e < columns; ++e) x[e] = load(i, std::min(first + e, a.reals.cols - 1));
#pragma unroll
  for (int e = 0; e < columns; ++e) {
    if (first + e < a.reals.cols) store(i, first + e, x[e]);
  }
}

__global__ void __launch_bounds__(threads)
    recast_elements(ReducedTile a, bool adds, double scale, ReducedTile b) {
  for_my_elements(
      b, [&](Index i, Index j) { return adds ? a(i, j) + b(i, j) : scale * a(i, j); },
      [&](Index i, Index j, double x) { b.store(i, j, x); });
}

// A factor of a real product, whose vectors lie as they do in the source. A complex C is a real
// matrix of twice the rows, and equals [A, i A] [Re B; Im B].
struct Halves {
  __half* data;
  Index vector_stride, stride, second_half;
  bool rows, left, conjugated;
};

template <bool IsComplex>
__global__ void __launch_bounds__(threads) round_to_halves(ReducedTile a, Halves to) {
  for_my_elements(a, a, [&](Index i, Index j, double value) {
    const Index row = IsComplex ? i / 2 : i;
    const int part = IsComplex ? static_cast<int>(i % 2) : 0;
    const Index vector = to.rows ? row : j;
    __half* const place = to.data + (to.rows ? j : row) * to.stride;
    const auto x = static_cast<float>(part == 1 && to.conjugated ? -value : value);
    if (IsComplex && to.left) {
      place[(2 * vector + part) * to.vector_stride] = __float2half(x);
      place[(2 * vector + 1 - part) * to.vector_stride + to.second_half] =
          __float2half(part == 0 ? x : -x);
    } else {
      place[vector * to.vector_stride + part * to.second_half] = __float2half(x);
    }
  });
}

// C = A B^H, with the strips in `memory`.
template <Scalar T>
bool multiply_in_int8(Queue& queue, Tile<T> a, Tile<T> b, std::int8_t* memory, Tile<T> c) {
  const auto factor = [&](Tile<T> x, bool conjugated) {
    modular::Source<T> source{};
    source.append(true, x.as_const());
    const modular::Strip<std::int8_t> strip{memory, modular::padded(x.rows),
                                            modular::padded(x.cols)};
    encode(queue, source, modular::Bound::Known, strip, nullptr);
    memory += strip.bytes(modular::most_planes<T>);
    return modular::Factor{{strip.memory, strip.vectors, strip.depth}, 0, conjugated};
  };
  return modular_gemm<T>(queue, {factor(a, false), factor(b, Complex<T>), 1, 0}, c);
}

}  // namespace

void recast(Queue& queue, const ReducedTile& a, bool adds, const ReducedTile& b) {
  launch(queue, grid_over(b), threads, recast_elements, a, adds, 1 / b.unit, b);
}

void gemm_of_halves(Queue& queue, Op opa, Op opb, Index depth, float alpha, Tile<void> a,
                    Tile<void> b, float beta, Tile<float> c) {
  const auto vendors = [](Op op) { return op == Op::NoTrans ? CUBLAS_OP_N : CUBLAS_OP_T; };
  check(cublasGemmEx(queue.blas(), vendors(opa), vendors(opb), c.rows, c.cols, depth, &alpha,
                     a.data, CUDA_R_16F, a.ld, b.data, CUDA_R_16F, b.ld, &beta, c.data, CUDA_R_32F,
                     c.ld, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
}

template <Scalar T>
void half_gemm(Queue& queue, Op opa, Op opb, float alpha, std::span<const ReducedTerm> terms,
               float beta, Tile<T> c) {
  constexpr int parts = Complex<T> ? 2 : 1;
  const auto depth_of = [&](const ReducedTerm& term) {
    return opa == Op::NoTrans ? term.a.reals.cols : term.a.reals.rows / parts;
  };
  Index depth = 0;
  for (const ReducedTerm& term : terms) depth += depth_of(term);
  const auto up = [](Index x) { return modular::round_up(x, alignment); };
  auto* const memory = static_cast<__half*>(
      queue.scratch((up(parts * c.rows) + up(c.cols)) * up(parts * depth) * sizeof(__half)));
  const auto layout = [&](__half* data, Index vectors, bool rows, bool left, Op op) {
    const Index stride = rows ? up(vectors) : 1;
    return Halves{data, rows ? 1 : up(parts * depth), stride, depth * stride, rows,
                  left, op == Op::ConjTrans};
  };
  const Halves a = layout(memory, parts * c.rows, opa == Op::NoTrans, true, opa);
  const Halves b = layout(memory + up(parts * c.rows) * up(parts * depth), c.cols,
                          opb != Op::NoTrans, false, opb);
  for (Index first = 0; const ReducedTerm& term : terms) {
    for (auto [from, to] : {std::pair{term.a, a}, {term.b, b}}) {
      to.data += first * to.stride;
      launch(queue, grid_over(from), threads, round_to_halves<Complex<T>>, from, to);
    }
    first += depth_of(term);
  }
  gemm_of_halves(queue, a.rows ? Op::NoTrans : Op::Trans, b.rows ? Op::Trans : Op::NoTrans,
                 parts * depth, alpha, {a.data, 0, 0, a.stride * a.vector_stride},
                 {b.data, 0, 0, b.stride * b.vector_stride}, beta,
                 {reinterpret_cast<float*>(c.data), parts * c.rows, c.cols, parts * c.ld});
}

template <Scalar T>
void reduced_gemm(Queue& queue, Multiplier multiplier, double alpha,
                  std::span<const ReducedTerm> terms, Tile<T> c) {
  using Low = Single<T>;
  const Index depth = multiplier == Multiplier::Half ? 0 : columns_of(terms);
  const Index rows = modular::padded(c.rows);
  const Index cols = modular::padded(c.cols);
  const Index elements = rows * cols + (rows + cols) * depth;
  const modular::Strip<char> strips{nullptr, multiplier == Multiplier::Int8 ? rows + cols : 0,
                                    modular::padded(depth)};
  auto* const memory = static_cast<Low*>(
      queue.staging(elements * sizeof(Low) + strips.bytes(modular::most_planes<Low>)));
  const Tile<Low> product{memory, c.rows, c.cols, rows};
  if (multiplier == Multiplier::Half) {
    half_gemm(queue, Op::NoTrans, adjoint_op<T>, 1, terms, 0, product);
  } else {
    const Tile<Low> left{memory + rows * cols, c.rows, depth, rows};
    const Tile<Low> right{left.data + rows * depth, c.cols, depth, cols};
    join(terms, left, right, [&](const auto&... arguments) { recast(queue, arguments...); });
    auto* const rest = reinterpret_cast<std::int8_t*>(memory + elements);
    if (multiplier == Multiplier::Single || !multiply_in_int8(queue, left, right, rest, product)) {
      gemm<Low>(queue, Op::NoTrans, adjoint_op<T>, 1, left.as_const(), right.as_const(), 0,
                product);
    }
  }
  recast(queue, reduced(product, alpha), true, reduced(c));
}

template decltype(half_gemm<float>) half_gemm<float>;
template decltype(half_gemm<std::complex<float>>) half_gemm<std::complex<float>>;
ANOLE_INSTANTIATE_DOUBLE(reduced_gemm);

}  // namespace anole::cudablas
