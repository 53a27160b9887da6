// The peers' inputs are made where they are used: a copy through the host takes longer than the
// routine that is timed, and a spare one on the GPU may not fit.
#include <cuda_runtime.h>

#include "bench/peers/peer.hpp"

namespace anole::cli {
namespace {

constexpr int threads = 256;

// A block per column.
template <class R, int Parts>
__global__ void fill(RandomTile<R, Parts> random, Tile<R> a) {
  const Index row = threadIdx.x;
  random.fill(a, row, blockIdx.x, threads, 0, (a.rows - row + threads - 1) / threads);
}

// The even bits of a point's number give its cell along one side, and the odd ones along the other.
__device__ double coordinate(Index point, int axis) {
  Index cell = 0;
  for (int bit = 0; point >> 2 * bit != 0; ++bit) cell |= (point >> (2 * bit + axis) & 1) << bit;
  const auto hash = static_cast<std::uint64_t>(2 * point + axis + 1) * 0x9e3779b97f4a7c15;
  return static_cast<double>(cell) +
         0.8 * 0x1p-64 * static_cast<double>((hash ^ hash >> 29) * 0xbf58476d1ce4e5b9);
}

__global__ void fill_covariance(double cells_in_range, Tile<double> a) {
  const Index j = blockIdx.x;
  for (Index i = threadIdx.x; i < a.rows; i += threads) {
    a(i, j) = exp(-hypot(coordinate(i, 0) - coordinate(j, 0), coordinate(i, 1) - coordinate(j, 1)) /
                  cells_in_range);
  }
}

}  // namespace

int covariance_on_gpu(double range, Tile<double> a) {
  double cells = range * std::sqrt(static_cast<double>(a.rows));
  void* arguments[] = {&cells, &a};  // NOLINT(modernize-avoid-c-arrays)
  return cudaLaunchKernel(reinterpret_cast<const void*>(&fill_covariance), dim3(a.cols),
                          dim3(threads), arguments, 0, nullptr);
}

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
