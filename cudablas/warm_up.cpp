#include "cudablas/warm_up.hpp"

#include <array>
#include <mutex>
#include <set>

#include "cudablas/blas.hpp"
#include "cudablas/check.hpp"
#include "cudablas/elementwise.hpp"
#include "cudablas/householder.hpp"

namespace anole::cudablas {
namespace {

// The libraries choose their kernels by size. Ours, which take their place in real precisions, are
// the same at any size.
constexpr Index order = 2048, small = 320;

template <Scalar T>
void rehearse(Queue& queue, void* memory) {
  const auto tile = [memory](int k, Index rows, Index cols) {
    return Tile<T>{static_cast<T*>(memory) + k * order * order, rows, cols, order};
  };
  const auto input = [&](Op op, Index rows, Index cols) {
    return (op == Op::NoTrans ? tile(0, rows, cols) : tile(0, cols, rows)).as_const();
  };
  constexpr Op plain = Op::NoTrans;
  constexpr Op adjoint = adjoint_op<T>;
  for (int k = 0; k < 2; ++k) laset<T>(queue, {}, 0, 1, tile(k, order, order));

  const Index factored = std::same_as<T, double> ? small : order;
  potrf(queue, Uplo::Lower, tile(0, factored, factored), 0);
  const Index n = Complex<T> ? order : small;
  for (const Uplo uplo : {Uplo::Lower, Uplo::Upper}) {
    const bool lower = uplo == Uplo::Lower;
    trsm<T>(queue, lower ? Side::Right : Side::Left, uplo, adjoint, Diag::NonUnit, 1,
            input(plain, n, n), tile(1, n, n));
    rank_k<T>(queue, true, uplo, lower ? plain : adjoint, -1, input(plain, order, order), 1,
              tile(1, order, order));
  }
  trmm<T>(queue, Side::Left, Uplo::Upper, adjoint, Diag::NonUnit, 1, input(plain, small, small),
          tile(1, small, small));

  constexpr std::array<Index, 3> sides{32, 256, order};
  for (const auto& [opa, opb] : {std::pair{plain, plain}, {adjoint, plain}, {plain, adjoint}}) {
    for (std::size_t shape = 0; shape < 27; ++shape) {
      const Index rows = sides[shape % 3], cols = sides[shape / 3 % 3], depth = sides[shape / 9];
      gemm<T>(queue, opa, opb, -1, input(opa, rows, depth), input(opb, depth, cols), 1,
              tile(1, rows, cols));
    }
  }
  constexpr Index width = 96;  // a strip of each kind
  geqrt<T>(queue, tile(0, small, width), tile(1, width, width));
}

}  // namespace

void warm_up(Queue& queue) {
  static std::mutex mutex;
  static std::set<int> warm;
  int device = 0;
  check(cudaGetDevice(&device));
  const std::lock_guard lock(mutex);
  using Z = std::complex<double>;
  void* memory = nullptr;
  if (warm.insert(device).second &&
      cudaMalloc(&memory, 2 * order * order * sizeof(Z)) == cudaSuccess) {
    const std::unique_ptr<void, decltype(&cudaFree)> owner(memory, cudaFree);
    rehearse<float>(queue, memory);
    rehearse<double>(queue, memory);
    rehearse<std::complex<float>>(queue, memory);
    rehearse<Z>(queue, memory);
  }
  cudaGetLastError();  // a GPU without that much room starts cold
  check(cudaStreamSynchronize(queue.stream()));
}

}  // namespace anole::cudablas
