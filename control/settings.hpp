// What the user can choose, through the environment or through the C interface.
#pragma once

#include <anole/context.hpp>
#include <string>

namespace anole::detail {

enum class GemmAlgorithm { Auto, KeepA, KeepB, KeepC };

struct Settings {
  bool serial = false, check = false, reproducible = false;
  Index tile_size = 0;  ///< 0 follows the hardware and the problem.
  int lookahead = 1;
  Math math = Math::Auto;
  /// The shortest side of an output tile that int8 takes; 0 takes all products, even on cores.
  int int8_min = 1024;
  bool direct_calls = true;
  bool tournament = false;  ///< How LU picks the pivots of a panel that spans ranks.
  bool generic = false;     ///< Never move a computation away from its output's owner.
  bool in_place = true;  ///< LAPACK-layout calls work on the caller's array, not on a tiled copy.
  // What is observed from the start. Rank 0's values count.
  std::string trace_file{};     ///< Empty for no trace.
  int trace_limit = 1'000'000;  ///< Tasks, over all ranks.
  bool statistics = false, progress = false;
  bool show_groups = false;
  int inner_block = 48;  ///< Programs set it and read it back; no routine depends on it.
  bool tree_householder = false;
  int householder_size = 4;

  /// Also switches warnings and remarks on or off.
  static Settings from_environment();

  /// A line for each setting that shapes the task stream, for the ranks to compare.
  [[nodiscard]] std::string shared() const;
};

/// CHAMELEON_GEMM_ALGO, which is read at each call.
GemmAlgorithm gemm_algorithm();

/// As Settings::shared, for the variables.
std::string shared_variables();

}  // namespace anole::detail
