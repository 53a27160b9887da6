#pragma once

#include <algorithm>
#include <anole/types.hpp>
#include <atomic>
#include <thread>
#include <vector>

namespace anole::cli {

/// Calls `visit(j)` for each of `cols` columns, on all cores. One thread would need longer to touch
/// and fill a large matrix than a GPU needs to factor it.
void for_each_column(Index cols, auto visit) {
  constexpr Index batch = 64;
  std::atomic<Index> next = 0;
  std::vector<std::jthread> threads(std::max(std::thread::hardware_concurrency(), 1U));
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (Index first = next.fetch_add(batch); first < cols; first = next.fetch_add(batch)) {
        for (Index j = first; j < std::min(first + batch, cols); ++j) visit(j);
      }
    });
  }
}

}  // namespace anole::cli
