// The choices of divide and conquer that follow the hardware.
#pragma once

#include "compute/core/tasks.hpp"

namespace anole::detail::divide_policy {

/// The largest tridiagonal problem that is not divided further. A level of merges costs a GPU more,
/// in waits, than it costs the cores.
inline Index largest_leaf(const Machine& machine, Index tile) {
  return std::min<Index>(tile, machine.gpus > 0 ? 256 : 128);
}

/// How many of n roots of secular equations one task finds. Each worker gets a few tasks, which
/// evens out their unequal times.
inline Index roots_per_task(const Machine& machine, Index n) {
  return std::max<Index>(n / (machine.gpus > 0 ? 4 * machine.gpus : 8 * machine.cpus), 16);
}

/// The height of a tile of `count` eigenvectors, which are rows of `length`. All workers get some.
/// A core's stay in its cache, and a GPU's are as many as a task can take, to save launches.
inline Index vectors_per_tile(const Machine& machine, Index count, Index length, Index tile) {
  const Index workers = machine.gpus > 0 ? machine.gpus : machine.cpus;
  const double fit =
      machine.gpu_task_limit / 2 / sizeof(std::complex<double>) / static_cast<double>(length);
  const Index most = machine.gpus > 0 ? static_cast<Index>(std::clamp(fit, 256.0, 16384.0))
                                      : std::min<Index>(tile, 256);
  const Index tiles = (count + workers * most - 1) / (workers * most) * workers;
  return std::max((count + tiles - 1) / tiles, std::min<Index>({tile, count, 32}));
}

}  // namespace anole::detail::divide_policy
