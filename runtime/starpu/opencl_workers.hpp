// StarPU's OpenCL workers. In a build without OpenCL, there are none.
#pragma once

#include <functional>
#include <map>
#include <set>

#include "clblas/device_state.hpp"
#include "runtime/backend.hpp"

namespace anole::runtime::starpu {

/// The devices of the running StarPU's OpenCL workers, in their order.
std::vector<clblas::Device> running_opencl_devices();

class OpenclWorkers {
 public:
  /// Throws unless StarPU runs on these very devices. One object exists at a time.
  OpenclWorkers(const std::vector<clblas::Device>& devices, const Measured& measured);
  ~OpenclWorkers();
  OpenclWorkers(const OpenclWorkers&) = delete;
  OpenclWorkers& operator=(const OpenclWorkers&) = delete;

  /// The workers that can run tasks of a precision. The first call for each compiles and tests its
  /// kernels, so that no task waits for the compiler, or meets a device on which they fail.
  const std::vector<int>& able(char precision);

  /// The most bytes that a task's tiles may have.
  [[nodiscard]] double task_limit() const { return task_limit_; }

  /// Enqueues a kernel for the calling worker. Each buffer has a window.
  static clblas::DeviceState::Receipt run(const Kernel& kernel, const void* arguments,
                                          std::span<void* const> buffers, const Window* windows);

 private:
  struct Worker {
    int worker;
    clblas::Device device;
    std::shared_ptr<clblas::DeviceState> state;
  };
  struct Copies;
  static clblas::DeviceState& on(unsigned node);

  static inline OpenclWorkers* current_ = nullptr;
  std::map<unsigned, Worker> by_node_;  // by memory node
  std::map<char, std::vector<int>> able_;
  std::set<std::string> complaints_;
  double task_limit_ = std::numeric_limits<double>::infinity();
  std::shared_ptr<Copies> copies_;
};

}  // namespace anole::runtime::starpu
