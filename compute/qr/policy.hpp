// The choices of QR that follow the hardware.
#pragma once

#include "compute/core/tasks.hpp"
#include "coreblas/lookahead.hpp"

namespace anole::detail::qr_policy {

inline Index divided_up(Index n, Index divisor) { return (n + divisor - 1) / divisor; }

/// Whether A's panels are best factored whole, one after the other. Tiles hide a panel only behind
/// a large update, which a tall matrix does not have. Cores gain from a tree once a panel is far
/// taller than the caches. A GPU copies a transposed panel, and keeps that memory.
inline bool direct(const Machine& machine, const MatrixBase& a) {
  if (machine.gpus > 0) {
    return bytes_of(Uplo::General, a) <= 0x1p30 || (!a.transposed() && a.rows() >= 4 * a.cols());
  }
  constexpr Index long_side = 8192;
  return std::max(a.rows(), a.cols()) <= long_side ||
         bytes_of(Uplo::General, a) <= runtime::notable_bytes;
}

/// Whether a direct call is a single task. A GPU then needs no copy of V, and cores take A's blocks
/// of columns one each. If those are few, it is better that the cores share each kernel.
inline bool in_one_task(const Tasks& tasks, const MatrixBase& a) {
  return tasks.direct() && !a.transposed() &&
         (tasks.machine().gpus > 0 || a.cols() >= 512 || a.rows() < 4 * a.cols());
}

inline bool on_cores_of_one_rank(const Machine& machine) {
  return machine.ranks == 1 && machine.devices() == 0;
}

/// The most columns of a panel of A. In a direct call, its work grows with its width, and a large
/// matrix needs some width for its products. Tasks on a tall matrix have little but the panel to
/// work on, and if its tiles are too few, only narrow domains can be short enough for all cores.
inline Index panel_width(const Tasks& tasks, const MatrixBase& a) {
  const bool starves = on_cores_of_one_rank(tasks.machine()) && a.rows() >= 8 * a.cols() &&
                       a.mt() < 8 * Index{tasks.machine().cpus};
  if (!tasks.direct()) return starves ? 128 : a.cols();
  if (tasks.machine().gpus > 0) return 512;
  if (!in_one_task(tasks, a)) return 128;
  return coreblas::block_width(std::min(a.rows(), a.cols()), tasks.engine().topology().cores());
}

/// Whether a stack of this size should try Cholesky QR. On one that is nearly square, the work on
/// squares would outweigh the gain. A GPU's Householder QR is the faster at any size.
inline bool tries_cholesky(const Machine& machine, Index rows, Index cols) {
  return machine.gpus == 0 && rows >= 4 * cols;
}

/// The shape of a panel's tree, counted in tiles.
struct Tree {
  /// Up to this height, a tree takes longer than it saves, and longer than bringing the panel to
  /// one rank.
  Index whole = 8;
  Index most = 64;  ///< In one task.
  Index arity = 2;
  Index cores = 1;  ///< Of one rank, each of which should get a domain.

  Tree(const Engine& engine, const MatrixBase& panel) {
    const Machine& machine = engine.machine();
    if (machine.gpus > 0) {
      most = 256;  // a domain fills the GPU, and a tree costs another task for each tile
      arity = 32;  // a node's time is mostly latency, whatever its height
    } else {
      cores = std::max(machine.cpus / machine.ranks, 1);
    }
    if (on_cores_of_one_rank(machine) && panel.rows() >= 64 * panel.cols()) {
      whole = std::clamp<Index>(divided_up(whole * panel.cols(), rows_of(panel).tile), 2, whole);
    }
    // Every running task may hold a domain and a copy of it. Out of core, it has four tiles.
    const Storage& storage = Internals::storage(panel);
    const int tasks = machine.gpus > 0 ? 8 * machine.gpus : machine.cpus;
    const double room = std::min(0x1p29, machine.memory / 8 / tasks);
    const double fit = room / static_cast<double>(runtime::TileRef{&storage, 0, 0}.bytes());
    most = storage.on_disk ? 2 : std::clamp<Index>(static_cast<Index>(fit), 2, most);
    arity = std::min(arity, most);
    const Settings& settings = engine.settings;
    if (settings.tree_householder) most = std::min<Index>(most, settings.householder_size);
    whole = std::min(whole, most);
  }

  /// The domains that one rank's tiles make.
  [[nodiscard]] Index parts(Index tiles) const {
    return std::max(divided_up(tiles, most), std::min(divided_up(tiles, whole), cores));
  }
};

/// Into how many chains one rank's `tiles` of a sum over `height` tiles are split. A sum is a chain
/// of tasks, so the `peers` sums that run together must give each core, or a few streams of each
/// GPU, one of their own. A shorter chain would not repay the addition that ends it.
inline Index chains(const Machine& machine, Index tiles, Index height, Index peers) {
  constexpr Index chains_per_gpu = 4;
  const Index shortest = machine.gpus > 0 ? 4 : 2;
  const Index workers = machine.gpus > 0 ? chains_per_gpu * machine.gpus : machine.cpus;
  return std::max<Index>(std::min(workers * tiles / (height * peers), tiles / shortest), 1);
}

/// The columns that a step of geqp3 chooses. One core ranks the candidates, in cubic time, which a
/// wider block would not repay.
inline Index pivot_block(Index tile) { return std::min<Index>(tile, 128); }
/// Among how many. A sketch judges its last few columns poorly, so those must not be needed.
inline Index pivot_candidates(Index block) { return block + block / 2 + 8; }
/// So few columns are all ranked at once, since a step's waits would take longer.
inline Index pivot_at_once(Index block) { return 2 * pivot_candidates(block); }

}  // namespace anole::detail::qr_policy
