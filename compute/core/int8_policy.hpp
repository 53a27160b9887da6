// Where products in int8 are faster, and how much memory they may take.
#pragma once

#include "compute/core/tasks.hpp"
#include "coreblas/modular.hpp"

namespace anole::detail::int8_policy {

/// ANOLE_INT8_MIN=0, which is for tests.
inline bool unlimited(const Engine& engine) { return engine.settings.int8_min == 0; }

/// Of the call's output. A strip repays its encoding only if products use it along some thousand
/// rows or columns; and from here on, a look at operands that are then refused costs under 2%.
template <Scalar T>
Index shortest_side(const Engine& engine) {
  return Index{engine.settings.int8_min} * (std::same_as<T, double> ? 6 : 4);
}

/// Whether a call with this output looks at its products at all. All ranks follow all tasks then,
/// which on more of them would take a good part of the run.
inline bool considers(const Tasks& tasks, Index output_side) {
  constexpr int most_ranks = 16;
  if (tasks.rounding != Rounding::None || tasks.math < Math::Int8) return false;
  if (tasks.math == Math::Int8 || unlimited(tasks.engine())) return true;
  return tasks.machine().integer_cores && tasks.machine().ranks <= most_ranks &&
         output_side >= shortest_side<float>(tasks.engine());
}

/// Many cards are too fast in single precision to gain; Hopper is known to.
template <Scalar T>
bool suits_gpus(const Machine& machine) {
  return sizeof(Real<T>) == sizeof(double) ? machine.integer_cores : machine.wgmma;
}

/// The passes over the output cost as much as so many native elements of the inner dimension save.
/// They are short where the sums leave the tensor cores as bytes.
template <Scalar T>
Index shortest_run(const Engine& engine) {
  const bool real_double = std::same_as<T, double>;
  const int halves = engine.machine().wgmma ? (real_double ? 3 : 2) : (real_double ? 10 : 4);
  return Index{engine.settings.int8_min} * halves / 2;
}

/// Several owners would have to keep each other's panels for as long as a run. Cholesky's tile
/// columns each end in a run of their own, which no other can share, so its runs are short too.
template <Scalar T>
Index longest_run(const Tasks& tasks, bool normwise, Index tile) {
  if (unlimited(tasks.engine())) return modular::most_depth;
  const Index shortest = modular::round_up(shortest_run<T>(tasks.engine()), tile);
  Index wanted = normwise ? 8192 : modular::most_depth;
  if (tasks.math == Math::Auto && tasks.machine().distributed()) wanted = 0;
  return std::min(std::max(shortest, wanted), modular::most_depth);
}

/// Bytes of strips on each device, for a call whose matrices take `bytes` on each rank. A lone rank
/// also knows what other matrices and other programs have taken.
inline double budget(const Tasks& tasks, double bytes) {
  const Engine& engine = tasks.engine();
  const Machine& machine = engine.machine();
  const auto beside = [&](double taken) {
    const double wanted = std::max(2 * bytes, 0x1p33);
    return std::min(0.9 * machine.working_memory - taken, wanted) / machine.devices_per_rank;
  };
  if (tasks.math == Math::Int8 || machine.ranks > 1 || engine.settings.reproducible ||
      engine.is_plan()) {
    return beside(bytes);
  }
  double room = beside(std::max(bytes, engine.budget.mine));
  if (unlimited(engine)) return room;
  for (const cudablas::Device& gpu : engine.topology().gpus) {
    room = std::min(room, engine.backend().spare_memory(gpu.index) / 2);
  }
  return room;
}

}  // namespace anole::detail::int8_policy
