// The life of the drop-in libraries' context.
#pragma once

#include "api/dropin/problem.hpp"
#include "control/dropin_context.hpp"

namespace anole::dropin {

/// One call's use of the context. Those of other threads wait for it.
class ServedCall {
 public:
  ServedCall();
  ~ServedCall();
  ServedCall(const ServedCall&) = delete;
  ServedCall& operator=(const ServedCall&) = delete;

  /// False if we cannot run here: the program uses Anole or StarPU itself, a start has failed, or
  /// the process is ending or was forked.
  [[nodiscard]] bool allowed() const;
  /// Whether there is a context, and it is this process's alone.
  [[nodiscard]] bool runs_alone() const;
  /// Replaces the context, but seldom its workers. `comm` is as for runtime::Communicator. Warns if
  /// that fails.
  bool start(const void* comm);

  detail::DropInContext& shared = detail::DropInContext::get();

 private:
  std::unique_lock<std::mutex> lock_;
};

/// Runs `compute`, which returns `info`, and clears `intact` before it writes to the program's
/// arrays. After a failure, it gives false if the call can still be forwarded. Otherwise `spoil`
/// must fill an output with NaN, and `info` gets the code. The BLAS have no `info`, so they end the
/// program.
bool conclude(const Problem& problem, const std::function<Index(bool& intact)>& compute,
              const std::function<void(const Operand&)>& spoil);

/// All ones are NaN in every precision.
inline constexpr int nan_byte = 0xff;

/// Serves a call whose matrices are all in this process.
bool serve_arrays(ServedCall& served, Problem& problem);

bool serve_lapack(const Call& call);
bool serve_scalapack(const Call& call, const ProcessGrid& grid);

}  // namespace anole::dropin
