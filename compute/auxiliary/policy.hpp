// The choices of the routines that visit each element once.
#pragma once

#include "compute/core/tasks.hpp"

namespace anole::detail::auxiliary_policy {

/// Makes the call direct, unless it is on cores and takes one of them longer than waking the rest.
void choose_route(Tasks& tasks, auto& a, auto&... others) {
  constexpr double most_for_a_core = 1 << 20;
  if (tasks.machine().gpus == 0 && tasks.machine().cpus > 1 &&
      bytes_of(Uplo::General, a) > most_for_a_core)
    return;
  tasks.go_direct(0, a, others...);
}

/// Whether a norm takes that route too. One kernel has few blocks for long lines, and tiles many.
inline bool sums_directly(const MatrixBase& a) { return std::max(a.rows(), a.cols()) <= 8192; }

}  // namespace anole::detail::auxiliary_policy
