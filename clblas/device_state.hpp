// A device in service: its compiled kernels and its queues. This header needs no OpenCL.
#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <map>
#include <set>
#include <string_view>

#include "clblas/overrides.hpp"
#include "clblas/queue.hpp"

struct _cl_context;
struct _cl_event;

namespace anole::clblas {

class Program;

class DeviceState {
 public:
  /// Borrows `main`, on which the caller waits for its tasks, at most `depth` at a time.
  DeviceState(const Device& device, _cl_command_queue* main, int depth, const Tuning& tuning);
  ~DeviceState();
  DeviceState(const DeviceState&) = delete;
  DeviceState& operator=(const DeviceState&) = delete;

  /// Compiles all kernels of a precision, and tests them. Throws the compiler's message, or names
  /// the kernel that is wrong. Another thread may be running tasks of other precisions.
  void compile(char precision);

  struct Receipt {
    const Index* info;  ///< As from Queue::take_info.
    bool cold;          ///< Some drivers finish compiling a kernel when it first runs.
  };
  /// Runs a task's `body` on a queue of its own, so that the small kernels of one task overlap with
  /// the others. What is enqueued on `main` later waits for it.
  Receipt run(const std::function<void(Queue&)>& body);

  /// Starts to copy a tile to or from the device. The caller releases the event.
  _cl_event* upload(Tile<const char> from, Block<char> to);
  _cl_event* download(Block<const char> from, Tile<char> to);

  // For the kernels.
  [[nodiscard]] _cl_context* context() const { return context_; }
  [[nodiscard]] Owned<_cl_command_queue> new_queue() const;
  [[nodiscard]] const Program& program(char precision) const { return *programs_.at(precision); }
  /// Notes that this variant of a kernel is launched, if `queue` is that of the task at hand.
  void note_launch(const Queue& queue, char precision, std::string_view kernel, int variant = 0) {
    if (&queue == running_) cold_ |= met_.emplace(precision, kernel, variant).second;
  }

 private:
  _cl_command_queue* main_;
  _cl_context* context_;
  Device device_;
  Owned<_cl_command_queue> uploads_, downloads_;
  std::deque<Queue> queues_;
  std::size_t turn_ = 0;
  std::atomic<const Queue*> running_ = nullptr;
  std::map<char, std::unique_ptr<Program>> programs_;
  std::set<std::tuple<char, std::string_view, int>> met_;
  bool cold_ = false;
  Overrides overrides_;
};

}  // namespace anole::clblas
