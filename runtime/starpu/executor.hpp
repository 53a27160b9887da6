// This rank's tasks and messages, as StarPU's tasks and acquisitions.
#pragma once

#include <deque>

#include "runtime/coherence.hpp"
#include "runtime/starpu/jobs.hpp"
#include "runtime/starpu/messages.hpp"
#include "runtime/starpu/registry.hpp"

namespace anole::runtime::starpu {

class RankExecutor final : public Executor {
 public:
  /// With a swap folder, sends count as borrowed: a tile that awaits its receiver cannot go to
  /// disk.
  RankExecutor(const Communicator& communicator, Jobs& jobs, Registry& registry, bool swaps);

  void run(const Task& task) override;
  void define(const Operand& tile, int priority, const Origin& origin) override;
  void send(int from, int to, const Operand& tile, int priority) override;
  void receive(int to, int from, const Operand& tile, int priority) override;
  void begin_partial(int rank, const Operand& tile, int priority, const Origin& origin) override;
  void receive_and_add(int to, int from, const Operand& tile, int priority,
                       const Origin& origin) override;
  void discard(std::span<const int> ranks, TileRef tile) override;

  /// The slot of a tile of this rank, which holds zeros if it was never written.
  Slot& defined(const Operand& tile, int priority, const Origin& origin);
  void begin_step();

  /// Those that may have unfinished tasks. New tasks and buffers belong to the last.
  std::deque<std::shared_ptr<Step>> steps;
  /// Why memory has run out since the last wait. This rank then runs no task, and only keeps up its
  /// end of the messages.
  std::optional<std::string> shortage;

 private:
  void start(const Task& task);
  void zero(const Operand& tile, int priority, const Origin& origin);

  int me_;
  bool alone_, swaps_;
  const Channel& channel_;
  Jobs& jobs_;
  Registry& registry_;
  Messages messages_;
  std::vector<Slot*> slots_;  // of the task at hand
  std::vector<starpu_data_handle_t> handles_;
};

}  // namespace anole::runtime::starpu
