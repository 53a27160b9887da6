// What `anole run` and `anole plan` share: the routine, the combinations of its parameters, the
// distribution, and the table of results.
#pragma once

#include <functional>
#include <memory>

#include "cli/point.hpp"

namespace anole::cli {

struct Choice {
  const Routine* routine;
  std::size_t precision;
};

/// Throws std::invalid_argument, which lists the routines.
Choice find_routine(const RunOptions& options);

/// The names in one of a Routine's lists.
std::vector<std::string_view> words(std::string_view text);

/// Prints the header before the first line.
class Table {
 public:
  explicit Table(bool human) : human_(human) {}

  void cell(std::string_view name, int width, const std::string& text);
  void cell(std::string_view name, double value);
  void end_line();

 private:
  bool human_;
  bool first_ = true;
  std::vector<std::string> names_, cells_;
};

class Sweep {
 public:
  using Visit = std::function<void(const Point&)>;

  /// Throws std::invalid_argument for a bad option.
  explicit Sweep(const RunOptions& options);

  [[nodiscard]] const Routine& routine() const { return *choice_.routine; }
  /// The routine's name, with its precision.
  [[nodiscard]] std::string function() const;

  /// Visits every combination; the leftmost column varies slowest.
  void for_each(int ranks, custom_dist_s* table, const Visit& visit) const;
  /// Calls the routine, and returns the point with its results.
  [[nodiscard]] Point attempt(Point point) const;
  void print_parameters(Table& table, const Point& point) const;

 private:
  void descend(Point point, std::size_t column, const Visit& visit) const;

  const RunOptions& options_;
  Choice choice_;
  std::vector<std::string_view> columns_;
  std::map<std::string_view, std::vector<Setting>> values_;
};

using RankTable = std::shared_ptr<custom_dist_s>;

/// The table in `file`, or else the symmetric one; null with no file and 0 ranks. Nothing after an
/// error, which the library has printed.
std::optional<RankTable> rank_table(const std::string& file, int symmetric_ranks);

}  // namespace anole::cli
