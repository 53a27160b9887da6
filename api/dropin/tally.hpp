// What became of a routine's calls, for ANOLE_VERBOSE and for `anole exec`.
#pragma once

#include <array>
#include <atomic>

namespace anole::dropin {

/// Of those that are not served, a later one came closer.
enum class Outcome {
  Small,     ///< Below the least size.
  NoFaster,  ///< On this machine.
  Brief,     ///< It would not repay the start.
  Illegal,   ///< The next library has said so.
  Declined,  ///< By libanole.
  Served,
};
inline constexpr int outcomes = static_cast<int>(Outcome::Served) + 1;

/// Names a file. At exit, each process appends a line for each routine and outcome: the name, the
/// outcome's number, the calls and their microseconds.
inline constexpr auto report_variable = "ANOLE_DROPIN_REPORT";

class Tally {
 public:
  constexpr explicit Tally(const char* name) : name(name) {}

  /// Comes once, before the first call.
  void enlist();
  /// Calls with a smaller `n` need not be counted.
  static int least_counted();

  struct Start {
    Start();
    double time, accounted;
  };
  /// A call's time leaves out that of the counted calls within it.
  void count(Outcome outcome, const Start& start);

  static void report();

  const char* const name;

 private:
  std::array<std::atomic<long>, outcomes> calls_{};
  std::array<std::atomic<double>, outcomes> seconds_{};
  Tally* older_ = nullptr;
};

}  // namespace anole::dropin
