// A back end that runs no task, and stands for all ranks at once.
#pragma once

#include <algorithm>
#include <anole/plan.hpp>

#include "runtime/backend.hpp"
#include "runtime/coherence.hpp"
#include "runtime/replay.hpp"

namespace anole::runtime {

/// Counts the tasks, the messages and the memory of a real run, and replays it for its time.
class Counter final : public Backend, private Executor {
 public:
  /// No figure of `workers` or `cluster` is left to a default.
  Counter(const std::vector<int>& hosts, Options workers, const Cluster& cluster)
      : topology_{.runtime = "plan", .cpus = workers.cpus},
        gpus_(workers.gpus),
        cluster_(cluster),
        coherence_(*this, cluster.only_rank.value_or(Coherence::every_rank), hosts),
        ranks_(hosts.size()) {
    restart();
  }

  [[nodiscard]] const Topology& topology() const override { return topology_; }
  void submit(const Task& task) override { coherence_.submit(task); }
  void broadcast(const Operand& tile, std::span<const int> ranks, int priority,
                 const Origin& origin) override {
    coherence_.broadcast(tile, ranks, priority, origin);
  }
  std::optional<int> isolate(const Array& array) override {
    coherence_.flush(array);
    return cluster_.only_rank;
  }
  void flush(TileRef tile) override { coherence_.flush(tile); }
  // The worst case for memory: a step's tasks end only when submission waits for them.
  void limit_lookahead(int steps) override {
    if (paused_) return;
    for (Rank& rank : ranks_) {
      int retired = 0;
      if (rank.steps.back().borrowed < notable_bytes / 64) continue;
      Index borrowed = 0;
      for (const Step& step : rank.steps) borrowed += step.borrowed;
      while (std::ssize(rank.steps) > steps && borrowed > notable_bytes) {
        borrowed -= rank.steps.front().borrowed;
        rank.bytes -= rank.steps.front().dropped;
        rank.steps.erase(rank.steps.begin());
        ++retired;
      }
      rank.steps.emplace_back();
      if (replay_) replay_->end_step(static_cast<int>(&rank - ranks_.data()), retired);
    }
  }

  void release(const Array& array) override {
    coherence_.flush(array);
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
    if (replay_) replay_->wait();
    for (Rank& rank : ranks_) {
      for (const Step& step : rank.steps) rank.bytes -= step.dropped;
      rank.steps.assign(1, {});
    }
  }

  void pause(bool paused) override { paused_ = paused; }

  void restart() {
    wait();
    for (Rank& rank : ranks_) rank.load = {.memory = rank.bytes};
    if (cluster_.only_rank) return;
    replay_.emplace(static_cast<int>(ranks_.size()), gpus_ > 0 ? gpus_ : topology_.cpus, gpus_ > 0,
                    cluster_);
  }

  [[nodiscard]] Prediction prediction() const {
    return replay_ ? replay_->prediction() : Prediction{};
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
    if (replay_) replay_->run(task);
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

  void send(int from, int to, const Operand& tile, int /*priority*/) override {
    Load& load = ranks_[from].load;
    load.sent += tile.tile.bytes();
    std::vector<int>& senders = senders_[tile.tile.id()];
    senders.push_back(from);
    load.fanout = std::max<Index>(load.fanout, std::ranges::count(senders, from));
    if (replay_) replay_->send(from, to, tile.tile);
  }

  void receive(int to, int from, const Operand& tile, int /*priority*/) override {
    count_received(to, from, tile.tile.bytes());
    borrow(to, tile.tile.bytes());
    if (replay_) replay_->receive(to, tile.tile);
  }

  void begin_partial(int rank, const Operand& tile, int /*priority*/,
                     const Origin& /*origin*/) override {
    borrow(rank, tile.tile.bytes());
  }

  void receive_and_add(int to, int from, const Operand& tile, int priority,
                       const Origin& /*origin*/) override {
    if (replay_) replay_->receive_and_add(to, tile, priority);
    count_received(to, from, tile.tile.bytes());
    allocate(to, tile.tile.bytes());
    drop(to, tile.tile.bytes());
  }

  void discard(std::span<const int> ranks, TileRef tile) override {
    if (!ranks.empty()) senders_.erase(tile.id());
    for (const int rank : ranks) {
      if (rank == cluster_.only_rank.value_or(rank)) drop(rank, tile.bytes());
      if (replay_) replay_->discard(rank, tile);
    }
  }

  void count_received(int to, int from, Index bytes) {
    ranks_[to].load.received += bytes;
    if (to / cluster_.ranks_per_host == from / cluster_.ranks_per_host) return;
    ranks_[to].load.from_other_hosts += bytes;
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
  int gpus_;  // of each rank
  Cluster cluster_;
  Coherence coherence_;
  std::vector<Rank> ranks_;
  std::optional<Replay> replay_;
  std::unordered_map<Index, std::vector<int>> senders_;        // of each tile that has copies
  std::unordered_map<const Array*, std::vector<int>> owners_;  // -1 until a tile takes memory
  bool paused_ = false;
  bool busy_ = false;  // tasks have been submitted since the last wait
};

}  // namespace anole::runtime
