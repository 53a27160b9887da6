// StarPU keeps the memory of a freed tile for the next one of its shape, on devices and in pinned
// host memory. Only a failure of its own allocations would free that. An unpatched StarPU's cache
// is out of reach, and counts as empty.
#pragma once

#include "runtime/backend.hpp"

namespace anole::runtime::starpu {

/// Frees the shapes that have been unused for the longest, until each memory has at most a quarter
/// of this rank's share cached. Freeing waits for all of a GPU's streams.
void trim_caches(const Topology& topology, double host_share);
/// The same for the host alone, down to so many bytes.
void trim_host_cache(double bytes);

/// Of a GPU in use, by CUDA's number.
double cached_bytes(int gpu);
/// Returns whether anything was cached.
bool empty_cache(int gpu);

}  // namespace anole::runtime::starpu
