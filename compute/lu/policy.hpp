// The choices of LU that follow the hardware.
#pragma once

#include "compute/core/tasks.hpp"

namespace anole::detail::lu_policy {

/// The most columns of a panel that one task factors.
inline Index strip_width(const Machine& machine, const MatrixBase& panel) {
  constexpr Index most_bytes = Index{1} << 30;  // of the task's contiguous copy
  // All cores wait for the one that has the panel. In strips, most of its work is in products,
  // which they can share. A GPU is better at the whole panel.
  constexpr Index for_a_core = 128;
  Index most = std::max<Index>(most_bytes / Internals::storage(panel).element / panel.rows(), 1);
  if (machine.gpus == 0) most = std::min(most, for_a_core);
  const Index strips = (panel.cols() + most - 1) / most;
  return (panel.cols() + strips - 1) / strips;
}

/// Whether a blocking solver goes ahead on a copy of B, before it knows that A is not singular. A
/// wait would take the factors off the GPUs.
inline bool solves_before_waiting(const Machine& machine) { return machine.gpus > 0; }

}  // namespace anole::detail::lu_policy
