// The tasks of this rank, as StarPU runs them.
#pragma once

#include <atomic>
#include <map>
#include <span>

#include "runtime/costs.hpp"
#include "runtime/recorder.hpp"
#include "runtime/starpu/api.hpp"
#include "runtime/starpu/workers.hpp"

namespace anole::runtime::starpu {

/// The workers that may take a task. This is settled at submission, by the codelet's `where`, so it
/// holds under every scheduler. With none, the CPU body runs on a thread that drives a device: that
/// is for a rank that has no CPU worker.
struct Place {
  bool cpu = false, cuda = false, opencl = false;

  auto operator<=>(const Place&) const = default;
};

/// The tasks that were submitted between two calls of Backend::limit_lookahead.
struct Step {
  std::atomic<int> unfinished = 0;
  Index borrowed_bytes = 0;
  Index dropped_before = 0;  ///< The registry's count of dropped bytes, when it began.

  void finish_one() {
    if (--unfinished == 0) unfinished.notify_all();
  }
};

/// Owns the codelets and their cost models, which StarPU uses until it has shut down.
class Jobs {
 public:
  Jobs();
  ~Jobs();
  Jobs(const Jobs&) = delete;
  Jobs& operator=(const Jobs&) = delete;

  /// Once the channel is broken, tasks end without running.
  void attach(const Workers& workers, const Request& request, const Channel& channel);

  [[nodiscard]] const std::shared_ptr<Recorder>& recorder() const { return recorder_; }

  /// Where a task may run. `on_host` says that all its operands are in host memory.
  [[nodiscard]] Place place(const Task& task, bool on_host) const;
  /// With a `worker`, the scheduler has no say.
  void submit(const Task& task, std::span<const starpu_data_handle_t> handles, Place where,
              std::optional<int> worker, const std::shared_ptr<Step>& step);

  /// Makes the next use of `later` wait for the tasks so far that write `earlier`.
  void order(starpu_data_handle_t earlier, starpu_data_handle_t later);

  /// As in Backend.
  [[nodiscard]] bool done(const detail::Status* sequence) const;
  void await(const detail::Status& sequence) const;

  /// Comes when no task is in flight.
  void free_spares();

  void use_groups(bool used) { with_teams_ = used; }

  /// As Backend::halt.
  void halt();

  /// Spans a task's body, so that `halt` waits for it. After a halt, it never starts.
  class Running {
   public:
    /// The worker is -1 for the calling thread.
    Running(Jobs& jobs, int worker);
    ~Running() { running_.store(false, std::memory_order_release); }
    Running(const Running&) = delete;
    Running& operator=(const Running&) = delete;

   private:
    std::atomic<bool>& running_;
  };

 private:
  struct Codelet;
  struct Job;
  struct alignas(64) Lane {
    std::atomic<bool> running = false;  // a body
    double last_end = 0;
  };

  [[nodiscard]] Place host() const { return {.cpu = workers_->topology().cpus > 0}; }
  /// Whether some OpenCL workers cannot run the kernel.
  [[nodiscard]] bool choosy(const Kernel& kernel) const;
  Codelet& codelet(const Kernel& kernel, Place place, std::size_t operands);
  Job& job_for(const Task& task, const Codelet& codelet, const std::shared_ptr<Step>& step);

  /// When a task that a worker took at `taken` and finished at `end` really started.
  double started(int worker, double taken, double end);

  const Workers* workers_ = nullptr;
  const Channel* channel_ = nullptr;
  std::shared_ptr<Recorder> recorder_;
  std::optional<Rates> rates_;
  std::map<const Kernel*, Corrections> corrections_;
  std::map<std::tuple<const Kernel*, Place, std::size_t>, std::unique_ptr<Codelet>> codelets_;
  std::vector<Lane> lanes_;  // of each worker, and then of the calling thread
  starpu_codelet ordering_{};
  std::atomic<bool> halted_ = false;
  bool with_teams_ = true, reproducible_ = false, equal_teams_ = true, uses_costs_ = true;
  // What changes with each task has cache lines of its own.
  alignas(64) std::vector<std::unique_ptr<Job>> jobs_;
  Job* spare_ = nullptr;                              // a list
  alignas(64) std::atomic<Job*> finished_ = nullptr;  // a list, to which the workers add
};

}  // namespace anole::runtime::starpu
