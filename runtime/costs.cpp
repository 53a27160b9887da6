#include "runtime/costs.hpp"

#include <algorithm>
#include <cmath>

namespace anole::runtime {

Work::Work(const Task& task) : flops(task.flops), single(task.operands.back().reduction->single) {
  for (const auto& [tile, window, access, owner, reduction] : task.operands) {
    bytes += static_cast<double>(window.rows * window.cols * tile.array->element);
    footprint += static_cast<double>(tile.bytes());
  }
}

Rates::Rates(const Topology& topology, const RankResources& share) {
  using Speed = Measured::Speed;
  const auto known_or = [](Speed known, Speed guess) { return known.flops > 0 ? known : guess; };
  const Speed core = known_or(share.measured.core, {30e9, 8e9});
  const int cores = topology.cores();
  const double per_worker = topology.groups.empty() ? 1 : 1.0 * cores / topology.cpus;
  workers_[0] = {.latency = 2e-6, .flops = per_worker * core.flops, .bandwidth = core.bandwidth};
  total_flops_ = cores * core.flops;
  for (const cudablas::Device& device : topology.gpus) {
    constexpr double sustained = 0.75;
    const Speed gpu =
        known_or(share.measured.gpu, {sustained * device.flops, sustained * device.bandwidth});
    const int streams = topology.streams * share.ranks_per_gpu;
    workers_[1] = {.latency = 20e-6,
                   .flops = gpu.flops / streams,
                   .bandwidth = gpu.bandwidth / streams,
                   .single_speedup = device.single_speedup};
    total_flops_ += gpu.flops / share.ranks_per_gpu;
  }
  for (const clblas::Device& device : topology.opencl) {
    const bool tuned = device.name == share.measured.opencl_name;
    const Speed speed =
        known_or(tuned ? share.measured.opencl : Speed{}, {device.flops, device.bandwidth});
    const int ranks = share.ranks_per_opencl;
    workers_[2] = {
        .latency = 50e-6, .flops = speed.flops / ranks, .bandwidth = speed.bandwidth / ranks};
    total_flops_ += speed.flops / ranks;
  }
}

double Rates::seconds(Unit unit, const Work& work) const {
  const Worker& worker = workers_[static_cast<int>(unit)];
  const double rate = worker.flops * (work.single ? worker.single_speedup : 1);
  return worker.latency + std::max(work.flops / rate, work.bytes / worker.bandwidth);
}

bool Rates::holds_up(Unit slow, Unit fast, const Work& work) const {
  // The guess decides, not the measurements: those of a GPU include its occasional long waits.
  constexpr double tolerated = 8;
  constexpr double link = 10e9;  // bytes per second, to fetch the operands and return them
  return seconds(slow, work) + work.footprint / link > tolerated * seconds(fast, work);
}

int Corrections::slot(Unit unit, double guess) {
  return static_cast<int>(unit) * size_classes +
         std::clamp(std::ilogb(guess * 1e6) / 2, 0, size_classes - 1);
}

double Corrections::corrected(Unit unit, double guess) const {
  return guess * std::exp2(log_factors_[slot(unit, guess)].load(std::memory_order_relaxed));
}

void Corrections::learn(Unit unit, double guess, double measured) {
  // A running mean that no single outlier, such as loading a kernel, moves far.
  std::atomic<double>& factor = log_factors_[slot(unit, guess)];
  const double known = factor.load(std::memory_order_relaxed);
  const double surprise = std::clamp(std::log2(measured / guess) - known, -2.0, 2.0);
  factor.store(known + surprise / 8, std::memory_order_relaxed);
}

}  // namespace anole::runtime
