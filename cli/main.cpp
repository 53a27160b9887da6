// The command line of `anole`, which also answers to the names chameleon_{s,d,c,z}testing.
#include <anole/mpi.h>
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <climits>
#include <filesystem>

#include "cli/commands.hpp"
#include "cli/input.hpp"
#include "cli/parameters.hpp"
#include "cli/sweep.hpp"

namespace anole::cli {
namespace {

// CLI11 by itself would read 010 as eight.
CLI::Validator decimal(int least, int most = INT_MAX) {
  const auto rewrite = [=](std::string& text) {
    std::string_view digits = trimmed(text);
    if (digits.starts_with('+')) digits.remove_prefix(1);
    const std::optional<int> value = integer<int>(digits);
    if (!value || *value < least || *value > most) {
      return fmt::format("{} is not an integer from {} to {}", shown(text), least, most);
    }
    text = std::to_string(*value);
    return std::string();
  };
  return {rewrite, most == INT_MAX ? fmt::format("{} or more", least)
                                   : fmt::format("{} to {}", least, most)};
}

void add_workers(CLI::App& app, int& threads, int& gpus) {
  app.add_option("-t,--threads", threads, "CPU workers per rank; -1 for all")
      ->transform(decimal(-1));
  app.add_option("-g,--gpus", gpus, "GPUs per rank; -1 for all")->transform(decimal(-1));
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
  app.add_flag("-T,--trace", o.trace, "Trace the timed calls, to ANOLE_TRACE or anole-trace.json");
  app.add_option("--timeline", o.timeline, "Draw the timed calls in this SVG file");
  app.add_flag("--profile", o.profile, "Print statistics of the timed calls");
  add_workers(app, o.threads, o.gpus);
  app.add_option("-P,--P", o.p, "Rows of the grid of ranks")->transform(decimal(1));
  app.add_option("-l,--niter", o.iterations, "Runs of each combination")->transform(decimal(1));
  app.add_option("-F,--mtxfmt", o.format, "Memory: 0 one block per rank, 1 per tile, 2 out of core")
      ->transform(decimal(0, 2));
  app.add_option("--custom", o.custom, "A file with a table of ranks, in place of the grid");
  app.add_flag("--symmetric", o.symmetric, "The symmetric distribution, in place of the grid");
  app.add_option("--api", o.api, "0 descriptors, 1 LAPACK layout")->transform(decimal(0, 1));
  const auto named = [](const std::string& path) {
    return path.empty() ? "the path is empty" : "";
  };
  for (std::size_t k = 0; k < o.loads.size(); ++k) {
    app.add_option(fmt::format("--load{}", "ABC"[k]), o.loads.at(k),
                   "A .npy or Matrix Market file for that operand, which also gives its sizes")
        ->check(named)
        ->group("Files");
  }
  for (std::size_t k = 0; k < o.saves.size(); ++k) {
    app.add_option(fmt::format("--save{}", "ABCW"[k]), o.saves.at(k),
                   k < o.loads.size() ? "A .npy file for that operand, after the call"
                                      : "A .npy file for the eigenvalues or singular values")
        ->check(named)
        ->group("Files");
  }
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

void add_plan_options(CLI::App& app, PlanOptions& o) {
  app.add_option("-N,--ranks", o.ranks, "The number of ranks to plan for")->transform(decimal(1));
  app.add_option("--grids", o.grids, "Which other distributions to show")
      ->transform(CLI::IsMember({"none", "best", "all"}, CLI::ignore_case));
  app.add_flag("--per-rank", o.per_rank, "Add a line for each rank");
  app.add_option("--rank", o.cluster.only_rank, "Follow this rank alone, and time its submission")
      ->transform(decimal(0));
  app.add_option("--per-host", o.cluster.ranks_per_host, "Ranks on each host (4)")
      ->transform(decimal(1));
  const auto add_figure = [&](const char* name, double& figure, double unit, const char* meaning) {
    app.add_option_function<double>(
        name, [&figure, unit](double x) { figure = x * unit; }, meaning);
  };
  add_figure("--gflops", o.cluster.flops, 1e9,
             "Gflop/s of one GPU (50000), or else of one core (30)");
  add_figure("--bandwidth", o.cluster.bandwidth, 1e9, "GB/s out of a host, and into it (50)");
  add_figure("--latency", o.cluster.latency, 1e-6, "Microseconds between hosts (5)");
  app.add_flag("--tcp", o.cluster.tcp, "Handshakes wait behind the data that goes their way");
}

// A line of an input file acts as its option does, after the command line. `plan` may be null.
bool apply_line(const std::string& name, const std::string& value, RunOptions& run,
                PlanOptions* plan) {
  if (lower_case(name) == "file") throw std::invalid_argument("an input file cannot name another");
  for (const Parameter& parameter : parameters()) {
    if (lower_case(parameter.name) != lower_case(name)) continue;
    static_cast<void>(parameter.parse(value));  // while the line is known
    run.lists[std::string(parameter.name)].push_back(value);
    return true;
  }
  CLI::App app;
  app.set_help_flag();
  add_run_options(app, run);
  if (plan != nullptr) add_plan_options(app, *plan);
  for (const CLI::Option* option : app.get_options()) {
    const std::string& known = option->get_lnames().front();
    if (lower_case(known) != lower_case(name)) continue;
    try {
      app.parse(std::vector{fmt::format("--{}={}", known, value)});
    } catch (const CLI::ParseError& error) {
      throw std::invalid_argument(error.what());
    }
    if (known == "op") find_routine(run);
    return true;
  }
  return false;
}

void add_bench_options(CLI::App& app, BenchOptions& o) {
  app.add_option("cases", o.cases, "Names of cases; by default, all that this machine can run");
  CLI::Option* list = app.add_flag("--list", o.list, "List the cases");
  app.add_flag("--csv", o.csv, "CSV, in place of a table");
  CLI::Option* compare = app.add_option("--compare", o.reference,
                                        "Compare with reference figures: built in, or a file's")
                             ->expected(0, 1);
  app.callback([&o, compare] { o.compare = compare->count() > 0; });
  app.add_option("--machine", o.machine, "Whose reference figures")->needs(compare);
  app.add_option("-l,--niter", o.repeats, "Timed runs of each contender")->transform(decimal(1));
  app.add_option("-n,--n", o.n, "The order, in place of each case's own")->transform(decimal(1));
  CLI::Option* tile = app.add_option("-b,--nb", o.tile, "The tile size, in place of the default")
                          ->transform(decimal(1));
  CLI::Option* sweep =
      app.add_flag("--sweep", o.sweep,
                   "Time the common routines, or those named, at all shapes and at orders up to n")
          ->excludes(list, compare, tile);
  app.add_option("--from", o.from, "The sweep's smallest order")
      ->transform(decimal(1))
      ->needs(sweep);
  app.add_option("-g,--gpus", o.gpus, "0 for a sweep on the cores")
      ->transform(decimal(0, 1))
      ->needs(sweep);
  app.add_option("-t,--threads", o.threads, "CPU workers; -1 for all")->transform(decimal(-1));
}

void add_tune_options(CLI::App& app, TuneOptions& o) {
  app.add_option("--seconds", o.seconds, "About how long it may take (120)")
      ->transform(decimal(1, 3600));
  app.add_option("-t,--threads", o.threads, "CPU workers; -1 for all")->transform(decimal(-1));
}

// 's', 'd', 'c' or 'z' under one of the test drivers' names; otherwise 0.
char precision_in_name(const std::string& program) {
  for (const char letter : {'s', 'd', 'c', 'z'}) {
    if (program == fmt::format("chameleon_{}testing", letter)) return letter;
  }
  return 0;
}

// MPI outlives the contexts, of which `bench` and `tune` start several.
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
  // CLI11 would take some of another program's arguments apart.
  const std::vector<std::string> words(argv + 1, argv + argc);
  const int first = argc > 2 && words[1] == "--" ? 2 : 1;
  if (argc > first + 1 && words[0] == "exec" && (first == 2 || !words[1].starts_with('-'))) {
    return exec({words.begin() + first, words.end()});
  }
  CLI::App app("Checks and times Anole's routines.", program);
  RunOptions run_options;
  PlanOptions plan_options;
  BenchOptions bench_options;
  TuneOptions tune_options;
  std::vector<std::string> files;
  const auto add_options = [&](CLI::App* command) {
    add_run_options(*command, run_options);
    command->add_option("-f,--file", files, "A file of more options, as lines of 'name = values'")
        ->allow_extra_args(false)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    return command;
  };
  run_options.precision = precision_in_name(program);
  if (run_options.precision != 0) {
    run_options.gpus = 0;
    add_options(&app);
  } else {
    app.set_version_flag("--version", ANOLE_VERSION);
    app.require_subcommand(1);
    add_options(app.add_subcommand("run", "Check and time a routine"));
    add_plan_options(*add_options(app.add_subcommand(
                         "plan", "Predict a run's time, messages and memory, without running it")),
                     plan_options);
    add_bench_options(*app.add_subcommand("bench", "Time named cases beside their peers"),
                      bench_options);
    add_tune_options(
        *app.add_subcommand("tune", "Measure this host, for the defaults of later runs"),
        tune_options);
    add_workers(*app.add_subcommand("info", "Show the build, the workers and their binding"),
                run_options.threads, run_options.gpus);
    add_workers(
        *app.add_subcommand("doctor", "Check a launch on this site, and say what to change"),
        run_options.threads, run_options.gpus);
    app.add_subcommand("exec", "Run a program with its BLAS, LAPACK and ScaLAPACK calls served")
        ->add_option("command", "The program and its arguments, after --")
        ->required();
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 1;
  }

  const std::string command =
      app.get_subcommands().empty() ? "run" : app.get_subcommands()[0]->get_name();
  return within_mpi(program, [&] {
    for (const std::string& file : files) {
      read_input(file, [&](const std::string& name, const std::string& value) {
        return apply_line(name, value, run_options, command == "plan" ? &plan_options : nullptr);
      });
    }
    for (const char* size : {"m", "n", "k"}) {
      for (const std::string& list : run_options.lists[size]) warn_of_thousands(size, list);
    }
    if (command == "run") return run(run_options);
    if (command == "plan") return plan(run_options, plan_options);
    if (command == "tune") return tune(tune_options);
    if (command == "doctor") return doctor(run_options.threads, run_options.gpus);
    if (command == "bench")
      return bench_options.sweep ? bench_sweep(bench_options) : bench(bench_options);
    return info(run_options.threads, run_options.gpus);
  });
}

}  // namespace

void require_one_rank(const std::string& command) {
  int ranks = 1;
#ifdef ANOLE_USE_MPI
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
#endif
  if (ranks > 1) throw std::invalid_argument(command + " runs on one rank");
}

}  // namespace anole::cli

// NOLINTNEXTLINE(bugprone-exception-escape): only from a mistake in declaring the options
int main(int argc, char** argv) { return anole::cli::dispatch(argc, argv); }
