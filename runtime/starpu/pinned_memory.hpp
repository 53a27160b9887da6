// StarPU pins host memory on whichever thread needs it. A thread's device is at first the host's
// GPU 0, on which every rank would so open a context, at the cost of some hundred megabytes each.
#pragma once

#include <cerrno>
#include <cstdlib>
#include <vector>

#include "cudablas/device.hpp"
#include "runtime/starpu/api.hpp"

namespace anole::runtime::starpu {

/// Has StarPU pin through the first of these GPUs, unless that is GPU 0 or there is none. Memory
/// from either way can be freed by the other.
inline void pin_through(const std::vector<cudablas::Device>& gpus) {
  static int device = 0;
  if (device != 0) starpu_malloc_set_hooks(nullptr, nullptr);
  device = gpus.empty() ? 0 : gpus.front().index;
  if (device == 0) return;

  static constexpr auto pinned = [](int flags) {
    return (flags & STARPU_MALLOC_PINNED) != 0 &&
           starpu_getenv_number("STARPU_DISABLE_PINNING") <= 0;
  };
  starpu_malloc_set_hooks(
      [](unsigned /*node*/, void** memory, std::size_t bytes, int flags) {
        constexpr std::size_t alignment = 64;
        if (!pinned(flags)) return -posix_memalign(memory, alignment, bytes);
        *memory = cudablas::allocate_pinned(device, bytes);
        return *memory == nullptr ? -ENOMEM : 0;
      },
      [](unsigned /*node*/, void* memory, std::size_t /*bytes*/, int flags) {
        if (pinned(flags)) {
          cudablas::free_pinned(device, memory);
        } else {
          std::free(memory);
        }
        return 0;
      });
}

}  // namespace anole::runtime::starpu
