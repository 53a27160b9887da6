// A back end that runs no task, and stands for all ranks at once.
#pragma once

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
  void limit_lookahead(int steps) override;
  void release(const Array& array) override;
  void wait() override;
  void pause(bool paused) override { paused_ = paused; }

  void restart();
  [[nodiscard]] std::vector<Load> loads() const;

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

  void run(const Task& task) override;
  void define(const Operand& tile, int priority, const Origin& origin) override;
  void send(int from, int to, const Operand& tile, int priority) override;
  void receive(int to, int from, const Operand& tile, int priority) override;
  void begin_partial(int rank, const Operand& tile, int priority, const Origin& origin) override;
  void receive_and_add(int to, int from, const Operand& tile, int priority,
                       const Origin& origin) override;
  void discard(std::span<const int> ranks, TileRef tile) override;

  void allocate(int rank, Index bytes);
  void borrow(int rank, Index bytes);
  void drop(int rank, Index bytes) { ranks_[rank].steps.back().dropped += bytes; }

  Topology topology_;
  Coherence coherence_{*this, Coherence::every_rank};
  std::vector<Rank> ranks_;
  std::unordered_map<const Array*, std::vector<int>> owners_;  // -1 until a tile takes memory
  bool paused_ = false;
  bool busy_ = false;  // tasks have been submitted since the last wait
};

}  // namespace anole::runtime
