// The trace, the statistics and the progress bar of one context.
#pragma once

#include <optional>

#include "control/engine.hpp"
#include "control/progress.hpp"
#include "control/statistics.hpp"
#include "control/trace.hpp"

namespace anole::detail {

class Observer {
 public:
  /// Collective. Switches on what rank 0's settings ask for.
  Observer(Engine& engine, std::shared_ptr<runtime::Recorder> recorder);

  /// Applies to the tasks that are submitted from now on. The first start of a trace is collective.
  void set(runtime::Recorder::Purpose purpose, bool on);

  /// Whether tasks go into a trace or into statistics.
  [[nodiscard]] bool records() const {
    return is_on(runtime::Recorder::Trace) || is_on(runtime::Recorder::Statistics);
  }

  /// The engine's events. `flops` is for all ranks together.
  void expect(double flops);
  void begin_call();
  void end_call();
  void begin_wait();
  void end_wait();
  void waited_for_ranks(double seconds);

  /// Collective; waits for all tasks.
  void print_statistics();
  /// Collective, after a wait. Prints the statistics and writes the trace, if there are any.
  void finish();

 private:
  void open_trace();
  [[nodiscard]] bool is_on(runtime::Recorder::Purpose purpose) const {
    return (recorder_->purposes() & purpose) != 0;
  }

  Engine& engine_;
  std::shared_ptr<runtime::Recorder> recorder_;
  std::string trace_file_;
  std::optional<Trace> trace_;
  Statistics statistics_;
  std::optional<Progress> progress_;  // on rank 0
};

}  // namespace anole::detail
