// The state behind a Context: ranks, back end and settings.
#pragma once

#include <functional>
#include <optional>

#include "control/budget.hpp"
#include "control/lockstep.hpp"
#include "control/product_counts.hpp"
#include "control/settings.hpp"
#include "control/tuning.hpp"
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

  /// Waits for all ranks' tasks, and stops the runtime.
  void close();

  /// These two throw once the engine is closed.
  [[nodiscard]] runtime::Backend& backend() const;
  [[nodiscard]] const runtime::Communicator& communicator() const;

  [[nodiscard]] const Machine& machine() const { return machine_; }
  [[nodiscard]] const runtime::Share& share() const { return share_; }
  [[nodiscard]] const std::string& description() const { return description_; }
  [[nodiscard]] Index tile_size(Index order) const;

  /// Bracket the submission of a routine's tasks. The first returns the call's number.
  Index begin_call();
  void end_call();
  [[nodiscard]] Index next_call() const { return calls_; }
  /// Whether a call has begun since the last wait.
  [[nodiscard]] bool busy() const { return callers_blas_threads_.has_value(); }
  /// Tells the progress bar the flops, on all ranks together, of the tasks that are about to be
  /// submitted. Submission may pause for most of a long call, so counting them would come too late.
  void expect(double flops);
  /// Waits for this rank's tasks. Every rank must call it.
  void wait();
  void barrier();

  /// Comes before a step that all ranks must take, which `describe()` puts in words, such as
  /// "waits". Under ANOLE_CHECK, it throws on all ranks if their steps differ, and ever after.
  void meet(auto describe) {
    if (checks_) meet_at(describe());
  }

  /// The first of all ranks' failures.
  std::optional<Failure> agree(const std::optional<Failure>& mine);
  /// Runs something that may fail on some ranks only, and throws the same Error on all if it does.
  void on_all_ranks(const std::function<void()>& action);

  /// Numbers the tiles of a new array, and forgets them.
  void enrol(runtime::Array& array);
  void release(const runtime::Array& array);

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
  /// Lets each rank close between calls without the others, at the cost of trace and statistics.
  bool closes_alone = false;

 private:
  void start_backend(Options options, const runtime::Grouping& grouping);
  void meet_at(const std::string& step);
  void drain();
  void submit_backlog();
  void stop_backend();
  void restore_blas_threads();

  std::optional<runtime::Communicator> communicator_;
  std::unique_ptr<runtime::Backend> backend_;
  std::unique_ptr<Observer> observer_;
  std::unique_ptr<HostBlock> pinned_;
  runtime::Share share_;
  Machine machine_;
  std::string description_;
  runtime::Communicator::Threads threads_ = runtime::Communicator::Threads::Concurrent;
  std::optional<int> callers_blas_threads_;  // while tasks may be running
  bool inline_ = false, checks_ = false;
  std::optional<std::string> parting_;  // how the ranks got out of step
  Index calls_ = 0;
  Index tiles_ = 0;
};

/// Throws an error; returns a numerical failure's info, or 0.
Index outcome(const std::optional<Failure>& failure);

}  // namespace anole::detail
