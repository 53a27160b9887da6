// Choices that follow the hardware and the problem. Every rank makes the same ones.
#pragma once

#include <anole/matrix.hpp>
#include <limits>
#include <vector>

namespace anole::detail {

/// The best tile size that `anole tune` found for matrices of order `side` sqrt(workers).
struct TunedTile {
  double side;
  Index tile;
};

inline constexpr int most_ranks = 1 << 20;

/// All ranks together.
struct Machine {
  int ranks = 0;
  int cpus = 0, gpus = 0;
  double flops = 0;  ///< Per second.
  double first_rank_flops = 0;
  double memory = 0;  ///< Bytes, of hosts and GPUs.
  // The least of any rank; the first two are as in runtime::Topology.
  double working_memory = std::numeric_limits<double>::infinity();
  double gpu_task_limit = std::numeric_limits<double>::infinity();
  bool integer_cores = false, wgmma = false;  ///< Of all GPUs, if every rank has one.
  std::vector<TunedTile>
      tiles{};  ///< By rising side: of the devices, or without any, of the cores.
  /// OpenCL devices, unless there are `gpus`. They set the tile size, but panels are shaped for
  /// `cpus`, which then counts the threads that stand in for a rank's missing CPU workers.
  int opencl = 0;
  int devices_per_rank = 1;  ///< That own tiles, on the rank with the most.
  Grid grid{1, 1};           ///< The default.

  [[nodiscard]] int devices() const { return gpus + opencl; }
  /// Whether tiles travel between owners: ranks, or the devices of one.
  [[nodiscard]] bool distributed() const { return ranks > 1 || devices_per_rank > 1; }
};

Index default_tile_size(const Machine& machine, Index order);

/// The squarest grid, with p <= q.
Grid squarest_grid(int ranks);

/// The grid of all ranks that sends least, given each rank's host. On one host, it is the squarest.
Grid default_grid(const std::vector<int>& hosts);

/// Whether one rank's matrices of so many bytes cannot all stay next to its workers.
bool overflows(const Machine& machine, double bytes);

/// Whether a call ends sooner in the BLAS, on so many threads, than through the runtime.
bool too_small_for_tasks(const Machine& machine, int threads, double flops, double bytes);

/// Whether work on rank 0's arrays ends sooner if they are spread over all ranks and fetched back.
bool spreading_pays(const Machine& machine, double flops, double bytes);

}  // namespace anole::detail
