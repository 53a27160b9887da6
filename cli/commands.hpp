// The subcommands. Each returns the exit status, and throws an exception that names a bad option.
#pragma once

#include <anole/plan.hpp>
#include <array>
#include <map>
#include <string>
#include <vector>

namespace anole::cli {

struct RunOptions {
  std::string op;
  char precision = 0;  ///< Fixed by the program's name; 0 if `op` may choose.
  int threads = -1, gpus = -1, p = 1, iterations = 1, format = 0, api = 0;
  bool human = false, check = false, no_warmup = false, async = false, split = false;
  bool force_gpu = false, generic = false;
  bool trace = false, profile = false;  ///< Of the timed calls alone.
  std::string timeline;                 ///< The file for a picture of the trace, or empty.
  std::string custom;                   ///< The file of a distribution, or empty.
  bool symmetric = false;
  std::array<std::string, 3> loads;  ///< The files of A, B and C, or empty.
  std::array<std::string, 4> saves;  ///< Likewise, and then that of the list of values.
  std::map<std::string, std::vector<std::string>> lists;  ///< As typed, by parameter.

  [[nodiscard]] bool loads_any() const { return loads != decltype(loads){}; }
  [[nodiscard]] bool saves_any() const { return saves != decltype(saves){}; }
};
int run(RunOptions options);

struct PlanOptions {
  int ranks = 0;
  std::string grids = "best";  ///< Which others to show: none, best or all.
  bool per_rank = false;
  Cluster cluster;
};
int plan(const RunOptions& run_options, const PlanOptions& options);

struct BenchOptions {
  std::vector<std::string> cases;
  int repeats = 5;
  int n = 0, tile = 0, threads = -1;
  bool csv = false, list = false;
  bool sweep = false;
  int from = 0, gpus = -1;  ///< Of the sweep, whose largest order is `n`.
  bool compare = false;
  std::string reference;  ///< The file to compare with, or empty for the built-in figures.
  std::string machine;    ///< Whose figures; or empty for the first that has each case.
};
int bench(const BenchOptions& options);
int bench_sweep(const BenchOptions& options);

struct TuneOptions {
  int seconds = 120, threads = -1;
};
int tune(const TuneOptions& options);

/// Runs a program, and leaves MPI to it. It prints its own errors.
int exec(const std::vector<std::string>& command);

int info(int threads, int gpus);
int doctor(int threads, int gpus);

/// Throws if the program was started on several ranks.
void require_one_rank(const std::string& command);

}  // namespace anole::cli
