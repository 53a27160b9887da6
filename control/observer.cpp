#include "control/observer.hpp"

#include <utility>

namespace anole::detail {

using runtime::Recorder;

Observer::Observer(Engine& engine, std::shared_ptr<Recorder> recorder)
    : engine_(engine),
      recorder_(std::move(recorder)),
      trace_file_(engine.settings.trace_file),
      statistics_(engine.communicator(), *recorder_, engine.products) {
  const runtime::Communicator& communicator = engine.communicator();
  const Settings& settings = engine.settings;
  struct Wishes {
    int limit;
    bool trace, statistics;
  };
  const Wishes first = communicator.gather(
      Wishes{settings.trace_limit, !trace_file_.empty(), settings.statistics})[0];
  // The shares add up to the limit.
  recorder_->limit_trace((first.limit + communicator.rank()) / communicator.size());
  set(Recorder::Trace, first.trace);
  set(Recorder::Statistics, first.statistics);
  set(Recorder::Progress, settings.progress);
}

void Observer::set(Recorder::Purpose purpose, bool on) {
  if (on && purpose == Recorder::Trace && !trace_) open_trace();
  if (purpose == Recorder::Progress) {
    if (engine_.communicator().rank() != 0 || on == progress_.has_value()) return;
    progress_.reset();
    if (on) progress_.emplace(*recorder_);
  }
  recorder_->set(purpose, on);
}

void Observer::open_trace() {
  engine_.wait();
  Trace trace(engine_.communicator(), trace_file_.empty() ? "anole-trace.json" : trace_file_);
  engine_.on_all_ranks([&] { trace.open(); });
  trace_.emplace(std::move(trace));
}

void Observer::expect(double flops) {
  if (progress_) progress_->expect(flops / engine_.machine().ranks);
}

void Observer::begin_call() {
  if (is_on(Recorder::Statistics)) statistics_.begin_period();
  if (progress_) progress_->begin_call();
}

void Observer::end_call() {
  if (progress_) progress_->end_call();
}

void Observer::begin_wait() {
  if (progress_) progress_->begin_wait();
}

void Observer::end_wait() {
  statistics_.end_period();
  if (progress_) progress_->end_wait();
}

void Observer::waited_for_ranks(double seconds) {
  if (is_on(Recorder::Statistics) && !statistics_.empty()) statistics_.add_delay(seconds);
}

void Observer::print_statistics() {
  engine_.wait();
  statistics_.print();
}

void Observer::finish() {
  if (engine_.communicator().any(!statistics_.empty())) statistics_.print();
  if (trace_) engine_.on_all_ranks([this] { trace_->write(*recorder_); });
}

}  // namespace anole::detail
