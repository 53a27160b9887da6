// The choices of Aasen's method that follow the hardware.
#pragma once

#include "control/workspace.hpp"

namespace anole::detail::indefinite_policy {

/// The side of T's blocks. They add 3 n^2 b operations to the n^3 / 3, and the errors grow with
/// them. A GPU needs larger ones to be busy.
inline Index block(const MatrixBase& a) {
  const bool gpu = Internals::storage(a).engine->machine().devices() > 0;
  return std::min<Index>(square_tile(a), gpu ? 1024 : 192);
}

}  // namespace anole::detail::indefinite_policy
