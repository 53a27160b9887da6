// The state behind a Context: ranks, back end and settings.
#pragma once

#include <functional>
#include <optional>

#include "control/aliases.hpp"
#include "control/budget.hpp"
#include "control/process.hpp"
#include "control/product_counts.hpp"
#include "control/settings.hpp"
#include "control/signature.hpp"
#include "control/tuning.hpp"
#include "control/turns.hpp"
#include "runtime/backend.hpp"

namespace anole::detail {

class HostBlock;
class Observer;

/// Matrices and sequences keep it alive, but it stops working when its Context ends.
class Engine {
 public:
  /// `comm` is as for runtime::Communicator.
  Engine(const void* comm, Options options);
  /// One process that stands for all ranks of `machine`, over a back end that runs no task.
  Engine(std::unique_ptr<runtime::Backend> backend, const Machine& machine);
  /// One rank over a serial back end, with default settings. It touches nothing that the process
  /// shares, such as MPI, so any number can work at once.
  Engine(const Machine& machine, std::unique_ptr<runtime::Backend> serial);
  ~Engine();
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  /// Throws in a callback, and in a child that was forked while a context ran.
  static void require_outside_calls();

  /// Waits for all ranks' tasks, and stops the runtime. If an exception is on its way out, it
  /// leaves the other ranks instead.
  void close();

  /// These three throw once the engine is closed. The first also where no routine may be called,
  /// and it waits for this thread's turn.
  [[nodiscard]] runtime::Backend& backend() const;
  [[nodiscard]] const runtime::Communicator& communicator() const;
  [[nodiscard]] const runtime::Topology& topology() const;

  [[nodiscard]] const Machine& machine() const { return machine_; }
  [[nodiscard]] const runtime::RankResources& share() const { return share_; }
  [[nodiscard]] const std::string& description() const { return description_; }
  [[nodiscard]] Index tile_size(Index order) const;

  /// Bracket the submission of a routine's tasks. The first returns the call's number.
  Index begin_call();
  void end_call();
  [[nodiscard]] Index next_call() const;
  /// Whether a call has begun since the last wait.
  [[nodiscard]] bool busy() const { return callers_blas_threads_.has_value(); }
  /// Tells the progress bar the flops, on all ranks together, of the tasks that are about to be
  /// submitted. Submission may pause for most of a long call, so counting them would come too late.
  void expect(double flops);
  /// Waits for this rank's tasks. Every rank must call it.
  void wait();
  void barrier();

  /// Comes before a step that all ranks must take, which `describe()` puts in words, such as
  /// "waits". If the ranks' steps differ, the next wait throws on all, and so does every step after
  /// it. Under ANOLE_CHECK, this one does.
  void check_collective(auto describe) {
    enter();
    if (compares_steps_) announce(describe());
  }

  /// Comes before a task. Waits for earlier ones that use its memory through another matrix.
  void order_aliases(std::span<const runtime::Operand> operands);
  /// Keeps an object of the program's, so that no worker is the one to destroy it.
  void keep_until_wait(std::shared_ptr<const void> object) { kept_.push_back(std::move(object)); }

  /// The first of all ranks' failures.
  std::optional<Failure> agree(const std::optional<Failure>& mine);
  /// Runs something that may fail on some ranks only, and throws the same Error on all if it does.
  void on_all_ranks(const std::function<void()>& action);

  /// Numbers the tiles of a new array, and forgets them.
  void enrol(runtime::Array& array);
  void release(const runtime::Array& array, ClaimedTiles& claimed);

  /// Null if no task runs, or after `end_observing`.
  [[nodiscard]] Observer* observer() const { return observer_.get(); }
  /// Waits for all ranks' tasks, prints the statistics and writes the trace. `close` does so too,
  /// but can only warn of a failure.
  void end_observing();

  /// Pinned memory that is kept from call to call, for one user at a time.
  char* pinned(std::size_t bytes);

  /// While it lives, tasks run at once on the calling thread, with the BLAS's own threads. They
  /// may use only matrices that begin and end within its life. For one rank.
  class Inline {
   public:
    explicit Inline(Engine& engine);
    ~Inline();
    Inline(const Inline&) = delete;
    Inline& operator=(const Inline&) = delete;

   private:
    Engine& engine_;
    std::unique_ptr<runtime::Backend> usual_;
    int callers_threads_;
  };
  /// The threads that such tasks would have; 0 if they must go through the runtime.
  [[nodiscard]] int inline_threads() const;

  Settings settings;
  /// Submits what a call has held back. It runs once, when another call begins, or at a wait.
  std::function<void()> backlog;
  ProductCounts products;
  Budget budget;
  Aliases aliases;
  /// Lets each rank close between calls without the others, at the cost of trace and statistics.
  bool closes_alone = false;

 private:
  void start_backend(Options options, const runtime::Grouping& grouping);
  void enter() const;
  void announce(const std::string& step);
  void leave(const char* how) const;
  [[nodiscard]] runtime::Channel& channel() const { return communicator_->channel(); }
  [[nodiscard]] bool out_of_reach() const { return halted_ || process_.forked(); }
  void stop_at_exit();
  void drain();
  void submit_backlog();
  void stop_backend();
  void restore_blas_threads();

  ProcessId process_;
  std::shared_ptr<Turns> turns_ = std::make_shared<Turns>();
  std::unique_ptr<runtime::Communicator> communicator_;
  std::unique_ptr<runtime::Backend> backend_;
  std::unique_ptr<Observer> observer_;
  std::unique_ptr<HostBlock> pinned_;
  std::unique_ptr<ExitHook> exit_hook_;
  std::vector<std::shared_ptr<const void>> kept_;
  std::optional<runtime::Topology> topology_;
  runtime::RankResources share_;
  Machine machine_;
  std::string description_;
  runtime::Communicator::Threads threads_ = runtime::Communicator::Threads::Concurrent;
  std::optional<int> callers_blas_threads_;  // while tasks may be running
  bool inline_ = false;
  bool shares_process_ = true;  // with StarPU's workers, and the program's callbacks on them
  bool compares_steps_ = false;
  std::atomic<bool> closed_ = false, halted_ = false;
  int exceptions_ = std::uncaught_exceptions();
  Index calls_ = 0;
  Index tiles_ = 0;
};

/// Throws an error; returns a numerical failure's info, or 0.
Index outcome(const std::optional<Failure>& failure);

}  // namespace anole::detail
