// The choices of the mixed-precision solvers that follow the hardware.
#pragma once

#include <cmath>

#include "compute/core/tasks.hpp"

namespace anole::detail::refine_policy {

/// Whether to solve in double precision from the start. Each column of B costs every step about
/// 4 n^2 flops, and work on rank 0, where B becomes one tile. `bytes` are those of A and of
/// all its copies.
inline bool declines(const Storage& a, const MatrixBase& b, double bytes) {
  constexpr Index most_columns = 128;
  constexpr Index most_elements = Index{1} << 26;
  return b.cols() > most_columns || b.rows() * b.cols() > most_elements || a.on_disk ||
         bytes > a.engine->machine().memory;
}

/// Every wait returns the tiles that have a home on the host, so each step would fetch them again.
/// A copy stays on the GPUs, if it fits there beside the factors. Collective.
inline bool copy_would_stay(const Storage& a, double bytes) {
  const Engine& engine = *a.engine;
  double room = 0;
  for (const auto& gpu : engine.topology().gpus) room += gpu.memory;
  const bool fits = 1.5 * bytes / (a.grid.p * a.grid.q) < 0.8 * room / engine.share().ranks_per_gpu;
  return engine.communicator().any(a.home != nullptr) && !engine.communicator().any(!fits);
}

/// The tensor cores finish a smaller tile sooner than the next task can be started.
inline Index factor_tile_size(const Engine& engine, Index order) {
  constexpr Index large = 4096;
  const int gpus = engine.machine().gpus;
  const bool pays = gpus > 0 && static_cast<double>(order) >= 6 * large * std::sqrt(gpus);
  return std::max(engine.tile_size(order), pays && engine.settings.tile_size == 0 ? large : 0);
}

/// A lone GPU gets long solves on a single tile of vectors, and panels in half precision. Elsewhere
/// the workers share both, tile by tile.
inline bool lone_gpu(const Machine& machine) { return machine.gpus == 1 && !machine.distributed(); }

/// The tiles of A in one task of a residual. They must be in memory together, and only a GPU needs
/// long tasks.
inline Index tiles_per_product(const Machine& machine, const MatrixBase& a) {
  const Index bytes = Index{1} << (machine.gpus > 0 ? 29 : 20);
  return std::clamp<Index>(bytes / runtime::TileRef{&Internals::storage(a), 0, 0}.bytes(), 1, 32);
}

}  // namespace anole::detail::refine_policy
