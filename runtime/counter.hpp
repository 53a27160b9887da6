// A back end that runs no task, and stands for all ranks at once.
#pragma once

#include <algorithm>
#include <anole/plan.hpp>

#include "runtime/backend.hpp"
#include "runtime/coherence.hpp"

namespace anole::runtime {

/// Counts the tasks, the messages and the memory of a real run.
class Counter final : public Backend, private Executor {
 public:
  Counter(int ranks, int cpus) : topology_{.runtime = "plan", .cpus = cpus}, ranks_(ranks) {}

  [[nodiscard]] const Topology& topology() const override { return topology_; }
  void submit(const Task& task) override { coherence_.submit(task); }
  void flush(TileRef tile) override { coherence_.flush(tile); }
  // The worst case for memory: a step's tasks end only when submission waits for them.
  void limit_lookahead(int steps) override {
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

  void release(const Array& array) override {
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

  void wait() override {
    if (!std::exchange(busy_, false)) return;
    coherence_.drop_all_copies();
    for (Rank& rank : ranks_) {
      for (const Step& step : rank.steps) rank.bytes -= step.dropped;
      rank.steps.assign(1, {});
    }
  }

  void pause(bool paused) override { paused_ = paused; }

  void restart() {
    for (Rank& rank : ranks_) rank.load = {.memory = rank.bytes};
  }

  [[nodiscard]] std::vector<Load> loads() const {
    std::vector<Load> all;
    all.reserve(ranks_.size());
    for (const Rank& rank : ranks_) all.push_back(rank.load);
    return all;
  }

 private:
  struct Step {
    Index borrowed = 0;
    Index dropped = 0;  // free once the step's tasks have ended
  };
  struct Rank {
    Load load;
    Index bytes = 0;
    std::vector<Step> steps{1};
  };

  void run(const Task& task) override {
    busy_ = true;
    for (const Operand& operand : task.operands) {
      if (operand.access == Access::Write) define(operand, task.priority, *task.origin);
    }
    ++ranks_[task.rank].load.tasks;
    ranks_[task.rank].load.flops += task.flops;
  }

  void define(const Operand& tile, int /*priority*/, const Origin& /*origin*/) override {
    const Array& array = *tile.tile.array;
    std::vector<int>& owners = owners_[&array];
    if (owners.empty()) owners.assign(array.mt() * array.nt(), -1);
    int& owner = owners[tile.tile.id() - array.first_id];
    if (owner >= 0) return;
    owner = tile.owner;
    allocate(owner, tile.tile.bytes());
  }

  void send(int from, int /*to*/, const Operand& tile, int /*priority*/) override {
    ranks_[from].load.sent += tile.tile.bytes();
  }

  void receive(int to, int /*from*/, const Operand& tile, int /*priority*/) override {
    ranks_[to].load.received += tile.tile.bytes();
    borrow(to, tile.tile.bytes());
  }

  void begin_partial(int rank, const Operand& tile, int /*priority*/,
                     const Origin& /*origin*/) override {
    borrow(rank, tile.tile.bytes());
  }

  void receive_and_add(int to, int /*from*/, const Operand& tile, int /*priority*/,
                       const Origin& /*origin*/) override {
    ranks_[to].load.received += tile.tile.bytes();
    allocate(to, tile.tile.bytes());
    drop(to, tile.tile.bytes());
  }

  void discard(std::span<const int> ranks, TileRef tile) override {
    for (const int rank : ranks) drop(rank, tile.bytes());
  }

  void allocate(int rank, Index bytes) {
    Rank& holder = ranks_[rank];
    holder.bytes += bytes;
    holder.load.memory = std::max(holder.load.memory, holder.bytes);
  }

  void borrow(int rank, Index bytes) {
    allocate(rank, bytes);
    ranks_[rank].steps.back().borrowed += bytes;
  }

  void drop(int rank, Index bytes) { ranks_[rank].steps.back().dropped += bytes; }

  Topology topology_;
  Coherence coherence_{*this, Coherence::every_rank};
  std::vector<Rank> ranks_;
  std::unordered_map<const Array*, std::vector<int>> owners_;  // -1 until a tile takes memory
  bool paused_ = false;
  bool busy_ = false;  // tasks have been submitted since the last wait
};

}  // namespace anole::runtime
