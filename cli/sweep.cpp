#include "cli/sweep.hpp"

#include <chameleon.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

namespace anole::cli {
namespace {

constexpr std::string_view letters = "sdcz";

}  // namespace

Choice find_routine(const RunOptions& options) {
  const std::string wanted = lower_case(options.op);
  const char fallback = options.precision != 0 ? options.precision : 'd';
  std::vector<std::string> known;
  for (const Routine& routine : all_routines()) {
    std::string offered;
    for (std::size_t k = 0; k < letters.size(); ++k) {
      const char letter = letters[k];
      if (routine.by_precision.at(k) == nullptr) continue;
      if (options.precision != 0 && letter != options.precision) continue;
      const std::string name(routine.name);
      if (wanted == letter + name || (wanted == name && letter == fallback)) return {&routine, k};
      offered += letter;
    }
    if (!offered.empty()) known.push_back(fmt::format("  {:8} {}", routine.name, offered));
  }
  const std::string fault = wanted.empty() ? "must name one" : shown(options.op) + " is none";
  throw std::invalid_argument(
      fmt::format("--op {} of these routines and precisions:\n{}", fault, fmt::join(known, "\n")));
}

std::vector<std::string_view> words(std::string_view text) {
  return text.empty() ? std::vector<std::string_view>{} : split(text, ' ');
}

void Table::cell(std::string_view name, int width, const std::string& text) {
  if (human_) width = std::max(width, static_cast<int>(name.size()));
  names_.push_back(fmt::format("{:>{}}", name, human_ ? width : 0));
  cells_.push_back(fmt::format("{:>{}}", text, human_ ? width : 0));
}

void Table::cell(std::string_view name, double value) {
  cell(name, 13, fmt::format("{:e}", value));
}

void Table::end_line() {
  const char* separator = human_ ? " " : ";";
  if (std::exchange(first_, false)) fmt::print("{}\n", fmt::join(names_, separator));
  fmt::print("{}\n", fmt::join(cells_, separator));
  std::fflush(stdout);
  names_.clear();
  cells_.clear();
}

Sweep::Sweep(const RunOptions& options) : options_(options), choice_(find_routine(options)) {
  columns_ = words(choice_.routine->columns);
  columns_.insert(columns_.begin(), "nb");
  for (const auto& [name, lists] : options.lists) {
    const Parameter& known = parameter(name);
    for (const std::string& list : lists) {
      std::vector<Setting>& values = values_[known.name];
      for (const Setting& value : known.parse(list)) values.push_back(value);
      if (values.size() > most_settings) {
        throw std::invalid_argument(
            fmt::format("--{} has more than {} values", name, most_settings));
      }
    }
  }
  for (const std::string_view name : {"mode", "cond"}) {
    if (values_.contains(name)) columns_.push_back(name);
  }
  if (options.api == 1 && (options.async || options.split)) {
    throw std::invalid_argument("--api 1 has no asynchronous form");
  }
  if (options.symmetric && !options.custom.empty()) {
    throw std::invalid_argument("--custom and --symmetric each name a distribution; give only one");
  }
}

std::string Sweep::function() const {
  return fmt::format("{}{}", letters[choice_.precision], choice_.routine->name);
}

void Sweep::for_each(int ranks, custom_dist_s* table, const Visit& visit) const {
  if (ranks % options_.p != 0) {
    throw std::invalid_argument(
        fmt::format("-P {} does not divide the {} ranks", options_.p, ranks));
  }
  descend({options_, options_.p, ranks / options_.p, {}, table}, 0, visit);
}

// NOLINTNEXTLINE(misc-no-recursion): once per column
void Sweep::descend(Point point, std::size_t column, const Visit& visit) const {
  if (column == columns_.size()) return visit(point);
  const auto given = values_.find(columns_[column]);
  if (given == values_.end()) return descend(point, column + 1, visit);
  for (const Setting& value : given->second) {
    point.settings[given->first] = value;
    descend(point, column + 1, visit);
  }
}

Point Sweep::attempt(Point point) const {
  choice_.routine->by_precision.at(choice_.precision)(point);
  return point;
}

void Sweep::print_parameters(Table& table, const Point& point) const {
  const bool complex = choice_.precision >= 2;
  for (const std::string_view name : columns_) {
    const Parameter& column = parameter(name);
    const auto setting = point.settings.find(name);
    table.cell(name, column.width(complex),
               setting == point.settings.end()
                   ? "-"
                   : column.format(setting->second, complex, options_.human));
  }
}

std::optional<RankTable> rank_table(const std::string& file, int symmetric_ranks) {
  custom_dist_t* table = nullptr;
  if (file.empty() && symmetric_ranks == 0) return RankTable();
  const int status = file.empty() ? chameleon_getrankof_symmetric_init(&table, symmetric_ranks)
                                  : chameleon_getrankof_custom_init(&table, file.c_str());
  if (status != CHAMELEON_SUCCESS) return std::nullopt;
  return RankTable(table, [](custom_dist_t* t) { chameleon_getrankof_custom_destroy(&t); });
}

}  // namespace anole::cli
