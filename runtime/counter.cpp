#include "runtime/counter.hpp"

#include <algorithm>
#include <utility>

#include "runtime/sum_tree.hpp"

namespace anole::runtime {
namespace {

void for_each_slot(const Array* array, auto& tiles, auto visit) {
  for (Index k = 0; k < std::ssize(tiles.slots); ++k) {
    if (tiles.slots[k].owner >= 0)
      visit(TileRef{array, k % tiles.mt, k / tiles.mt}, tiles.slots[k]);
  }
}

}  // namespace

Counter::Counter(int ranks, int cpus) : topology_{.runtime = "plan", .cpus = cpus}, ranks_(ranks) {}

void Counter::submit(const Task& task) {
  busy_ = true;
  for (const Operand& operand : task.operands) {
    Slot& slot = slot_of(operand.tile);
    if (slot.owner < 0) {
      slot.owner = operand.owner;
      allocate(slot.owner, operand.tile.bytes());
    }
    if (operand.access == Access::Accumulate) {
      contribute(operand, slot, task.rank);
    } else {
      finish_sum(operand.tile, slot);
      if (operand.access != Access::Write) bring(operand, slot, task.rank);
    }
  }
  ++ranks_[task.rank].load.tasks;
  ranks_[task.rank].load.flops += task.flops;
  for (const Operand& operand : task.operands) {
    if (operand.access == Access::Read) continue;
    if (Slot& slot = slot_of(operand.tile); !slot.partial) drop_copies(operand.tile, slot);
  }
}

void Counter::flush(TileRef tile) {
  Slot& slot = slot_of(tile);
  finish_sum(tile, slot);
  drop_copies(tile, slot);
}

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
  auto node = arrays_.extract(&array);
  if (!node) return;
  for_each_slot(&array, node.mapped(), [this](TileRef tile, Slot& slot) {
    drop_copies(tile, slot);
    if (busy_) {
      drop(slot.owner, tile.bytes());
    } else {
      ranks_[slot.owner].bytes -= tile.bytes();
    }
  });
}

void Counter::wait() {
  if (!std::exchange(busy_, false)) return;
  for (auto& [array, tiles] : arrays_) {
    for_each_slot(array, tiles, [this](TileRef tile, Slot& slot) { drop_copies(tile, slot); });
  }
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

Counter::Slot& Counter::slot_of(TileRef tile) {
  const auto [entry, fresh] = arrays_.try_emplace(tile.array);
  Tiles& tiles = entry->second;
  if (fresh) tiles = {tile.array->mt(), std::vector<Slot>(tile.array->mt() * tile.array->nt())};
  return tiles.slots[tile.i + tile.j * tiles.mt];
}

void Counter::bring(const Operand& operand, Slot& slot, int rank) {
  if (rank != operand.owner && borrow(operand.tile, slot, rank)) {
    send(operand.owner, rank, operand.tile.bytes());
  }
}

void Counter::contribute(const Operand& operand, Slot& slot, int rank) {
  if (rank == operand.owner) return;
  if (!std::exchange(slot.partial, true)) drop_copies(operand.tile, slot);
  borrow(operand.tile, slot, rank);
}

void Counter::finish_sum(TileRef tile, Slot& slot) {
  if (!std::exchange(slot.partial, false)) return;
  for_each_addition(tile.id(), slot.owner, slot.holders, [&](int from, int to) {
    send(from, to, tile.bytes());
    allocate(to, tile.bytes());
    drop(to, tile.bytes());
  });
  drop_copies(tile, slot);
}

// Gives the rank a buffer for the tile. False if it has one already.
bool Counter::borrow(TileRef tile, Slot& slot, int rank) {
  const auto place = std::lower_bound(slot.holders.begin(), slot.holders.end(), rank);
  if (place != slot.holders.end() && *place == rank) return false;
  slot.holders.insert(place, rank);
  allocate(rank, tile.bytes());
  ranks_[rank].steps.back().borrowed += tile.bytes();
  return true;
}

void Counter::drop_copies(TileRef tile, Slot& slot) {
  if (slot.holders.empty()) return;
  for (const int rank : std::exchange(slot.holders, {})) drop(rank, tile.bytes());
}

void Counter::send(int from, int to, Index bytes) {
  ranks_[from].load.sent += bytes;
  ranks_[to].load.received += bytes;
}

void Counter::allocate(int rank, Index bytes) {
  Rank& holder = ranks_[rank];
  holder.bytes += bytes;
  holder.load.memory = std::max(holder.load.memory, holder.bytes);
}

void Counter::drop(int rank, Index bytes) { ranks_[rank].steps.back().dropped += bytes; }

}  // namespace anole::runtime
