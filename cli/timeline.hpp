// A picture of a trace.
#pragma once

#include <string>

namespace anole::cli {

/// Draws a file that ANOLE_TRACE named: a lane per rank and worker, a colour per kernel. The size
/// of the picture does not grow with the number of tasks. Throws an exception that names a bad
/// file.
void draw_timeline(const std::string& json_file, const std::string& svg_file);

}  // namespace anole::cli
