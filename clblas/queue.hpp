// Where OpenCL kernels run. This header needs no OpenCL.
#pragma once

#include <memory>
#include <utility>

#include "clblas/block.hpp"

struct _cl_command_queue;

namespace anole::clblas {

template <class Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;

class DeviceState;

/// A command queue, with scratch memory. One thread uses it at a time. Kernels only enqueue work
/// on it; none waits for the device.
class Queue {
 public:
  explicit Queue(DeviceState& state);
  ~Queue();
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;

  [[nodiscard]] _cl_command_queue* native() const { return queue_.get(); }
  [[nodiscard]] DeviceState& state() const { return state_; }

  /// Device memory for the work that is enqueued before the next request.
  _cl_mem* scratch(std::size_t bytes) { return at_least(scratch_, bytes); }
  /// The same, for operands of gemm, which leaves this alone.
  _cl_mem* staging(std::size_t bytes) { return at_least(staging_, bytes); }

  /// A cleared word on the device, for LAPACK's info; `publish_info` then sends it to the host.
  _cl_mem* fresh_info();
  void publish_info();
  /// Where it arrives once the work has run; null if none was published since the last call.
  const Index* take_info() { return std::exchange(published_, false) ? host_info_ : nullptr; }

 private:
  struct Buffer {
    Owned<_cl_mem> memory{nullptr, nullptr};
    std::size_t size = 0;
  };
  _cl_mem* at_least(Buffer& buffer, std::size_t bytes);

  DeviceState& state_;
  Owned<_cl_command_queue> queue_;
  Buffer scratch_, staging_, info_;
  Owned<_cl_mem> pinned_;  // a copy to other host memory would block the caller
  Index* host_info_;
  bool published_ = false;
};

}  // namespace anole::clblas
