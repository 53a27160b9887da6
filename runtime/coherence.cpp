#include "runtime/coherence.hpp"

#include <algorithm>

namespace anole::runtime {
namespace {

// False if the rank is there already.
bool insert_in_order(std::vector<int>& ranks, int rank) {
  const auto place = std::ranges::lower_bound(ranks, rank);
  if (place != ranks.end() && *place == rank) return false;
  ranks.insert(place, rank);
  return true;
}

// Calls `add(from, to)` for each edge of a binary tree, leaves first. Neighbours in the order of
// ranks pair up, and the owner, or else the one that the tile's number picks, adds the other's
// tile to its own.
void for_each_addition(Index tile, int owner, std::vector<int> level, auto add) {
  insert_in_order(level, owner);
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

Index end_id(const Array& array) { return array.first_id + array.mt() * array.nt(); }

}  // namespace

void Coherence::submit(const Task& task) {
  for (const Operand& operand : task.operands) {
    if (operand.access == Access::Accumulate) {
      contribute(operand, task);
    } else if (operand.access == Access::Write) {
      finish_sum(operand.tile);
    } else {
      broadcast(operand, {&task.rank, 1}, task.priority, *task.origin);
    }
  }
  if (acts_for(task.rank)) executor_.run(task);
  for (const Operand& operand : task.operands) {
    if (operand.access != Access::Read && !sums_.contains(operand.tile.id())) {
      drop_copies(operand.tile);
    }
  }
}

void Coherence::flush(TileRef tile) {
  finish_sum(tile);
  drop_copies(tile);
}

void Coherence::flush(const Array& array) {
  auto sum = sums_.lower_bound(array.first_id);
  while (sum != sums_.end() && sum->first < end_id(array)) finish_sum(sum++->second.target.tile);
  auto entry = copies_.lower_bound(array.first_id);
  while (entry != copies_.end() && entry->first < end_id(array)) drop_copies(entry++->second.tile);
}

void Coherence::drop_all_copies() {
  while (!copies_.empty()) drop_copies(copies_.begin()->second.tile);
}

void Coherence::hand_over(const Operand& tile, int to, const Origin& origin) {
  broadcast(tile, {&to, 1}, 0, origin);
  copies_.erase(tile.tile.id());
}

void Coherence::forget(const Array& array) {
  copies_.erase(copies_.lower_bound(array.first_id), copies_.lower_bound(end_id(array)));
  sums_.erase(sums_.lower_bound(array.first_id), sums_.lower_bound(end_id(array)));
}

void Coherence::broadcast(const Operand& tile, std::span<const int> ranks, int priority,
                          const Origin& origin) {
  finish_sum(tile.tile);
  if (acts_for(tile.owner)) executor_.define(tile, priority, origin);
  if (ranks.size() == 1 && ranks[0] == tile.owner) return;
  BroadcastTree& tree =
      copies_.try_emplace(tile.tile.id(), tile.tile, tile.owner).first->second.tree;
  bool concerned = rank_ == every_rank || tree.reaches(rank_);
  for (const int to : ranks) {
    if (tree.reaches(to)) continue;
    tree.add(to);
    concerned = concerned || to == rank_;
    if (!concerned) continue;
    const int from = tree.sender(hosts_);
    if (acts_for(from)) executor_.send(from, to, tile, priority);
    if (acts_for(to)) executor_.receive(to, from, tile, priority);
  }
}

void Coherence::contribute(const Operand& operand, const Task& task) {
  if (acts_for(operand.owner)) executor_.define(operand, task.priority, *task.origin);
  if (task.rank == operand.owner) return;
  const auto [sum, fresh] =
      sums_.try_emplace(operand.tile.id(), Sum{operand, task.priority, *task.origin});
  if (fresh) drop_copies(operand.tile);  // or a copy would be counted as a contribution
  if (insert_in_order(sum->second.contributors, task.rank) && acts_for(task.rank)) {
    executor_.begin_partial(task.rank, operand, task.priority, *task.origin);
  }
}

void Coherence::finish_sum(TileRef tile) {
  if (sums_.empty()) return;
  const auto node = sums_.extract(tile.id());
  if (!node) return;
  const Sum& sum = node.mapped();
  for_each_addition(tile.id(), sum.target.owner, sum.contributors, [&](int from, int to) {
    if (acts_for(from)) executor_.send(from, to, sum.target, sum.priority);
    if (acts_for(to)) executor_.receive_and_add(to, from, sum.target, sum.priority, sum.origin);
  });
  executor_.discard(sum.contributors, tile);
}

void Coherence::drop_copies(TileRef tile) {
  const auto node = copies_.extract(tile.id());
  executor_.discard(node ? node.mapped().tree.receivers() : std::span<const int>(), tile);
}

}  // namespace anole::runtime
