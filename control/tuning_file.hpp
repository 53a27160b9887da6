// Reads what `anole tune` has stored. docs/tuning.md gives the format, which is here to stay.
#pragma once

#include "control/tuning.hpp"
#include "runtime/placement.hpp"

namespace anole::detail {

struct Tuning {
  runtime::Measured measured{};                                     ///< Of this rank's hardware.
  std::vector<TunedTile> cpu_tiles{}, gpu_tiles{}, opencl_tiles{};  ///< The same on all ranks.
  std::string source = "none";                                      ///< For people.
};

/// Collective. A file that cannot be used costs a warning, and no more.
Tuning load_tuning(const runtime::Communicator& communicator, const runtime::Share& share);

}  // namespace anole::detail
