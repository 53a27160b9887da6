// The life of a context: its calls, its waits and its end.
#pragma once

#include "control/aliases.hpp"
#include "control/budget.hpp"
#include "control/collectives.hpp"
#include "control/host_block.hpp"
#include "control/platform.hpp"
#include "control/process.hpp"
#include "control/product_counts.hpp"
#include "control/signature.hpp"
#include "control/turns.hpp"
#include "coreblas/blas.hpp"

namespace anole::detail {

class Observer;

/// Matrices and sequences keep it alive, but it stops working when its Context ends.
class Engine {
 public:
  explicit Engine(Platform platform);
  ~Engine();
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  /// Waits for all ranks' tasks, and stops the runtime. If an exception is on its way out, it
  /// leaves the other ranks instead.
  void close();

  /// These three throw once the engine is closed. The first also where no routine may be called,
  /// and it waits for this thread's turn.
  [[nodiscard]] runtime::Backend& backend() const;
  [[nodiscard]] const runtime::Communicator& communicator() const;
  [[nodiscard]] const runtime::Topology& topology() const;

  [[nodiscard]] bool is_plan() const { return platform_.kind == Platform::Kind::Plan; }
  [[nodiscard]] bool on_calling_thread() const {
    return platform_.kind == Platform::Kind::CallingThread;
  }
  [[nodiscard]] const Machine& machine() const { return platform_.machine; }
  [[nodiscard]] const runtime::RankResources& share() const { return platform_.share; }
  [[nodiscard]] const std::string& description() const { return platform_.description; }
  [[nodiscard]] Index tile_size(Index order) const;
  /// Null without workers, or after `end_observing`.
  [[nodiscard]] Observer* observer() const { return observer_.get(); }

  /// Bracket the submission of a routine's tasks. The first returns the call's number.
  Index begin_call();
  void end_call();
  [[nodiscard]] Index next_call() const;
  /// Whether a call has begun since the last wait.
  [[nodiscard]] bool busy() const { return one_blas_thread_.has_value(); }
  /// The threads that the BLAS may use in a call on the calling thread.
  [[nodiscard]] int blas_threads() const;
  /// Comes before a task. Waits for earlier ones that use its memory through another matrix.
  void order_aliases(std::span<const runtime::Operand> operands);
  /// Keeps an object of the program's, so that no worker is the one to destroy it.
  void keep_until_wait(std::shared_ptr<const void> object) { kept_.push_back(std::move(object)); }

  /// Waits for this rank's tasks. Every rank must call it.
  void wait();
  /// Waits for one sequence's tasks, on all ranks, and returns the first of their failures.
  std::optional<Failure> wait_for(const Status& sequence);
  void barrier();
  /// Waits for all ranks' tasks, prints the statistics and writes the trace. `close` does so too,
  /// but can only warn of a failure.
  void end_observing();

  /// Comes before a step that all ranks must take, which `describe()` puts in words, such as
  /// "waits". If the ranks' steps differ, the next wait throws on all, and so does every step after
  /// it. Under ANOLE_CHECK, this one does.
  void check_collective(auto describe) {
    enter();
    if (has_peers()) announce(describe());
  }
  /// As in Collectives, in this thread's turn.
  std::optional<Failure> agree(const std::optional<Failure>& mine);
  void on_all_ranks(const std::function<void()>& action);

  /// Numbers the tiles of a new array, and forgets them.
  void enrol(runtime::Array& array);
  void release(const runtime::Array& array, ClaimedTiles& claimed);

  Settings settings;  ///< The defaults of later calls.
  ProductCounts products;
  Budget budget;
  Aliases aliases;
  /// Kept from call to call, for one user at a time.
  std::unique_ptr<HostBlock> staging_memory;
  std::weak_ptr<void> staged_wraps;  ///< Its user until the next wait, if those are wrapped arrays.

 private:
  [[nodiscard]] bool has_peers() const { return !is_plan() && machine().ranks > 1; }
  [[nodiscard]] bool out_of_reach() const { return halted_ || process_.forked(); }
  [[nodiscard]] runtime::Channel& channel() const { return platform_.communicator->channel(); }
  void enter() const;
  void announce(const std::string& step);
  void drain();
  void leave(const char* how) const;
  void stop_at_exit();
  void stop_backend();

  ProcessId process_;
  std::shared_ptr<Turns> turns_ = std::make_shared<Turns>();
  Platform platform_;
  Collectives collectives_;
  runtime::Topology topology_;
  std::unique_ptr<Observer> observer_;
  std::unique_ptr<ExitHook> exit_hook_;
  std::vector<std::shared_ptr<const void>> kept_;
  // While tasks may run. Each has its own cores, so the BLAS must not start threads of its own.
  std::optional<coreblas::ThreadCount> one_blas_thread_;
  std::atomic<bool> closed_ = false, halted_ = false;
  int exceptions_ = std::uncaught_exceptions();
  Index calls_ = 0;
};

}  // namespace anole::detail
