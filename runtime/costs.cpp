#include "runtime/costs.hpp"

#include <algorithm>
#include <cmath>

namespace anole::runtime {

Rates::Rates(const Topology& topology, const Share& share)
    : workers_{{{.latency = 2e-6, .flops = 30e9, .bandwidth = 8e9}, {}}},
      total_flops_(topology.cpus * workers_[0].flops) {
  for (const cudablas::Device& gpu : topology.gpus) {
    const double sustained = 0.75 / share.ranks_per_gpu;
    workers_[1] = {.latency = 20e-6,
                   .flops = sustained * gpu.flops / topology.streams,
                   .bandwidth = sustained * gpu.bandwidth / topology.streams};
    total_flops_ += sustained * gpu.flops;
  }
}

double Rates::seconds(Unit unit, const Work& work) const {
  const Worker& worker = workers_[static_cast<int>(unit)];
  return worker.latency + std::max(work.flops / worker.flops, work.bytes / worker.bandwidth);
}

bool Rates::cpu_straggles(const Work& work) const {
  // The guess decides, not the measurements: those of a GPU include its occasional long waits.
  constexpr double tolerated = 8;
  constexpr double link = 10e9;  // bytes per second, to fetch the operands and return them
  return seconds(Unit::Cpu, work) + work.footprint / link > tolerated * seconds(Unit::Gpu, work);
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
