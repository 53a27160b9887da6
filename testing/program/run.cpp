// anole run: every combination of the parameters, a line each.
#include <chameleon.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "point.hpp"

namespace anole::testing {
namespace {

constexpr std::string_view letters = "sdcz";

struct Choice {
  const Routine* routine;
  std::size_t precision;
};

Choice find_routine(const RunOptions& options) {
  const std::string wanted = lower_case(options.op);
  const char fallback = options.precision != 0 ? options.precision : 'd';
  std::vector<std::string> known;
  for (const auto family : {blas_routines, cholesky_routines, elementwise_routines}) {
    for (const Routine& routine : family()) {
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
  }
  throw std::invalid_argument(fmt::format("--op '{}' is none of these routines and precisions:\n{}",
                                          options.op, fmt::join(known, "\n")));
}

std::vector<std::string_view> words(std::string_view text) {
  return text.empty() ? std::vector<std::string_view>{} : split(text, ' ');
}

// Prints the header before the first line.
class Table {
 public:
  explicit Table(bool human) : human_(human) {}

  void cell(std::string_view name, int width, const std::string& text) {
    if (human_) width = std::max(width, static_cast<int>(name.size()));
    names_.push_back(fmt::format("{:>{}}", name, human_ ? width : 0));
    cells_.push_back(fmt::format("{:>{}}", text, human_ ? width : 0));
  }
  void cell(std::string_view name, double value) { cell(name, 13, fmt::format("{:e}", value)); }

  void end_line() {
    const char* separator = human_ ? " " : ";";
    if (std::exchange(first_, false)) fmt::print("{}\n", fmt::join(names_, separator));
    fmt::print("{}\n", fmt::join(cells_, separator));
    std::fflush(stdout);
    names_.clear();
    cells_.clear();
  }

 private:
  bool human_;
  bool first_ = true;
  std::vector<std::string> names_, cells_;
};

class Sweep {
 public:
  explicit Sweep(const RunOptions& options)
      : options_(options), choice_(find_routine(options)), table_(options.human) {
    columns_ = words(choice_.routine->columns);
    columns_.insert(columns_.begin(), "nb");
    for (const auto& [name, lists] : options.lists) {
      const Parameter& known = parameter(name);
      for (const std::string& list : lists) {
        for (const Setting& value : known.parse(list)) values_[known.name].push_back(value);
      }
    }
    if (options.api == 1 && (options.async || options.split)) {
      throw std::invalid_argument("--api 1 has no asynchronous form");
    }
  }

  /// Returns the number of failures.
  int run() {
    const int ranks = CHAMELEON_Comm_size();
    if (ranks % options_.p != 0) {
      throw std::invalid_argument(
          fmt::format("-P {} does not divide the {} ranks", options_.p, ranks));
    }
    visit({options_, options_.p, ranks / options_.p, {}}, 0);
    return failures_;
  }

 private:
  // NOLINTNEXTLINE(misc-no-recursion): once per column
  void visit(Point point, std::size_t column) {
    if (column == columns_.size()) return repeat(point);
    const auto given = values_.find(columns_[column]);
    if (given == values_.end()) return visit(point, column + 1);
    for (const Setting& value : given->second) {
      point.settings[given->first] = value;
      visit(point, column + 1);
    }
  }

  void repeat(const Point& start) {
    const auto attempt = [&] {
      Point point = start;
      choice_.routine->by_precision.at(choice_.precision)(point);
      return point;
    };
    if (id_ == 0 && !options_.no_warmup) {
      RunOptions unchecked = options_;
      unchecked.check = false;
      Point warmup{unchecked, start.p, start.q, start.settings};
      choice_.routine->by_precision.at(choice_.precision)(warmup);
    }
    for (int k = 0; k < options_.iterations; ++k, ++id_) {
      const Point point = attempt();
      if (point.status != 0 || !point.passed) ++failures_;
      if (CHAMELEON_Comm_rank() == 0) print(point);
    }
  }

  void print(const Point& point) {
    const bool complex = choice_.precision >= 2;
    table_.cell("Id", 3, std::to_string(id_));
    table_.cell("Function", 12,
                fmt::format("{}{}", letters[choice_.precision], choice_.routine->name));
    table_.cell("threads", 3, std::to_string(CHAMELEON_GetThreadNbr()));
    table_.cell("gpus", 3, std::to_string(CHAMELEON_GetGpuNbr()));
    table_.cell("P", 3, std::to_string(point.p));
    table_.cell("Q", 3, std::to_string(point.q));
    table_.cell("mtxfmt", 3, std::to_string(options_.format));
    for (const std::string_view name : columns_) {
      const Parameter& column = parameter(name);
      const auto setting = point.settings.find(name);
      table_.cell(name, column.width(complex),
                  setting == point.settings.end()
                      ? "-"
                      : column.format(setting->second, complex, options_.human));
    }
    table_.cell("tsub", point.submission);
    table_.cell("time", point.time);
    table_.cell("gflops", point.status != 0  ? -1
                          : point.flops == 0 ? 0
                                             : 1e-9 * point.flops / point.time);
    if (options_.check) {
      std::size_t k = 0;
      for (const std::string_view name : words(choice_.routine->check_columns)) {
        table_.cell(name, k < point.figures.size() ? point.figures[k++] : std::nan(""));
      }
      table_.cell("RETURN", 7, point.status == 0 && point.passed ? "SUCCESS" : "FAILED");
    }
    table_.end_line();
  }

  const RunOptions& options_;
  Choice choice_;
  Table table_;
  std::vector<std::string_view> columns_;
  std::map<std::string_view, std::vector<Setting>> values_;
  int id_ = 0, failures_ = 0;
};

}  // namespace

int run(const RunOptions& options) {
  Sweep sweep(options);
  if (CHAMELEON_Init(options.force_gpu ? 0 : options.threads, options.gpus) != 0) return 1;
  if (options.generic) CHAMELEON_Enable(CHAMELEON_GENERIC);
  const int failures = sweep.run();
  CHAMELEON_Finalize();
  return std::min(failures, 255);  // an exit status has 8 bits
}

}  // namespace anole::testing
