#include "control/trace.hpp"

#include <cerrno>
#include <cmath>
#include <cstring>
#include <nlohmann/json.hpp>
#include <numeric>
#include <utility>

#include "control/records.hpp"
#include "runtime/report.hpp"

namespace anole::detail {
namespace {

using nlohmann::json;
using runtime::Recorder;

std::string text(const json& value) {
  return value.dump(-1, ' ', false, json::error_handler_t::replace);
}

// In whole eighths, which add up exactly: a viewer nests or drops tasks that overlap by a hair.
double microseconds(double seconds) { return std::round(seconds * 8e6) / 8; }

json label(const char* kind, int rank, int worker, json arguments) {
  return {
      {"ph", "M"}, {"name", kind}, {"pid", rank}, {"tid", worker}, {"args", std::move(arguments)}};
}

}  // namespace

Trace::Trace(const runtime::Communicator& communicator, std::string path)
    : communicator_(communicator), path_(std::move(path)) {
  // Hosts are aligned by the end of a barrier. The ranks of a host read the same clock.
  static_cast<void>(communicator.any(false));
  zero_ = runtime::now();
  for (const auto& theirs :
       gather_lists(communicator, std::vector{zero_}, runtime::Communicator::Among::Host)) {
    zero_ = std::min(zero_, theirs[0]);
  }
}

void Trace::check() const {
  if (file_) return;
  fail(Code::Filesystem, "cannot write the trace to {}: {}; name another file in ANOLE_TRACE",
       path_, std::strerror(errno));
}

void Trace::open() {
  if (communicator_.rank() != 0) return;
  file_.open(path_);
  check();
}

void Trace::write(const Recorder& recorder) {
  std::vector<std::string> my_workers;
  std::vector<Recorder::Event> my_events;
  for (const Recorder::Lane& lane : recorder.lanes()) {
    my_workers.push_back(lane.name);
    for (const auto& [start, end, flops, kernel, worker] : lane.events) {
      my_events.push_back(
          {microseconds(start - zero_), microseconds(end - zero_), flops, kernel, worker});
    }
  }
  const auto workers = gather_names(communicator_, my_workers);
  const auto kernels = gather_names(communicator_, recorder.kernels());
  const auto events = gather_lists(communicator_, my_events);
  const auto missing = communicator_.gather(recorder.left_out());
  if (communicator_.rank() != 0) return;

  // An event at a time: a million of them would take a gigabyte as one value.
  const Index left_out = std::reduce(missing.begin(), missing.end());
  file_ << R"({"otherData":)" << text({{"tasks_left_out", left_out}}) << R"(,"traceEvents":[)";
  const char* separator = "\n";
  const auto add = [&](const json& event) {
    file_ << std::exchange(separator, ",\n") << text(event);
    check();
  };
  for (int rank = 0; rank < communicator_.size(); ++rank) {
    // Viewers take process and thread 0 for the kernel's, and a thread's number for unique.
    const int process = rank + 1;
    const int first_thread = 1000 * process;
    add(label("process_name", process, first_thread, {{"name", fmt::format("rank {}", rank)}}));
    for (int worker = 0; worker < std::ssize(workers[rank]); ++worker) {
      add(label("thread_name", process, first_thread + worker, {{"name", workers[rank][worker]}}));
    }
    json task{{"ph", "X"}, {"pid", process}};
    for (const auto& [start, end, flops, kernel, worker] : events[rank]) {
      task["name"] = kernels[rank][kernel];
      task["tid"] = first_thread + worker;
      task["ts"] = start;
      task["dur"] = end - start;
      task["args"]["flops"] = flops;
      add(task);
    }
  }
  file_ << "\n]}\n";
  file_.close();
  check();
  if (left_out > 0) {
    warn("the trace in {} leaves out the last {} tasks; raise ANOLE_TRACE_LIMIT to keep them",
         path_, left_out);
  }
}

std::string printable(const std::string& name) {
  const std::string quoted = text(name);
  return !name.empty() && quoted == '"' + name + '"' ? name : quoted;
}

}  // namespace anole::detail
