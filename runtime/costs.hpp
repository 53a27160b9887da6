// How long a task takes on each kind of worker.
#pragma once

#include <array>
#include <atomic>

#include "runtime/backend.hpp"

namespace anole::runtime {

enum class Unit { Cpu, Gpu, Opencl };
inline constexpr std::size_t units = 3;

struct Work {
  Work() = default;
  explicit Work(const Task& task);

  double flops = 0;
  double bytes = 0;      ///< Of the operands' windows.
  double footprint = 0;  ///< Bytes of their whole tiles, which is what has to be moved and held.
  bool single = false;   ///< Whether it computes in single precision.
};

/// A first guess from the hardware or its tuning, so that the very first task is placed well.
class Rates {
 public:
  Rates(const Topology& topology, const RankResources& share);

  /// For one worker: a core or a group, one of the streams that share a GPU, or an OpenCL device.
  [[nodiscard]] double seconds(Unit unit, const Work& work) const;

  /// Whether a `slow` worker would hold up the `fast` ones by taking this task. On a large tile, a
  /// core can need longer than a GPU needs for the whole routine.
  [[nodiscard]] bool holds_up(Unit slow, Unit fast, const Work& work) const;

  /// Of all workers together, per second.
  [[nodiscard]] double total_flops() const { return total_flops_; }

 private:
  struct Worker {
    double latency, flops, bandwidth;
    double single_speedup = 1;  // only where it is large enough to change a decision
  };
  std::array<Worker, units> workers_{};
  double total_flops_ = 0;
};

/// The factor by which one kernel's measured times differ from the guess, per unit and size.
class Corrections {
 public:
  [[nodiscard]] double corrected(Unit unit, double guess) const;
  /// May be called from any thread; of two calls at once, one may be lost.
  void learn(Unit unit, double guess, double measured);

 private:
  static constexpr int size_classes = 16;
  static int slot(Unit unit, double guess);
  std::array<std::atomic<double>, units * size_classes> log_factors_{};
};

}  // namespace anole::runtime
