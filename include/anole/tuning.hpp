// Where `anole tune` keeps its measurements; docs/reference/tuning-file.md gives the format.
#pragma once

#include <anole/context.hpp>
#include <string>

namespace anole {

/// The path at which contexts look for the measurements of this rank's hardware, whether or not
/// there is a file. Its stem names the hardware. Empty if the environment names no cache folder.
ANOLE_API std::string tuning_file(const Context& context);

}  // namespace anole
