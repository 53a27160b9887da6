// `anole exec`: a program under the drop-in libraries, and a table of what they did for it.
#include <anole/config.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "api/dropin/tally.hpp"
#include "cli/commands.hpp"

namespace anole::cli {
namespace {

using dropin::Outcome;

void set_preload() {
  namespace fs = std::filesystem;
  const fs::path folder = fs::read_symlink("/proc/self/exe").parent_path().parent_path() / "lib";
  if (folder.native().find_first_of(" :") != std::string::npos) {
    throw std::invalid_argument(fmt::format(
        "the loader cannot preload from {}, which has a blank or a colon", folder.native()));
  }
  const char* const earlier = std::getenv("LD_PRELOAD");
  std::string list = earlier == nullptr ? "" : earlier;
  std::vector<const char*> interfaces{"lapack"};
#ifdef ANOLE_USE_MPI
  interfaces.push_back("scalapack");
#endif
  for (const char* interface : interfaces) {
    const std::string name = fmt::format("libanole_{}.so.{}", interface, ANOLE_SOVERSION);
    if (!fs::exists(folder / name)) {
      throw std::invalid_argument(fmt::format("{} lacks {}", folder.native(), name));
    }
    list += (list.empty() ? "" : ":") + (folder / name).native();
  }
  setenv("LD_PRELOAD", list.c_str(), 1);
}

std::atomic<pid_t> child = 0;

// The status as a shell gives it. The terminal sends its signals to the child too.
int run_to_end(std::vector<std::string> command) {
  std::vector<char*> words(command.size() + 1);
  std::ranges::transform(command, words.begin(), [](std::string& word) { return word.data(); });
  pid_t started = 0;
  if (const int error = posix_spawnp(&started, words[0], nullptr, nullptr, words.data(), environ)) {
    fmt::print(stderr, "anole: cannot run {}: {}\n", command[0], std::strerror(error));
    return error == ENOENT ? 127 : 126;
  }
  child = started;
  struct sigaction relay {};
  relay.sa_flags = SA_SIGINFO | SA_RESTART;
  relay.sa_sigaction = [](int signal, siginfo_t* from, void* /*context*/) {
    if (from->si_code != SI_KERNEL) kill(child, signal);
  };
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2}) {
    sigaction(signal, &relay, nullptr);
  }
  int status = 0;
  waitpid(started, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

const char* why_none_was_served(std::optional<Outcome> closest) {
  if (!closest) {
    return "no call with n of 64 or more was seen. The program makes none, has its BLAS linked "
           "statically, or did not exit normally";
  }
  switch (*closest) {
    case Outcome::Small: return "all calls were too small to gain; ANOLE_DROPIN_MIN sets the size";
    case Outcome::NoFaster:
      return "on this machine, the program's own library is as fast for these calls; "
             "ANOLE_DROPIN_MIN overrules that";
    case Outcome::Brief:
      return "the calls were too short to repay the start; ANOLE_DROPIN_MIN overrules that";
    case Outcome::Illegal: return "the large calls had illegal arguments";
    default:
      return "the GPU is too slow beside the cores, or the large calls are of a kind that is "
             "always forwarded";
  }
}

void print_table(std::istream& report) {
  struct Sum {
    long calls = 0;
    double seconds = 0;
  };
  std::map<std::string, std::array<Sum, 2>> rows;  // served, and passed on
  std::array<Sum, 2> total{};
  std::optional<Outcome> closest;
  std::string name;
  int number = 0;
  for (long calls = 0, microseconds = 0; report >> name >> number >> calls >> microseconds;) {
    const auto outcome = static_cast<Outcome>(number);
    closest = std::max(closest.value_or(outcome), outcome);
    for (auto* row : {&rows[name], &total}) {
      Sum& sum = row->at(outcome == Outcome::Served ? 0 : 1);
      sum.calls += calls;
      sum.seconds += 1e-6 * static_cast<double>(microseconds);
    }
  }
  const auto print = [](const std::string& routine, const std::array<Sum, 2>& row) {
    fmt::print(stderr, "{:<10}{:>10}{:>11.3f}{:>11}{:>11.3f}\n", routine, row[0].calls,
               row[0].seconds, row[1].calls, row[1].seconds);
  };
  if (closest) {
    fmt::print(stderr, "{:<10}{:>10}{:>11}{:>11}{:>11}\n", "routine", "served", "seconds",
               "passed on", "seconds");
    for (const auto& [routine, row] : rows) print(routine, row);
    print("all", total);
  }
  if (closest != Outcome::Served) {
    fmt::print(stderr, "anole: nothing was served: {}\n", why_none_was_served(closest));
  }
}

// MPI is the program's to start, so only the launcher can tell.
bool is_first_rank() {
  for (const char* name : {"OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK", "SLURM_PROCID"}) {
    if (const char* rank = std::getenv(name)) return std::strcmp(rank, "0") == 0;
  }
  return true;
}

}  // namespace

int exec(const std::vector<std::string>& command) try {
  set_preload();
  if (!is_first_rank()) return run_to_end(command);
  std::string path =
      std::filesystem::absolute(std::filesystem::temp_directory_path()) / "anole-XXXXXX";
  const int file = mkstemp(path.data());
  if (file < 0) throw std::system_error(errno, std::generic_category(), path);
  close(file);
  setenv(dropin::report_variable, path.c_str(), 1);
  const int status = run_to_end(command);
  std::ifstream report(path);
  if (child != 0) print_table(report);
  unlink(path.c_str());
  return status;
} catch (const std::exception& error) {
  fmt::print(stderr, "anole: {}\n", error.what());
  return 1;
}

}  // namespace anole::cli
