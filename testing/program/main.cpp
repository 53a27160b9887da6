// The command line of `anole`, which also answers to the names chameleon_{s,d,c,z}testing.
#include <anole/mpi.h>
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <climits>
#include <filesystem>

#include "commands.hpp"
#include "parameters.hpp"

namespace anole::testing {
namespace {

CLI::Range at_least(int least) { return {least, INT_MAX}; }

void add_workers(CLI::App& app, int& threads, int& gpus) {
  app.add_option("-t,--threads", threads, "CPU workers per rank; -1 for all")->check(at_least(-1));
  app.add_option("-g,--gpus", gpus, "GPUs per rank; -1 for all")->check(at_least(-1));
}

void add_run_options(CLI::App& app, RunOptions& o) {
  app.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  app.add_option("-o,--op", o.op, "The routine, such as zpotrf; 'help' lists them");
  app.add_flag("-H,--human", o.human, "Aligned columns, in place of CSV");
  app.add_flag("-c,--check", o.check, "Check the result on rank 0, against BLAS and LAPACK");
  app.add_flag("-w,--nowarmup", o.no_warmup, "Skip the unprinted first run");
  app.add_flag("-s,--async", o.async, "Call the _Tile_Async form");
  app.add_flag("-S,--splitsub", o.split, "Submit all tasks, then run them; implies --async");
  app.add_flag("--forcegpu", o.force_gpu, "Start no CPU worker");
  app.add_flag("--generic", o.generic, "Compute each tile on the rank that owns it");
  add_workers(app, o.threads, o.gpus);
  app.add_option("-P,--P", o.p, "Rows of the grid of ranks")->check(at_least(1));
  app.add_option("-l,--niter", o.iterations, "Runs of each combination")->check(at_least(1));
  app.add_option("-F,--mtxfmt", o.format, "Memory: 0 one block per rank, 1 per tile")
      ->check(CLI::Range(0, 1));
  app.add_option("--api", o.api, "0 descriptors, 1 LAPACK layout")->check(CLI::Range(0, 1));
  for (const Parameter& parameter : parameters()) {
    const std::string name(parameter.name);
    const std::string flags =
        parameter.letter == 0 ? "--" + name : fmt::format("-{},--{}", parameter.letter, name);
    app.add_option(flags, o.lists[name], std::string(parameter.meaning))
        ->allow_extra_args(false)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
        ->group("Lists, as a,b,c or start:end[:step]; all combinations run");
  }
}

void add_bench_options(CLI::App& app, BenchOptions& o) {
  app.add_option("cases", o.cases, "Names of cases; by default, all that this machine can run");
  app.add_flag("--list", o.list, "List the cases");
  app.add_flag("--csv", o.csv, "CSV, in place of a table");
  app.add_option("-l,--niter", o.repeats, "Timed runs of each contender")->check(at_least(1));
  app.add_option("-n,--n", o.n, "The order, in place of each case's own")->check(at_least(1));
  app.add_option("-b,--nb", o.tile, "The tile size, in place of the default")->check(at_least(1));
  app.add_option("-t,--threads", o.threads, "CPU workers; -1 for all")->check(at_least(-1));
}

// 's', 'd', 'c' or 'z' under one of the test drivers' names; otherwise 0.
char precision_in_name(const std::string& program) {
  for (const char letter : {'s', 'd', 'c', 'z'}) {
    if (program == fmt::format("chameleon_{}testing", letter)) return letter;
  }
  return 0;
}

// MPI outlives the contexts, of which `bench` starts several.
int within_mpi(const std::string& program, const std::function<int()>& command) {
#ifdef ANOLE_USE_MPI
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_MULTIPLE, &provided);
#endif
  int status = 1;
  try {
    status = command();
  } catch (const std::invalid_argument& error) {
    fmt::print(stderr, "{}: {}\n", program, error.what());
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}: {}\n", program, error.what());
    return 1;  // perhaps on this rank alone, so it must not wait for the others
  }
#ifdef ANOLE_USE_MPI
  MPI_Finalize();
#endif
  return status;
}

int dispatch(int argc, char** argv) {
  const std::string program = std::filesystem::path(argv[0]).filename();
  CLI::App app("Checks and times Anole's routines.", program);
  RunOptions run_options;
  BenchOptions bench_options;
  run_options.precision = precision_in_name(program);
  if (run_options.precision != 0) {
    run_options.gpus = 0;
    add_run_options(app, run_options);
  } else {
    app.set_version_flag("--version", ANOLE_VERSION);
    app.require_subcommand(1);
    add_run_options(*app.add_subcommand("run", "Check and time a routine"), run_options);
    add_bench_options(*app.add_subcommand("bench", "Time named cases beside their peers"),
                      bench_options);
    add_workers(*app.add_subcommand("info", "Show the build, the workers and their binding"),
                run_options.threads, run_options.gpus);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 1;
  }

  const std::string command =
      app.get_subcommands().empty() ? "run" : app.get_subcommands()[0]->get_name();
  return within_mpi(program, [&] {
    if (command == "run") return run(run_options);
    return command == "bench" ? bench(bench_options) : info(run_options.threads, run_options.gpus);
  });
}

}  // namespace
}  // namespace anole::testing

// NOLINTNEXTLINE(bugprone-exception-escape): only from a mistake in declaring the options
int main(int argc, char** argv) { return anole::testing::dispatch(argc, argv); }
