// StarPU itself: starting it, its threads, and stopping it.
#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <vector>

#include "coreblas/team.hpp"
#include "runtime/backend.hpp"
#include "runtime/callers_team.hpp"
#include "runtime/starpu/opencl_workers.hpp"

namespace anole::runtime::starpu {

class Workers {
 public:
  /// Adopts a StarPU that the program has started, and then leaves it running. Collective.
  Workers(const Communicator& communicator, const Request& request);
  ~Workers();
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;

  /// Lasting workers change their ranks, while they have no task.
  void join(const Communicator& communicator);
  void leave();

  [[nodiscard]] bool adopted() const { return adopted_; }
  /// Whether the scheduler may ask how long a task takes.
  [[nodiscard]] bool uses_costs() const { return uses_costs_; }
  /// The one for StarPU's messages.
  [[nodiscard]] const Communicator& communicator() const { return *communicator_; }
  [[nodiscard]] const Topology& topology() const { return topology_; }
  /// The queue of the CUDA worker that calls this.
  [[nodiscard]] Queue& queue() const;
  /// The other cores of the group whose worker calls this, or null.
  [[nodiscard]] coreblas::Team* team() const;
  [[nodiscard]] OpenclWorkers& opencl() const { return *opencl_; }
  /// As Backend::lead_cores. The workers are asleep.
  std::shared_ptr<void> lend_cores();

  /// Idle workers spin, so they sleep between calls.
  void set_awake(bool awake);
  [[nodiscard]] bool awake() const { return awake_; }
  /// The program may submit tasks between our calls, so from now on workers only nap then.
  void allow_user_tasks();
  /// While paused, they sleep in spite of that.
  void set_paused(bool paused);
  [[nodiscard]] bool paused() const { return paused_; }

  /// Unfinished tasks that a CPU worker may take. Without any, those workers nap.
  [[nodiscard]] std::atomic<int>& cpu_backlog() const { return cpu_backlog_; }

  /// Waits for all tasks and messages.
  void drain() const;

 private:
  void start(const Request& request);
  void start_messages();
  void prepare_threads(const Request& request);
  void measure_memory(const RankResources& share);
  void watch_idleness();
  void between_tasks() const;
  void pause_if_due();
  void stop();

  const Communicator* communicator_;
  std::atomic<Channel*> channel_;
  bool adopted_;
  bool has_messages_ = false, owns_messages_ = false;
  Topology topology_;
  std::vector<std::shared_ptr<Queue>> queues_;          // by worker
  std::vector<std::unique_ptr<coreblas::Team>> teams_;  // likewise
  std::optional<CallersTeam> callers_team_;
  std::unique_ptr<OpenclWorkers> opencl_;
  mutable std::atomic<int> cpu_backlog_ = 0;
  bool shares_cores_ = false, uses_costs_ = true;
  int idle_hook_ = -1;
  std::atomic<bool> awake_ = true;
  bool user_tasks_ = false, paused_ = false, asleep_ = false;
};

}  // namespace anole::runtime::starpu
