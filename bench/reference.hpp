// Earlier results of `anole bench --csv`, with a first column that names the machine.
#pragma once

#include <anole/types.hpp>
#include <string>
#include <vector>

namespace anole::cli {

struct Figure {
  std::string machine, name;
  Index n;
  double gflops, ratio;
};

/// The cases that succeeded, in order. An empty path stands for docs/reference.csv, which is built
/// in, and an empty machine for all. Throws std::invalid_argument if there is none, or a bad line.
std::vector<Figure> reference_figures(const std::string& path, const std::string& machine);

}  // namespace anole::cli
