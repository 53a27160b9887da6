// Input files: options as lines of `name = values`.
#pragma once

#include <functional>
#include <string>

namespace anole::testing {

/// Returns false for a name that it does not know, and throws std::invalid_argument for a bad
/// value.
using Assign = std::function<bool(const std::string& name, const std::string& value)>;

/// Gives `assign` each line of rank 0's file, on every rank, and warns of unknown names. Throws
/// std::invalid_argument, which names the line.
void read_input(const std::string& path, const Assign& assign);

}  // namespace anole::testing
