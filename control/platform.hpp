// What a context runs on: its ranks and its back end, once they have started.
#pragma once

#include "control/settings.hpp"
#include "control/tuning_file.hpp"
#include "runtime/backend.hpp"

namespace anole::detail {

/// Workers that serve one context after another, each with its own ranks.
struct LastingWorkers {
  std::shared_ptr<void> workers{};  ///< As in runtime::Request.
  int ranks = 0;                    ///< Among which the hosts were shared out.
  runtime::RankResources share{};
  Tuning tuning{};
};

struct Platform {
  enum class Kind {
    Workers,  ///< The process's runtime, which the program's callbacks run on too.
    Plan,     ///< One process stands for all ranks, and no task runs.
    /// One rank, whose tasks run as they are submitted. It touches nothing that the process shares,
    /// such as MPI, so any number can work at once.
    CallingThread,
  };

  /// Collective. `comm` is as for runtime::Communicator. A failure is thrown on all ranks.
  /// `lasting` workers start anew only if those of some rank were started for fewer ranks.
  static Platform start(const void* comm, Options options, LastingWorkers* lasting = nullptr);
  static Platform calling_thread(std::unique_ptr<runtime::Backend> serial, const Machine& machine,
                                 const Settings& settings = {},
                                 const runtime::RankResources& share = {});

  Kind kind;
  std::unique_ptr<runtime::Communicator> communicator;
  std::unique_ptr<runtime::Backend> backend{};
  Machine machine{};
  Settings settings{};  ///< At the start.
  runtime::RankResources share{};
  std::string description{};
  runtime::Communicator::Threads threads = runtime::Communicator::Threads::Concurrent;
  /// Lets each rank close between calls without the others, at the cost of trace and statistics.
  bool closes_alone = false;
};

}  // namespace anole::detail
