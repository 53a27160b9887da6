#include "reference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <sstream>

#include "input.hpp"

namespace anole::testing {
namespace {

constexpr std::string_view built_in =
#include "reference.inc"
    ;

constexpr std::string_view header = "machine,case,n,nb,peer,peer_s,anole_s,gflops,ratio,check";

template <class Number>
Number number(const std::string& cell, Number least, Number most) {
  Number value = 0;
  const char* end = cell.data() + cell.size();
  const auto [stop, error] = std::from_chars(cell.data(), end, value);
  if (error == std::errc() && stop == end && least <= value && value <= most) return value;
  throw std::invalid_argument(
      fmt::format("'{:.40}' is not a number from {} to {}", cell, least, most));
}

}  // namespace

std::vector<Figure> reference_figures(const std::string& path, const std::string& machine) {
  const std::string source = path.empty() ? "the built-in reference" : path;
  std::vector<Figure> figures;
  const auto read = [&](const std::string& /*place*/, std::string_view line) {
    std::istringstream rest{std::string(line)};
    std::vector<std::string> cells;
    for (std::string cell; std::getline(rest, cell, ',');) cells.push_back(cell);
    if (cells.empty()) return;
    if (std::ssize(cells) != std::ranges::count(header, ',') + 1) {
      throw std::invalid_argument(fmt::format("the columns must be {}", header));
    }
    if (cells[9] != "SUCCESS" || (!machine.empty() && cells[0] != machine)) return;
    figures.push_back({cells[0], cells[1], number(cells[2], 1, 1 << 30), number(cells[7], 0.0, 1e9),
                       number(cells[8], 1e-3, 1e3)});
  };
  for_each_line(source, path.empty() ? std::string(built_in) : contents(path), read);
  if (figures.empty()) {
    throw std::invalid_argument(
        fmt::format("{} has no figures{}{}", source, machine.empty() ? "" : " of ", machine));
  }
  return figures;
}

}  // namespace anole::testing
