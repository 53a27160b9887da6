#include "runtime/recorder.hpp"

#include <fmt/format.h>

#include <utility>

namespace anole::runtime {
namespace {

std::uint64_t weight(double flops) { return flops > 1 ? static_cast<std::uint64_t>(flops) : 1; }

}  // namespace

Recorder::Recorder(const Topology& topology) {
  for (const cudablas::Device& gpu : topology.gpus) {
    for (int stream = 0; stream < topology.streams; ++stream) {
      lanes_.push_back({Unit::Gpu, fmt::format("GPU {} stream {}", gpu.index, stream)});
    }
  }
  for (const clblas::Device& device : topology.opencl) {
    lanes_.push_back({Unit::Opencl, fmt::format("OpenCL {}", device.index)});
  }
  for (int cpu = 0; cpu < topology.cpus; ++cpu) {
    lanes_.push_back({Unit::Cpu, fmt::format("CPU {}", cpu)});
  }
}

int Recorder::kernel(std::string_view name) {
  if (const auto known = positions_.find(name); known != positions_.end()) return known->second;
  kernels_.emplace_back(name);
  return positions_[kernels_.back()] = static_cast<int>(kernels_.size()) - 1;
}

Recorder::Ticket Recorder::issue(const char* name, double flops) {
  const Ticket ticket{purposes(), kernel(name)};
  if ((ticket.purposes & Progress) != 0) submitted_ += weight(flops);
  return ticket;
}

void Recorder::record(unsigned purposes, const Event& event) {
  Lane& lane = lanes_[event.worker];
  if ((purposes & Trace) != 0 && traced_++ < limit_) lane.events.push_back(event);
  if ((purposes & Statistics) != 0) {
    if (event.kernel >= std::ssize(lane.totals)) lane.totals.resize(event.kernel + 1);
    Total& total = lane.totals[event.kernel];
    total.tasks += 1;
    total.seconds += event.end - event.start;
    total.flops += event.flops;
  }
  if ((purposes & Progress) != 0) done_ += weight(event.flops);
}

}  // namespace anole::runtime
