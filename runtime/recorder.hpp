// What the workers of this rank ran, and when.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <deque>
#include <map>
#include <string_view>

#include "runtime/costs.hpp"

namespace anole::runtime {

/// Seconds, on a clock that the ranks of a host share.
inline double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// A task is recorded for the purposes that were switched on when it was submitted. Each worker
/// writes to a lane of its own, so the lanes may be read only while no task is in flight.
class Recorder {
 public:
  enum Purpose : unsigned { Trace = 1, Statistics = 2, Progress = 4 };

  struct Ticket {
    unsigned purposes = 0;
    int kernel = 0;  ///< Its position in `kernels()`.
  };
  struct Event {
    double start, end, flops;
    int kernel, worker;
  };
  struct Total {
    double tasks = 0, seconds = 0, flops = 0;
  };
  struct alignas(64) Lane {
    Unit unit;
    std::string name;
    std::deque<Event> events{};
    std::vector<Total> totals{};  ///< By kernel; may be shorter than `kernels()`.
  };
  struct Transfers {
    double to_gpus = 0, from_gpus = 0, between_gpus = 0;  ///< Bytes.
  };

  /// The workers are the streams of each GPU, the OpenCL devices, and the CPU workers.
  explicit Recorder(const Topology& topology);

  void set(Purpose purpose, bool on) { on ? purposes_ |= purpose : purposes_ &= ~purpose; }
  [[nodiscard]] unsigned purposes() const { return purposes_.load(std::memory_order_relaxed); }
  /// The trace leaves out the tasks that end after this many.
  void limit_trace(Index tasks) { limit_ = tasks; }

  /// These two are for the thread that submits. The name is copied.
  int kernel(std::string_view name);
  Ticket open(const char* name, double flops) {
    return purposes() == 0 ? Ticket{} : issue(name, flops);
  }
  /// On the worker's thread, when the task has ended.
  void close(Ticket ticket, int worker, double start, double end, double flops) {
    if (ticket.purposes != 0) record(ticket.purposes, {start, end, flops, ticket.kernel, worker});
  }

  [[nodiscard]] const std::vector<std::string>& kernels() const { return kernels_; }
  [[nodiscard]] const std::vector<Lane>& lanes() const { return lanes_; }
  [[nodiscard]] Index left_out() const { return std::max<Index>(traced_ - limit_, 0); }

  /// Flops, for any thread to read; a task without any counts as one. Only differences matter.
  [[nodiscard]] std::uint64_t submitted() const { return submitted_; }
  [[nodiscard]] std::uint64_t done() const { return done_; }

  /// Since it was last called.
  std::function<Transfers()> transfers = [] { return Transfers{}; };

 private:
  Ticket issue(const char* name, double flops);
  void record(unsigned purposes, const Event& event);

  std::atomic<unsigned> purposes_ = 0;
  std::vector<std::string> kernels_;
  std::map<std::string, int, std::less<>> positions_;
  std::vector<Lane> lanes_;
  Index limit_ = 0;
  std::atomic<Index> traced_ = 0;
  std::atomic<std::uint64_t> submitted_ = 0, done_ = 0;
};

}  // namespace anole::runtime
