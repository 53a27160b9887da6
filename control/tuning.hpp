// Choices that follow the hardware and the problem. Every rank makes the same ones.
#pragma once

#include <anole/matrix.hpp>
#include <vector>

namespace anole::detail {

/// The best tile size that `anole tune` found for matrices of order `side` sqrt(workers).
struct TunedTile {
  double side;
  Index tile;
};

/// All ranks together.
struct Machine {
  int ranks = 0;
  int cpus = 0, gpus = 0;
  double flops = 0;  ///< Per second.
  double first_rank_flops = 0;
  double memory = 0;               ///< Bytes, of hosts and GPUs.
  std::vector<TunedTile> tiles{};  ///< By rising side: of the GPUs, or without any, of the cores.
};

Index default_tile_size(const Machine& machine, Index order);

/// The squarest grid, with p <= q.
Grid default_grid(int ranks);

/// Whether work on rank 0's arrays ends sooner if they are spread over all ranks and fetched back.
bool spreading_pays(const Machine& machine, double flops, double bytes);

}  // namespace anole::detail
