// The choices of the reductions to tridiagonal and bidiagonal form that follow the hardware.
#pragma once

#include "compute/core/product.hpp"
#include "cudablas/hopper/sweeps.hpp"

namespace anole::detail::eigen_policy {

/// The band by way of which A is reduced, and the tiles of the copy that is.
struct Stages {
  Index band;
  Index tile;  ///< A multiple of the band.

  explicit Stages(const MatrixBase& a) : tile(square_tile(a)) {
    const Machine& machine = Internals::storage(a).engine->machine();
    const Index n = std::min(a.rows(), a.cols());
    // A wider band speeds up the products of both stages, and slows down the chase.
    const Index best = machine.gpus > 0 ? cudablas::widest_band : n < 3000 ? 48 : 96;
    band = std::min(best, (tile + 1) / 2);
    // With a band's narrow panels, a GPU runs the products of usual tiles faster than they start.
    if (machine.gpus > 0 && tile <= 2048 && n >= 4 * tile * machine.gpus) tile *= 2;
    tile = tile / band * band;
  }
};

/// Whether the cores share a single stage. A few are faster in LAPACK's, with the BLAS's threads.
inline bool shares_one_stage(const Machine& machine) { return machine.cpus >= 6; }

/// Whether one task, or a `direct` call, needs no second stage. A single stage spends its time in
/// products with a vector, which need the matrix in the caches; but it has no chase, and leaves
/// half the work for the vectors.
inline bool in_one_stage(const Machine& machine, Band band, Index element, bool vectors,
                         bool direct) {
  const Index bytes = band.n * band.n * band.sides() * element;
  if (machine.ranks > 1) return false;
  if (machine.gpus > 0) return bytes <= (element < 8 ? 48 : 64) << 20;
  if (direct && shares_one_stage(machine)) return bytes <= Index{machine.cpus} * (4 << 20);
  if (direct && vectors) return band.n <= 8192 / machine.cpus;
  return band.n <= (band.hermitian ? 1024 : 640);
}

/// Whether the first of two stages is a direct call, if it can be. Cores are faster on the tiles of
/// a Hermitian matrix, which hold only a triangle.
inline bool reduces_directly(const Machine& machine, Band band) {
  return machine.gpus > 0 || !band.hermitian;
}

/// The panels of a direct call whose updates are applied to the rest together.
inline Index deferred_panels(const Machine& machine) { return machine.gpus > 0 ? 8 : 2; }

/// The factors of the reduction to a band are thin, so it is they that travel.
inline Site thin_site(const Tasks& tasks) {
  return tasks.machine().ranks > 1 ? Site::LeftFactor : Site::Output;
}

/// How many of the first stage's reflectors are applied together, to the vectors Z. Forming the
/// block adds as much work as so many more vectors.
inline Index reflectors_per_block(const Machine& machine, const MatrixBase& z, Index tile) {
  const Index least = machine.gpus > 0 ? 512 : z.rows() <= 1536 ? 64 : 192;
  const Index wanted = machine.gpus > 0 ? z.cols() / 4096 * 512 : z.cols() / 1024 * 64;
  // A rank holds its rows of several blocks at once, which must stay a small part of its share.
  const Index fit = machine.ranks == 1 ? wanted : z.rows() / (32 * machine.grid.q) / 64 * 64;
  return std::min(
      {tile, std::max(least, std::min(wanted, fit)), Index{machine.gpus > 0 ? 2048 : 1024}});
}

/// Whether those products are a direct call. On a large Z, tasks hide the forming of the blocks.
inline bool transforms_directly(const Machine& machine, const MatrixBase& z) {
  return bytes_of(Uplo::General, z) <= (machine.gpus > 0 ? 0x1p28 : 0x1p22);
}

/// How the sweeps of bulge chasing are grouped, and who runs them.
struct Chase {
  Index per_task = 4;
  Index per_diamond;  ///< Sweeps whose reflectors are applied together.
  Index per_block;    ///< Sweeps whose reflectors are kept together.
  Index columns;      ///< Of a tile of the band.
  /// Consecutive tiles of one rank. A task takes two, and crossing to the next rank takes two
  /// messages. The band shrinks from the left, so the ranks get two turns each if it is long
  /// enough.
  Index run;

  Chase(const Machine& machine, Band band, Index element)
      : per_diamond(std::min<Index>(band.width, 32)), per_block(per_diamond) {
    const Index b = band.width;
    if (machine.gpus > 0) {
      per_task = 2 * b;  // about one for each multiprocessor
      per_diamond = b;
      // The pipeline drains after each block, but a rank receives several whole ones at a time.
      const Index fit =
          std::min((Index{1} << 28) / (band.n * element), band.n / (4 * machine.ranks));
      per_block = std::clamp<Index>(fit / per_task, 1, 16) * per_task;
    }
    columns = (per_task + 1) * b;
    // One GPU keeps up with the chain of steps until the band is some thousand widths long.
    if (machine.gpus > 0 && (machine.ranks == 1 || band.n < 8 * columns)) {
      per_task = per_block;
      columns = band.n;
    }
    run = std::max<Index>(band.n / columns / (2 * machine.ranks), machine.gpus > 0 ? 2 : 4);
  }
};

/// The diamonds that a task applies to a tile row of X. Each rank keeps two such rows of diamonds,
/// which at full length would outgrow its share of X as ranks are added.
inline Index steps_per_task(Index band) { return std::max<Index>(band, 8); }

/// Whether the sweeps are applied to X by Hopper's kernel.
inline bool slides(const Machine& machine, Band band, const MatrixBase& x) {
  return machine.wgmma && band.width == cudablas::widest_band && cols_of(x).tile >= band.width &&
         x.nt() <= cudablas::hopper::most_tiles_in_a_row;
}

/// In how many parts the vectors are formed, to save memory. Each sends all reflectors to all
/// ranks, which takes cores less time than their work, but not GPUs.
inline Index passes(const Machine& machine, Index n, Index count) {
  const Index most = machine.ranks == 1 ? 1 : machine.devices() > 0 ? 2 : 3;
  return (most * count + n - 1) / n;
}

}  // namespace anole::detail::eigen_policy
