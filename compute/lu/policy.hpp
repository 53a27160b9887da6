// The choices of LU that follow the hardware.
#pragma once

#include "compute/core/tasks.hpp"

namespace anole::detail::lu_policy {

/// Of the contiguous copy that a task makes of its panel.
inline constexpr Index most_bytes = Index{1} << 30;

/// Whether A is best factored as one panel. Tiles hide their panels only behind large updates. A
/// GPU needs no copy of one whose strips fit in its registers. In z, they are then too narrow.
inline bool direct(const Machine& machine, const MatrixBase& a) {
  constexpr Index most_for_cores = 8192;
  constexpr Index in_registers = 16384;
  if (machine.gpus > 0 && Internals::storage(a).element <= 8 &&
      std::max(a.rows(), a.cols()) <= in_registers)
    return true;
  return bytes_of(Uplo::General, a) <= most_bytes &&
         (machine.gpus > 0 || std::min(a.rows(), a.cols()) <= most_for_cores);
}

/// Whether one task interchanges all rows of A. A GPU copies them.
inline bool direct_interchanges(const MatrixBase& a) {
  return bytes_of(Uplo::General, a) <= most_bytes;
}

/// Whether a solve is best as one call of LAPACK, whose threads then start once and not thrice. A
/// long single column is faster by halves.
inline bool direct_solve(const Machine& machine, const MatrixBase& b) {
  return machine.gpus == 0 && machine.ranks == 1 && b.rows() <= (b.cols() == 1 ? 512 : 1024);
}

/// The most columns of a panel that one task factors.
inline Index strip_width(const Tasks& tasks, const MatrixBase& panel) {
  if (tasks.direct()) return panel.cols();
  // All cores wait for the one that has the panel. In strips, most of its work is in products,
  // which they can share. A GPU is better at the whole panel.
  constexpr Index for_a_core = 128;
  Index most = std::max<Index>(most_bytes / Internals::storage(panel).element / panel.rows(), 1);
  if (tasks.machine().gpus == 0) most = std::min(most, for_a_core);
  const Index strips = (panel.cols() + most - 1) / most;
  return (panel.cols() + strips - 1) / strips;
}

/// Whether a blocking solver goes ahead on a copy of B, before it knows that A is not singular. A
/// wait would take the factors off the GPUs, if they have a home.
inline bool solves_before_waiting(const MatrixBase& a) {
  const Storage& storage = Internals::storage(a);
  return storage.engine->machine().gpus > 0 && (storage.home || !storage.contiguous);
}

}  // namespace anole::detail::lu_policy
