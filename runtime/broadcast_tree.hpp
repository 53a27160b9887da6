// The way of one tile from its owner to the ranks that need it.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

namespace anole::runtime {

/// It grows as ranks ask for the tile, and a rank's sender depends only on those before it. The
/// first rank of each host gets the tile over a binary tree of such ranks, and passes it on within
/// its host. So the tile enters a host once, and no rank sends it more than six times.
class BroadcastTree {
 public:
  explicit BroadcastTree(int owner) : ranks_{owner} {}

  [[nodiscard]] bool reaches(int rank) const {
    return std::ranges::find(ranks_, rank) != ranks_.end();
  }
  /// All but the owner, in the order of their coming.
  [[nodiscard]] std::span<const int> receivers() const { return std::span(ranks_).subspan(1); }

  void add(int rank) { ranks_.push_back(rank); }

  /// The rank that sends to the last one added, given each rank's host. The tree is worked out only
  /// here, so a rank pays little for the trees that it is no part of.
  int sender(std::span<const int> hosts) {
    int parent = 0;
    while (nodes_.size() < ranks_.size()) parent = attach(hosts[ranks_[nodes_.size()]]);
    return ranks_[parent];
  }

 private:
  struct Node {
    int host;
    int spare_across, spare_within;  // sends that it may still make
  };

  int attach(int host) {
    constexpr int most_across = 2;
    constexpr int most_within = 4;
    auto parent = std::ranges::find_if(
        nodes_, [host](const Node& node) { return node.host == host && node.spare_within > 0; });
    const bool first_of_host = parent == nodes_.end();
    if (first_of_host) {
      parent = std::ranges::find_if(nodes_, [](const Node& node) { return node.spare_across > 0; });
    }
    if (parent != nodes_.end()) --(first_of_host ? parent->spare_across : parent->spare_within);
    const auto position = static_cast<int>(parent - nodes_.begin());
    // The owner's host has a whole panel to send at once, so it sends each tile only once.
    const int across = nodes_.empty() ? 1 : first_of_host ? most_across : 0;
    nodes_.push_back({host, across, most_within});
    return position;
  }

  std::vector<int> ranks_;
  std::vector<Node> nodes_;  // of the first so many ranks
};

}  // namespace anole::runtime
