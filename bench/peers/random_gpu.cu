// The peers' inputs are made where they are used: a copy through the host takes longer than the
// routine that is timed, and a spare one on the GPU may not fit.
#include <cuda_runtime.h>

#include "bench/peers/random.hpp"

namespace anole::cli {
namespace {

constexpr int threads = 256;

// A block per column.
template <class R, int Parts>
__global__ void fill(RandomTile<R, Parts> random, Tile<R> a) {
  const Index row = threadIdx.x;
  random.fill(a, row, blockIdx.x, threads, 0, (a.rows - row + threads - 1) / threads);
}

}  // namespace

template <class R, int Parts>
int generate_on_gpu(RandomTile<R, Parts> random, Tile<R> a) {
  void* arguments[] = {&random, &a};  // NOLINT(modernize-avoid-c-arrays)
  return cudaLaunchKernel(reinterpret_cast<const void*>(&fill<R, Parts>), dim3(a.cols),
                          dim3(threads), arguments, 0, nullptr);
}
template int generate_on_gpu(RandomTile<float, 1>, Tile<float>);
template int generate_on_gpu(RandomTile<double, 1>, Tile<double>);
template int generate_on_gpu(RandomTile<double, 2>, Tile<double>);

}  // namespace anole::cli
