// The program's own memory, pinned for the length of a call.
#pragma once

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
    constexpr std::ptrdiff_t page = 4096;
    std::ranges::sort(extents, std::less{}, &std::span<char>::data);
    for (auto next = extents.begin(); next != extents.end();) {
      char* const first = next->data();
      std::ptrdiff_t size = 0;
      for (; next != extents.end() && next->data() - first < size + page; ++next) {
        size = std::max(size, next->data() - first + std::ssize(*next));
      }
      if (cudablas::pin(gpu, first, size)) pinned_.emplace_back(first, cudablas::unpin);
    }
  }

 private:
  std::vector<std::unique_ptr<void, void (*)(void*)>> pinned_;
};

}  // namespace anole::detail
