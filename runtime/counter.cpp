#include "runtime/counter.hpp"

#include <algorithm>
#include <utility>

namespace anole::runtime {

// The worst case for memory: a step's tasks end only when submission waits for them.
void Counter::limit_lookahead(int steps) {
  if (paused_) return;
  for (Rank& rank : ranks_) {
    if (rank.steps.back().borrowed < notable_bytes / 64) continue;
    Index borrowed = 0;
    for (const Step& step : rank.steps) borrowed += step.borrowed;
    while (std::ssize(rank.steps) > steps && borrowed > notable_bytes) {
      borrowed -= rank.steps.front().borrowed;
      rank.bytes -= rank.steps.front().dropped;
      rank.steps.erase(rank.steps.begin());
    }
    rank.steps.emplace_back();
  }
}

void Counter::release(const Array& array) {
  coherence_.drop_copies(array);
  coherence_.forget(array);
  const auto node = owners_.extract(&array);
  for (Index k = 0; node && k < std::ssize(node.mapped()); ++k) {
    const int owner = node.mapped()[k];
    if (owner < 0) continue;
    const Index bytes = TileRef{&array, k % array.mt(), k / array.mt()}.bytes();
    if (busy_) {
      drop(owner, bytes);
    } else {
      ranks_[owner].bytes -= bytes;
    }
  }
}

void Counter::wait() {
  if (!std::exchange(busy_, false)) return;
  coherence_.drop_all_copies();
  for (Rank& rank : ranks_) {
    for (const Step& step : rank.steps) rank.bytes -= step.dropped;
    rank.steps.assign(1, {});
  }
}

void Counter::restart() {
  for (Rank& rank : ranks_) rank.load = {.memory = rank.bytes};
}

std::vector<Load> Counter::loads() const {
  std::vector<Load> all;
  all.reserve(ranks_.size());
  for (const Rank& rank : ranks_) all.push_back(rank.load);
  return all;
}

void Counter::run(const Task& task) {
  busy_ = true;
  for (const Operand& operand : task.operands) {
    if (operand.access == Access::Write) define(operand, task.priority, *task.origin);
  }
  ++ranks_[task.rank].load.tasks;
  ranks_[task.rank].load.flops += task.flops;
}

void Counter::define(const Operand& tile, int /*priority*/, const Origin& /*origin*/) {
  const Array& array = *tile.tile.array;
  std::vector<int>& owners = owners_[&array];
  if (owners.empty()) owners.assign(array.mt() * array.nt(), -1);
  int& owner = owners[tile.tile.id() - array.first_id];
  if (owner >= 0) return;
  owner = tile.owner;
  allocate(owner, tile.tile.bytes());
}

void Counter::send(int from, int /*to*/, const Operand& tile, int /*priority*/) {
  ranks_[from].load.sent += tile.tile.bytes();
}

void Counter::receive(int to, int /*from*/, const Operand& tile, int /*priority*/) {
  ranks_[to].load.received += tile.tile.bytes();
  borrow(to, tile.tile.bytes());
}

void Counter::begin_partial(int rank, const Operand& tile, int /*priority*/,
                            const Origin& /*origin*/) {
  borrow(rank, tile.tile.bytes());
}

void Counter::receive_and_add(int to, int /*from*/, const Operand& tile, int /*priority*/,
                              const Origin& /*origin*/) {
  ranks_[to].load.received += tile.tile.bytes();
  allocate(to, tile.tile.bytes());
  drop(to, tile.tile.bytes());
}

void Counter::discard(std::span<const int> ranks, TileRef tile) {
  for (const int rank : ranks) drop(rank, tile.bytes());
}

void Counter::allocate(int rank, Index bytes) {
  Rank& holder = ranks_[rank];
  holder.bytes += bytes;
  holder.load.memory = std::max(holder.load.memory, holder.bytes);
}

void Counter::borrow(int rank, Index bytes) {
  allocate(rank, bytes);
  ranks_[rank].steps.back().borrowed += bytes;
}

}  // namespace anole::runtime
