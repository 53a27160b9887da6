// What became of the tile products that were considered for int8.
#pragma once

#include <anole/types.hpp>
#include <array>
#include <atomic>

namespace anole::detail {

/// In the order of Int8Counts.
enum class Route { Int8, TooSmall, NoMemory, NoGpu, OutOfRange };

/// Of one rank, whose workers count too.
struct ProductCounts {
  static constexpr int routes = 5;
  std::array<std::atomic<Index>, routes> by_route{};

  void add(Route route, Index products) { by_route[static_cast<int>(route)] += products; }
};

}  // namespace anole::detail
