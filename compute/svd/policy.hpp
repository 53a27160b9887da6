// The choices of the SVD that follow the hardware.
#pragma once

#include "control/workspace.hpp"

namespace anole::detail::svd_policy {

/// Whether LAPACK is best for the square A. One tile gives QDWH's many operations no more workers,
/// and a small one no GPU's speed either.
inline bool in_one_task(const MatrixBase& a) {
  const bool devices = Internals::storage(a).engine->machine().devices() > 0;
  return a.mt() == 1 && a.nt() == 1 && a.rows() <= (devices ? 128 : 1024);
}

}  // namespace anole::detail::svd_policy
