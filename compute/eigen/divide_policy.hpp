// The choices of divide and conquer that follow the hardware.
#pragma once

#include "compute/core/tasks.hpp"
#include "cudablas/divide.hpp"

namespace anole::detail::divide_policy {

/// The most of n rows that one core takes through all their merges. A small problem needs several
/// leaves to use the cores; in a large one, many small nodes would cost a GPU more in launches.
inline Index largest_leaf(const Machine& machine, Index n, Index tile) {
  const Index most = machine.gpus > 0 ? cudablas::largest_leaf : 128;
  return std::min(tile, std::clamp<Index>((n + 7) / 8, 64, most));
}

/// Whether a direct call's cores find the values, with no tasks. A GPU is faster once they would
/// need a few milliseconds, which is what its waits take.
inline bool values_on_cores(const Machine& machine, Index n) {
  return machine.gpus == 0 || n * n <= 200'000 * Index{machine.cpus};
}

/// Whether they are worth waking.
inline bool wakes_cores(Index n) { return n > 64; }

/// Whether the vectors may be formed in a direct call. Waking the workers can take milliseconds,
/// which is as long as all the products of these orders.
inline bool vectors_directly(const Machine& machine, Index n, Index tile) {
  return n <= (machine.gpus > 0 ? 3072 : 600) && tile >= std::min<Index>(n, 128);
}

/// The least number of roots for a task, in a level of n rows whose merges have `width`. Whole
/// merges need one wait where shared ones need three, so they are shared only if they are large and
/// too few. A few tasks for each worker then even out their unequal times.
inline Index roots_per_task(const Machine& machine, Index n, Index width) {
  const Index workers = machine.gpus > 0 ? machine.gpus : machine.cpus;
  const Index quick = machine.gpus > 0 ? 4096 : 256;
  if (workers == 1) return n;
  const Index share = n / (machine.gpus > 0 ? workers : 4 * workers);
  return width <= std::max(quick, n / workers) ? std::max(share, width) : share;
}

/// Whether `count` of n vectors are formed from the leaves up, in n^3 / 3 + count n^2 operations,
/// rather than from the root down, in 2 count n^2. Each of several owners of rows would then
/// receive n^2 elements. On a small problem, a GPU's launches decide.
inline bool from_the_leaves(const Machine& machine, Index count, Index n) {
  return !machine.distributed() && (3 * count >= n || (machine.gpus > 0 && n <= 512));
}

/// The side of the blocks in which merges are expanded on the way up, for vectors in tiles of
/// `width` columns. Deep products gain more in int8.
inline Index merge_block(const Machine& machine, Index n, Index tile, Index width) {
  if (machine.devices() == 0) return std::min<Index>(tile, 256);
  const auto bytes = static_cast<double>(4 * width * width * Index{sizeof(double)});
  return n >= 8 * width && 16 * bytes < machine.gpu_task_limit ? 2 * width : width;
}

/// How many such blocks are kept. A small merge's block serves a single product.
inline Index merge_blocks(const Machine& machine) {
  return machine.devices() > 0 ? 3 : 2 * machine.cpus + 1;
}

/// Whether it is worth a wait to free the smaller nodes' vectors before each half of the root's.
inline bool frees_before_growing(Index n) { return n > 4096; }

/// Deflated vectors get a product of their own if it, and what is left, has so many rows.
inline constexpr Index thinnest_product = 96;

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
