// A back end that runs no task, and stands for all ranks at once.
#pragma once

#include <anole/plan.hpp>
#include <unordered_map>

#include "runtime/backend.hpp"

namespace anole::runtime {

/// Counts what the StarPU back end would do. It follows runtime/starpu/backend.cpp function by
/// function, so a change to what that one sends, keeps or waits for belongs here too.
class Counter final : public Backend {
 public:
  Counter(int ranks, int cpus);

  [[nodiscard]] const Topology& topology() const override { return topology_; }
  void submit(const Task& task) override;
  void flush(TileRef tile) override;
  void limit_lookahead(int steps) override;
  void release(const Array& array) override;
  void wait() override;
  void pause(bool paused) override { paused_ = paused; }

  void restart();
  [[nodiscard]] std::vector<Load> loads() const;

 private:
  struct Slot {
    std::vector<int> holders;  // in order: the other ranks that have a copy, or a partial tile
    int owner = -1;            // once it takes memory there
    bool partial = false;
  };
  struct Tiles {
    Index mt;
    std::vector<Slot> slots;
  };
  struct Step {
    Index borrowed = 0;
    Index dropped = 0;  // free once the step's tasks have ended
  };
  struct Rank {
    Load load;
    Index bytes = 0;
    std::vector<Step> steps{1};
  };

  Slot& slot_of(TileRef tile);
  void bring(const Operand& operand, Slot& slot, int rank);
  void contribute(const Operand& operand, Slot& slot, int rank);
  void finish_sum(TileRef tile, Slot& slot);
  bool borrow(TileRef tile, Slot& slot, int rank);
  void drop_copies(TileRef tile, Slot& slot);
  void send(int from, int to, Index bytes);
  void allocate(int rank, Index bytes);
  void drop(int rank, Index bytes);

  Topology topology_;
  std::vector<Rank> ranks_;
  std::unordered_map<const Array*, Tiles> arrays_;
  bool paused_ = false;
  bool busy_ = false;  // tasks have been submitted since the last wait
};

}  // namespace anole::runtime
