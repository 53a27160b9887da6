#include "control/tuning.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace anole::detail {
namespace {

Index built_in_tile_size(const Machine& machine, Index order) {
  const auto n = static_cast<double>(order);
  if (machine.devices() > 0) {
    // Below 2048, one thread cannot launch kernels as fast as a large GPU runs them.
    const double side = n / std::sqrt(machine.devices());
    return side >= 4096 ? 2048 : side >= 1536 ? 1024 : 512;
  }
  // Larger tiles run faster, but the cores also need enough of them; both grow with the matrix.
  // The multiple suits the BLAS's own blocks, and avoids strides that collide in the caches.
  constexpr Index multiple = 96;
  const double tile = 9 * std::sqrt(n / std::sqrt(machine.cpus));
  return std::clamp<Index>(std::llround(tile / multiple) * multiple, 192, 768);
}

}  // namespace

Index default_tile_size(const Machine& machine, Index order) {
  const Index built_in = built_in_tile_size(machine, order);
  if (machine.tiles.empty()) return built_in;
  const double side = static_cast<double>(std::max<Index>(order, 1)) /
                      std::sqrt(machine.devices() > 0 ? machine.devices() : machine.cpus);
  const TunedTile nearest = std::ranges::min(
      machine.tiles, {}, [side](TunedTile tuned) { return std::abs(std::log(side / tuned.side)); });
  // Far from what was measured, that is only a bound.
  constexpr double near = 1.5;
  if (side > near * nearest.side) return std::max(built_in, nearest.tile);
  if (near * side < nearest.side) return std::min(built_in, nearest.tile);
  return nearest.tile;
}

Grid squarest_grid(int ranks) {
  int p = static_cast<int>(std::sqrt(ranks));
  while (ranks % p != 0) --p;
  return {p, ranks / p};
}

// A panel's tile goes along a row of the grid and along a column, and enters each host once.
Grid default_grid(const std::vector<int>& hosts) {
  const int ranks = static_cast<int>(hosts.size());
  const auto cost = [&](Grid grid) {
    constexpr int network_cost = 8;  // of a byte, beside one that stays within its host
    const std::set<int> row(hosts.begin(), hosts.begin() + grid.q);
    std::set<int> column;
    for (int rank = 0; rank < ranks; rank += grid.q) column.insert(hosts[rank]);
    return network_cost * (std::ssize(row) + std::ssize(column)) + grid.p + grid.q;
  };
  const Grid squarest = squarest_grid(ranks);
  Grid best = squarest;
  // A flatter grid leaves the panels to too few ranks.
  for (int p = std::max(squarest.p / 2, 1); p <= std::min(2 * squarest.q, ranks); ++p) {
    if (ranks % p == 0 && cost({p, ranks / p}) < cost(best)) best = {p, ranks / p};
  }
  return best;
}

bool overflows(const Machine& machine, double bytes) {
  return machine.ranks == 1 && bytes > 0.9 * machine.working_memory;
}

bool too_small_for_tasks(const Machine& machine, int threads, double flops, double bytes) {
  constexpr double core = 30e9;      // flops per second
  constexpr double memory = 8e9;     // bytes per second, for one core
  constexpr double link = 10e9;      // bytes per second, to a GPU and back
  constexpr double overhead = 1e-3;  // seconds
  const double tasks =
      overhead + flops / machine.flops + (machine.devices() > 0 ? bytes / link : 0);
  return threads > 0 && flops / (threads * core) + bytes / memory < tasks;
}

bool spreading_pays(const Machine& machine, double flops, double bytes) {
  constexpr double network = 2e9;  // bytes per second through rank 0, each way
  constexpr double efficiency = 0.8;
  constexpr double overhead = 2e-3;  // seconds
  return overhead + 2 * bytes / network + flops / (efficiency * machine.flops) <
         flops / machine.first_rank_flops;
}

}  // namespace anole::detail
