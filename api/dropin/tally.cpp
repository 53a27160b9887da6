#include "api/dropin/tally.hpp"

#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string_view>

#include "api/dropin/libraries.hpp"
#include "api/dropin/verbose.hpp"

namespace anole::dropin {
namespace {

std::atomic<Tally*> newest = nullptr;
std::atomic<pid_t> counting_process = 0;  // a child of fork has its parent's counts
thread_local double accounted_seconds = 0;

double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

[[gnu::destructor]] void at_exit() { Tally::report(); }

}  // namespace

void Tally::enlist() {
  older_ = newest.exchange(this);
  if (older_ == nullptr) counting_process = getpid();
}

int Tally::least_counted() {
  constexpr int outlasts_the_clock = 64;
  return verbose() ? 0 : std::getenv(report_variable) != nullptr ? outlasts_the_clock : INT_MAX;
}

Tally::Start::Start() : time(now()), accounted(accounted_seconds) {}

void Tally::count(Outcome outcome, const Start& start) {
  const double own = now() - start.time - (accounted_seconds - start.accounted);
  accounted_seconds += own;
  ++calls_[static_cast<int>(outcome)];
  seconds_[static_cast<int>(outcome)] += own;
}

void Tally::report() {
  if (counting_process != 0 && counting_process != getpid()) return;
  const char* const path = std::getenv(report_variable);
  std::FILE* const file = path == nullptr || newest == nullptr ? nullptr : std::fopen(path, "a");
  if (file != nullptr) std::setvbuf(file, nullptr, _IOLBF, 0);  // others may append too
  std::map<std::string_view, std::array<long, 2>> totals;
  for (const Tally* tally = newest; tally != nullptr; tally = tally->older_) {
    for (int k = 0; k < outcomes; ++k) {
      const long calls = tally->calls_[k];
      if (calls == 0) continue;
      totals[tally->name][k == static_cast<int>(Outcome::Served) ? 0 : 1] += calls;
      // In microseconds, since the program's locale may have a decimal comma.
      const auto time = static_cast<long>(1e6 * tally->seconds_[k]);
      if (file != nullptr) std::fprintf(file, "%s %d %ld %ld\n", tally->name, k, calls, time);
    }
  }
  if (file != nullptr) std::fclose(file);

  if (!verbose()) return;
  for (const auto& [name, calls] : totals) {
    std::fprintf(stderr, "%s served %ld forwarded %ld\n", name.data(), calls[0], calls[1]);
  }
  if (!totals.empty()) return;
  std::fprintf(stderr, "anole: no call of %s has reached %s, which sees only shared libraries\n",
               program_invocation_short_name, file_of(&newest).c_str());
}

}  // namespace anole::dropin
