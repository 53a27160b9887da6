#include "api/dropin/service.hpp"

#include <unistd.h>

#include "api/dropin/verbose.hpp"
#include "control/storage.hpp"
#include "coreblas/team.hpp"
#include "runtime/environment.hpp"
#include "runtime/report.hpp"

namespace anole::dropin {
namespace {

thread_local bool serving = false;
std::atomic<pid_t> starter = 0;  // a child of fork has none of its threads
bool refused = false;

bool forked() { return starter != 0 && starter != getpid(); }
bool in_kernel() { return serving || runtime::on_starpu_worker() || coreblas::Team::helping(); }

// Whether the next library can still compute the result, whatever we have written. A failed task
// may write its whole tile, so the other half of a triangular output counts too.
bool needs_no_former_output(const Problem& problem) {
  return std::ranges::none_of(problem.operands, [](const Operand& x) {
    return x.written && (x.read || x.uplo != Uplo::General);
  });
}

void leave_at_exit() {
  if (in_kernel() || forked()) return;
  const ServedCall served;
  refused = true;
  served.shared.leave();
}

}  // namespace

ServedCall::ServedCall() {
  if (!forked()) lock_ = std::unique_lock(shared.mutex);
  serving = true;
}

ServedCall::~ServedCall() { serving = false; }

bool ServedCall::allowed() const {
  return lock_.owns_lock() && !refused && (shared.context || !runtime::starpu_runs());
}

bool ServedCall::runs_alone() const {
  return shared.context && detail::Internals::engine(*shared.context)->machine().ranks == 1;
}

bool ServedCall::start(const void* comm) {
  shared.context.reset();
  const bool first = starter.exchange(getpid()) == 0;
  try {
    // A program of our own may widen Open MPI's default binding; a preloaded library keeps to it.
    environment::Overrides variables;
    variables.set("OMPI_MCA_orte_bound_at_launch", "");
    variables.set("ANOLE_VERBOSE", verbose() ? "1" : "0");
    detail::Platform platform = detail::Platform::start(comm, {}, &shared.workers);
    // The next call may be on a grid that leaves out some of these ranks.
    platform.closes_alone = platform.machine.ranks > 1;
    shared.context =
        detail::Internals::context(std::make_shared<detail::Engine>(std::move(platform)));
  } catch (...) {
    warn("all calls are forwarded: {}", detail::Failure::caught(0).cause);
    shared.leave();
    refused = true;
  }
  // Only now, so that it runs before the handlers of StarPU and CUDA.
  if (first) std::atexit(leave_at_exit);
  return !refused;
}

bool conclude(const Problem& problem, const std::function<Index(bool& intact)>& compute,
              const std::function<void(const Operand&)>& spoil) {
  const Call& call = problem.call;
  bool intact = true;
  Index info = 0;
  try {
    info = compute(intact);
  } catch (...) {
    const detail::Failure failure = detail::Failure::caught(0);
    // Routines refuse a bad value, such as NaN for the eigensolver, before they write anything.
    if (intact || needs_no_former_output(problem) ||
        failure.code == static_cast<Index>(Code::IllegalValue)) {
      warn("{} is forwarded: {}", call.name, failure.cause);
      return false;
    }
    if (call.info == nullptr) {
      std::fprintf(stderr, "anole: %s failed, and has lost its output's former values: %s\n",
                   call.name, failure.cause.c_str());
      std::fflush(nullptr);
      std::abort();
    }
    std::fprintf(stderr, "anole: %s failed, and its result is NaN: %s\n", call.name,
                 failure.cause.c_str());
    for (const Operand& operand : problem.operands) {
      if (operand.written) spoil(operand);
    }
    info = failure.code;
  }
  call.set_integer(call.info, info);
  return true;
}

}  // namespace anole::dropin

const anole::dropin::Service chameleon_drop_in_service{
    ANOLE_VERSION,
    anole::dropin::in_kernel,
    anole::dropin::serve_lapack,
#ifdef ANOLE_USE_MPI
    anole::dropin::serve_scalapack,
#else
    nullptr,
#endif
};
