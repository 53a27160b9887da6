#include "cudablas/features.hpp"

#include <bit>
#include <map>
#include <mutex>

#include "cudablas/cluster.cuh"

namespace anole::cudablas {
namespace {

__global__ void nothing() {}

// Of blocks that each fill a multiprocessor.
int largest_cluster() {
  constexpr int shared_bytes = 200 << 10;
  allow_shared_memory(any_kernel(), shared_bytes);
  check(cudaFuncSetAttribute(any_kernel(), cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
  const cudaLaunchConfig_t config{most_in_cluster, warp, shared_bytes, nullptr, nullptr, 0};
  int blocks = 0;
  check(cudaOccupancyMaxPotentialClusterSize(&blocks, any_kernel(), &config));
  if (blocks < 2) return 0;
  return static_cast<int>(std::bit_floor<unsigned>(std::min(blocks, int{most_in_cluster})));
}

Features find_features(int device) {
  cudaFuncAttributes kernel{};
  int ratio = 0;
  int major = 0;
  check(cudaFuncGetAttributes(&kernel, any_kernel()));
  check(cudaDeviceGetAttribute(&ratio, cudaDevAttrSingleToDoublePrecisionPerfRatio, device));
  check(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device));
  const bool hopper = major == 9 && kernel.ptxVersion >= 90 && CUDART_VERSION >= 12010;
  return {kernel.ptxVersion >= 80 && ratio <= 2, hopper ? largest_cluster() : 0, has_wgmma(major)};
}

}  // namespace

bool has_wgmma(int major) { return major == 9 && CUDART_VERSION >= 12050; }

Features features() {
  static std::mutex mutex;
  static std::map<int, Features> known;
  const int device = current_device();
  const std::lock_guard lock(mutex);
  if (!known.contains(device)) known[device] = find_features(device);
  return known[device];
}

const void* any_kernel() { return reinterpret_cast<const void*>(nothing); }

}  // namespace anole::cudablas
