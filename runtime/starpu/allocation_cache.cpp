#include "runtime/starpu/allocation_cache.hpp"

#include <algorithm>
#include <cstdint>

#include "runtime/starpu/device_homes.hpp"

// Weak, so that an unpatched StarPU can take the place of ours.
// NOLINTNEXTLINE(readability-redundant-declaration)
extern "C" [[gnu::weak]] std::size_t starpu_memchunk_trim_cache(unsigned memory_node,
                                                                std::size_t keep);

namespace anole::runtime::starpu {
namespace {

// Returns the bytes that are left.
double keep(unsigned node, std::size_t bytes) {
  if (starpu_memchunk_trim_cache == nullptr) return 0;
  return static_cast<double>(starpu_memchunk_trim_cache(node, bytes));
}

double cached_on(unsigned node) { return keep(node, SIZE_MAX); }

// Returns whether there was more.
bool trim(unsigned node, double bytes) {
  bytes = std::max(bytes, 0.0);
  if (cached_on(node) <= bytes) return false;
  const auto action = [&] { keep(node, static_cast<std::size_t>(bytes)); };
  if (starpu_node_get_kind(node) == STARPU_CUDA_RAM) {
    cudablas::run_on(starpu_memory_node_get_devid(node), action);  // StarPU would select it
  } else {
    action();
  }
  return true;
}

}  // namespace

void trim_caches(const Topology& topology, double host_share) {
  if (topology.devices() == 0) return;
  trim_host_cache(host_share / 4);
  for (unsigned node = 0; node < starpu_memory_nodes_get_count(); ++node) {
    const starpu_node_kind kind = starpu_node_get_kind(node);
    if (kind == STARPU_CUDA_RAM || kind == STARPU_OPENCL_RAM)
      trim(node, topology.working_memory / topology.devices() / 4);
  }
}

void trim_host_cache(double bytes) {
  const unsigned nodes = starpu_memory_nodes_get_numa_count();  // which come first
  for (unsigned node = 0; node < nodes; ++node) trim(node, bytes / nodes);
}

double cached_bytes(int gpu) { return cached_on(node_of(gpu)); }

bool empty_cache(int gpu) { return trim(node_of(gpu), 0); }

}  // namespace anole::runtime::starpu
