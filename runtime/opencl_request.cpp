#include "runtime/opencl_request.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "cudablas/device.hpp"
#include "runtime/environment.hpp"
#include "runtime/report.hpp"

namespace anole::runtime {
namespace {

bool only_cpu_devices() { return environment::flag("STARPU_OPENCL_ONLY_ON_CPUS") == true; }
bool cpu_devices() {
  return environment::flag("STARPU_OPENCL_ON_CPUS") == true || only_cpu_devices();
}

// Asking OpenCL loads all its drivers, with their compilers, threads and signal handlers.
bool may_have_gpu() {
  std::error_code ignored;
  return std::ranges::any_of(std::array{"/dev/dri", "/dev/kfd", "/dev/dxg", "/dev/nvidiactl"},
                             [&](auto file) { return std::filesystem::exists(file, ignored); });
}

// Not every driver tells the bus, but NVIDIA's gives a card the name that CUDA does.
bool known_to_cuda(const clblas::Device& device) {
  return std::ranges::any_of(cudablas::devices(), [&](const cudablas::Device& gpu) {
    return device.bus.empty() ? gpu.name == device.name : gpu.bus == device.bus;
  });
}

}  // namespace

std::vector<clblas::Device> numbered_opencl_devices() {
  std::vector<clblas::Device> devices = clblas::devices();
  int count = 0;
  for (clblas::Device& device : devices) {
    if (device.cpu ? cpu_devices() : !only_cpu_devices()) device.index = count++;
  }
  return devices;
}

OpenclRequest::OpenclRequest(const Options& options) {
  require(options.opencl >= -1, "{} OpenCL devices were asked for; it must be -1 or more",
          options.opencl);
  const int count = environment::integer("STARPU_NOPENCL", -1).value_or(options.opencl);
  const int gpus = environment::integer("STARPU_NCUDA", -1).value_or(options.gpus);
  const std::vector<int> named = environment::integers("STARPU_WORKERS_OPENCLID");
  const bool asked = count > 0 || !named.empty();
  if (count == 0 || !(asked || (gpus != 0 && (cpu_devices() || may_have_gpu())))) return;
  with_cuda_ = gpus != 0 && !cudablas::devices().empty();
  if (with_cuda_ && !asked) return;

  least_ = count > 0 ? count : asked ? 1 : 0;
  most_ = count > 0 ? count : asked || gpus < 0 ? std::numeric_limits<int>::max() : gpus;
  present_ = numbered_opencl_devices();
  for (const clblas::Device& device : present_) {
    // A GPU inside the processor is seldom faster than the cores beside it.
    const bool suits = named.empty() ? asked || device.own_memory || device.cpu
                                     : std::ranges::count(named, device.index) != 0;
    if (device.index >= 0 && suits && !(with_cuda_ && known_to_cuda(device))) {
      candidates_.push_back(device);
    }
  }
  for (const int number : named) {
    if (std::ranges::count(candidates_, number, &clblas::Device::index) != 0) continue;
    fail(Code::NotFound, "STARPU_WORKERS_OPENCLID names device {}, which is not available; {}",
         number, inventory());
  }
}

void OpenclRequest::settle(std::vector<clblas::Device>& share) const {
  if (std::ssize(share) < least_) {
    fail(Code::NotFound, "{} OpenCL device{} asked for, but this rank has {}; {}", least_,
         least_ == 1 ? " was" : "s were", share.size(), inventory());
  }
  if (std::ssize(share) > most_) share.resize(most_);
}

std::string OpenclRequest::inventory() const {
  std::vector<std::string> entries;
  for (const clblas::Device& device : present_) {
    entries.push_back(
        device.index >= 0
            ? fmt::format("{} ({}{})", device.index, device.name,
                          with_cuda_ && known_to_cuda(device) ? ", used through CUDA" : "")
            : fmt::format("{} ({})", device.name,
                          device.cpu ? "needs STARPU_OPENCL_ON_CPUS=1"
                                     : "hidden by STARPU_OPENCL_ONLY_ON_CPUS"));
  }
#ifndef ANOLE_USE_OPENCL
  if (entries.empty()) return "this build has no OpenCL";
#endif
  if (entries.empty()) return "no OpenCL driver offers a device on this host";
  return fmt::format("the host has: {}", fmt::join(entries, ", "));
}

}  // namespace anole::runtime
