// The choices of the eigensolver that follow the hardware.
#pragma once

#include "compute/core/product.hpp"
#include "cudablas/chase.hpp"

namespace anole::detail::eigen_policy {

/// How a matrix of order n, in tiles of side `tile`, is reduced to a tridiagonal one.
struct Stages {
  bool one = false;  ///< A single task does it all. Otherwise, it goes by way of a band.
  Index band = 1;
  Index tile;  ///< Of the copy that is reduced: a multiple of the band.

  Stages(const Machine& machine, Index n, Index usual_tile, Index element, bool vectors)
      : one(one_wins(machine, n, usual_tile, element, vectors)), tile(usual_tile) {
    if (one) return;
    // A wider band speeds up the products of both stages, and slows down the chase.
    const Index best = machine.gpus > 0 ? cudablas::widest_band : n < 3000 ? 48 : 96;
    band = std::min(best, (tile + 1) / 2);
    // With a band's narrow panels, a GPU runs the products of usual tiles faster than they start.
    if (machine.gpus > 0 && tile <= 2048 && n >= 4 * tile * machine.gpus) tile *= 2;
    tile = tile / band * band;
  }

 private:
  // One stage spends its time in hemv, but leaves half the work for the vectors. It needs one
  // worker that holds the matrix: a core if that is a single tile, or a GPU.
  static bool one_wins(const Machine& machine, Index n, Index tile, Index element, bool vectors) {
    const double bytes = static_cast<double>(element * n) * static_cast<double>(n + tile);
    if (machine.ranks > 1) return false;
    if (machine.gpus == 0) return n <= std::min<Index>(tile, 512);
    constexpr Index short_columns = 8192;
    return machine.gpus == 1 && (vectors || n < short_columns) &&
           bytes / 2 < machine.gpu_task_limit && 5 * bytes < machine.working_memory;
  }
};

/// The factors of the reduction to a band are thin, so it is they that travel.
inline Site thin_site(const Tasks& tasks) {
  return tasks.machine().ranks > 1 ? Site::LeftFactor : Site::Output;
}

/// How the sweeps of bulge chasing are grouped. A GPU's pipeline drains after each task, so a task
/// takes the whole band, and as many sweeps as have 256 MiB of reflectors.
struct Chase {
  Index per_diamond;  ///< Sweeps whose reflectors are applied together.
  Index per_block;    ///< Sweeps that are submitted together.
  Index columns;      ///< Of a tile of the band.

  Chase(const Machine& machine, Index n, Index band, Index element, Index sweeps_per_core_task)
      : per_diamond(std::min<Index>(band, 32)),
        per_block(per_diamond),
        columns((sweeps_per_core_task + 1) * band) {
    if (machine.gpus == 0) return;
    const Index fit = (Index{1} << 28) / (n * element);
    per_diamond = band;
    per_block = std::clamp<Index>(fit / band, 1, 32) * band;
    columns = n;
  }
};

}  // namespace anole::detail::eigen_policy
