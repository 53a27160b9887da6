// How the partial tiles of a sum meet.
#pragma once

#include <algorithm>
#include <anole/types.hpp>
#include <vector>

namespace anole::runtime {

/// Calls `add(from, to)` for each edge of a binary tree, leaves first. Neighbours in the order of
/// ranks pair up, and the owner, or else the one that the tile's number picks, adds the other's
/// tile to its own.
void for_each_addition(Index tile, int owner, std::vector<int> contributors, auto add) {
  std::vector<int> level = std::move(contributors);
  level.push_back(owner);
  std::ranges::sort(level);
  while (level.size() > 1) {
    std::vector<int> next;
    for (std::size_t k = 0; k + 1 < level.size(); k += 2) {
      const bool second = level[k] != owner && (level[k + 1] == owner || tile % 2 == 1);
      add(level[second ? k : k + 1], next.emplace_back(level[second ? k + 1 : k]));
    }
    if (level.size() % 2 == 1) next.push_back(level.back());
    level = std::move(next);
  }
}

}  // namespace anole::runtime
