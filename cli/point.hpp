// One run of one routine: its parameters, and what came of it.
#pragma once

#include <anole/plan.hpp>
#include <array>
#include <functional>
#include <map>
#include <optional>

#include "cli/commands.hpp"
#include "cli/parameters.hpp"

struct custom_dist_s;

namespace anole::cli {

struct Point {
  const RunOptions& options;
  int p, q;
  /// Those that the user gave; the routine adds the defaults that it uses.
  std::map<std::string_view, Setting> settings;
  custom_dist_s* table = nullptr;  ///< The distribution, in place of the grid.
  Plan* plan = nullptr;            ///< Set if the call is only counted.

  double submission = 0, time = 0, flops = 0;
  int status = 0;                 ///< Of the call.
  std::vector<double> figures{};  ///< For the routine's check columns; on rank 0.
  bool passed = true;             ///< On rank 0.
  std::vector<Load> loads{};      ///< Of the call, under a plan.
  Prediction prediction{};        ///< Likewise.
};

struct Routine {
  std::string_view name;
  std::string_view columns;        ///< Its parameters after `nb`, separated by blanks.
  std::string_view check_columns;  ///< Likewise.
  std::array<std::function<void(Point&)>, 4>
      by_precision;  ///< s, d, c, z; null where there is none.
};

std::span<const Routine> all_routines();

}  // namespace anole::cli
