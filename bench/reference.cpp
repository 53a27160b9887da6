#include "bench/reference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <sstream>

#include "cli/input.hpp"
#include "cli/parameters.hpp"

namespace anole::cli {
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
  throw std::invalid_argument(fmt::format("{} is not {} from {} to {}", shown(cell),
                                          std::is_integral_v<Number> ? "an integer" : "a number",
                                          least, most));
}

// Spreadsheets and R may put quotes around a cell.
std::vector<std::string> cells_of(std::string_view line) {
  std::istringstream rest(std::string(line) + ',');
  std::vector<std::string> cells;
  for (std::string cell; std::getline(rest, cell, ',');) cells.emplace_back(trimmed(cell, " \t\""));
  return cells;
}

// Throws for a line that is neither a result nor the header, so that no figure is lost in silence.
bool is_success(std::vector<std::string> cells) {
  const std::vector<std::string> names = cells_of(header);
  while (cells.size() > names.size() && cells.back().empty()) cells.pop_back();
  if (cells.size() != names.size()) {
    throw std::invalid_argument(
        fmt::format("the columns must be {}; commas divide this line into {}, not {}", header,
                    cells.size(), names.size()));
  }
  const std::string check = lower_case(cells.back());
  if (check == "success") return true;
  if (check == "failed" || check == "slow" || check.starts_with("skipped")) return false;
  // The first cell is left out, as a machine's name may have been put before every line.
  if (std::ranges::equal(std::span(cells).subspan(1), std::span(names).subspan(1), {}, lower_case))
    return false;
  if (check == names.back())
    throw std::invalid_argument(fmt::format("the header must be {}", header));
  throw std::invalid_argument(fmt::format(
      "the last cell, {}, is not SUCCESS, FAILED, SLOW or skipped, nor is this line the header {}",
      shown(cells.back()), header));
}

}  // namespace

std::vector<Figure> reference_figures(const std::string& path, const std::string& machine) {
  const std::string source = path.empty() ? "the built-in reference" : path;
  std::vector<Figure> figures;
  const auto read = [&](const std::string& /*place*/, std::string_view line) {
    if (trimmed(line, " \t,\"").empty()) return;
    const std::vector<std::string> cells = cells_of(line);
    if (!is_success(cells) || (!machine.empty() && cells[0] != machine)) return;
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

}  // namespace anole::cli
