// Which ranks hold the current value of a tile, as far as it concerns this rank.
#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "runtime/array.hpp"

namespace anole::runtime::starpu {

/// The owner of a tile lists all ranks that have a copy; each of those lists itself.
class Copies {
 public:
  /// False if the rank has one already.
  bool add(TileRef tile, int rank) {
    std::vector<int>& ranks = by_id_.try_emplace(tile.id(), Entry{tile, {}}).first->second.ranks;
    if (std::ranges::count(ranks, rank) != 0) return false;
    ranks.push_back(rank);
    return true;
  }

  /// Forgets the copies of a tile. Returns whether `rank` had one.
  bool remove(TileRef tile, int rank) {
    const auto node = by_id_.extract(tile.id());
    return node && std::ranges::count(node.mapped().ranks, rank) != 0;
  }

  void remove(const Array& array) {
    by_id_.erase(by_id_.lower_bound(array.first_id),
                 by_id_.lower_bound(array.first_id + array.mt() * array.nt()));
  }

  [[nodiscard]] bool empty() const { return by_id_.empty(); }
  [[nodiscard]] TileRef first() const { return by_id_.begin()->second.tile; }

 private:
  struct Entry {
    TileRef tile;
    std::vector<int> ranks;
  };
  std::map<Index, Entry> by_id_;
};

}  // namespace anole::runtime::starpu
