// Reads what `anole tune` has stored. docs/reference/tuning-file.md gives the stable format.
#pragma once

#include "control/tuning.hpp"
#include "runtime/placement.hpp"

namespace anole::detail {

struct Tuning {
  runtime::Measured measured{};                                     ///< Of this rank's hardware.
  std::vector<TunedTile> cpu_tiles{}, gpu_tiles{}, opencl_tiles{};  ///< The same on all ranks.
  std::string source = "none";                                      ///< For people.
};

struct StoredTuning {
  std::string hardware;
  Tuning tuning;
};

/// Throws an Error, with the reason, unless the text is a sound file of a known version.
StoredTuning parse_tuning(const std::string& text);

/// Collective. A file that cannot be used costs a warning, and no more.
Tuning load_tuning(const runtime::Communicator& communicator, const runtime::RankResources& share);

}  // namespace anole::detail
