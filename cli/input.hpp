// Input files: options as lines of `name = values`.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace anole::cli {

/// Rank 0's file, on every rank. Throws std::invalid_argument.
std::string contents(const std::string& path);

/// Gives `visit` each line of a file's text, and adds its place to any std::invalid_argument.
using Visit = std::function<void(const std::string& place, std::string_view line)>;
void for_each_line(const std::string& path, std::string_view text, const Visit& visit);

/// Returns false for a name that it does not know, and throws std::invalid_argument for a bad
/// value.
using Assign = std::function<bool(const std::string& name, const std::string& value)>;

/// Gives `assign` each line of rank 0's file, on every rank, and warns of unknown names. Throws
/// std::invalid_argument, which names the line.
void read_input(const std::string& path, const Assign& assign);

/// `16,384` is a legal list, but may have been meant as one number. Rank 0 says how it is read.
void warn_of_thousands(const std::string& name, std::string_view list);

}  // namespace anole::cli
