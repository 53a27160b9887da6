// The program's own memory, pinned for the length of a call.
#pragma once

#include <unistd.h>

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

#include "cudablas/device.hpp"

namespace anole::detail {

class Pins {
 public:
  /// What the driver refuses stays as it is, and is copied more slowly.
  Pins(int gpu, std::vector<std::span<char>> extents) {
    // No page can be pinned twice, and no copy may cross the end of a pinned range.
    const std::ptrdiff_t page = sysconf(_SC_PAGESIZE);
    std::ranges::sort(extents, std::less{}, &std::span<char>::data);
    for (auto next = extents.begin(); next != extents.end();) {
      char* const first = next->data();
      std::ptrdiff_t size = 0;
      for (; next != extents.end() && next->data() - first < size + page; ++next) {
        size = std::max(size, next->data() - first + std::ssize(*next));
      }
      if (!cudablas::pin(gpu, first, size)) continue;
      pinned_.emplace_back(first, [gpu](void* memory) { cudablas::unpin(gpu, memory); });
    }
  }

 private:
  std::vector<std::shared_ptr<void>> pinned_;
};

}  // namespace anole::detail
