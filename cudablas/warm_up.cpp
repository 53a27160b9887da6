#include "cudablas/warm_up.hpp"

#include <mutex>
#include <set>

#include "cudablas/blas.hpp"
#include "cudablas/check.hpp"
#include "cudablas/elementwise.hpp"
#include "cudablas/householder.hpp"

namespace anole::cudablas {
namespace {

constexpr Index order = 2048;  // the libraries choose their kernels by size

template <Scalar T>
void rehearse(Queue& queue, void* memory) {
  const auto tile = [memory](int k) {
    return Tile<T>{static_cast<T*>(memory) + k * order * order, order, order, order};
  };
  for (const Uplo uplo : {Uplo::Lower, Uplo::Upper}) {
    const bool lower = uplo == Uplo::Lower;
    const Op first = lower ? Op::NoTrans : adjoint_op<T>;
    const Tile<const T> a = tile(0).as_const();
    for (int k = 0; k < 2; ++k) laset<T>(queue, {}, 0, 1, tile(k));
    potrf(queue, uplo, tile(0), 0);
    trsm<T>(queue, lower ? Side::Right : Side::Left, uplo, adjoint_op<T>, Diag::NonUnit, 1, a,
            tile(1));
    rank_k<T>(queue, true, uplo, first, -1, a, 1, tile(1));
    gemm<T>(queue, first, lower ? adjoint_op<T> : Op::NoTrans, -1, a, a, 1, tile(1));
  }
  const Tile<const T> a = tile(0).as_const();
  for (const Index cols : {Index{16}, Index{256}, order}) {
    gemm<T>(queue, Op::NoTrans, Op::NoTrans, 1, a, a.view(0, 0, order, cols), 1,
            tile(1).view(0, 0, order, cols));
  }
  constexpr Index width = 128;
  geqrt<T>(queue, tile(0).view(0, 0, order, width), tile(1).view(0, 0, width, width),
           [](const int* /*flag*/) {});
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
