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
    } else {
      finish_sum(operand.tile);
      if (operand.access != Access::Write) bring(operand, task.rank, task.priority, *task.origin);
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

void Coherence::drop_copies(const Array& array) {
  auto entry = copies_.lower_bound(array.first_id);
  while (entry != copies_.end() && entry->first < end_id(array)) drop_copies(entry++->second.tile);
}

void Coherence::drop_all_copies() {
  while (!copies_.empty()) drop_copies(copies_.begin()->second.tile);
}

void Coherence::hand_over(const Operand& tile, int to, const Origin& origin) {
  finish_sum(tile.tile);
  bring(tile, to, 0, origin);
  copies_.erase(tile.tile.id());
}

void Coherence::forget(const Array& array) {
  copies_.erase(copies_.lower_bound(array.first_id), copies_.lower_bound(end_id(array)));
  std::erase_if(sums_, [&](const auto& sum) { return sum.second.target.tile.array == &array; });
}

// Gives `rank` the operand's current value.
void Coherence::bring(const Operand& operand, int rank, int priority, const Origin& origin) {
  const int owner = operand.owner;
  if (acts_for(owner)) executor_.define(operand, priority, origin);
  if (rank == owner || !(acts_for(owner) || acts_for(rank))) return;
  Copies& copies = copies_.try_emplace(operand.tile.id(), Copies{operand.tile}).first->second;
  if (!insert_in_order(copies.ranks, rank)) return;
  if (acts_for(owner)) executor_.send(owner, rank, operand, priority);
  if (acts_for(rank)) executor_.receive(rank, owner, operand, priority);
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
  executor_.discard(node ? node.mapped().ranks : std::span<const int>(), tile);
}

}  // namespace anole::runtime
