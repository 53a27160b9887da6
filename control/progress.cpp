#include "control/progress.hpp"

#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "control/turns.hpp"
#include "runtime/report.hpp"

namespace anole::detail {
namespace {

constexpr std::chrono::milliseconds interval(250);
constexpr double long_call = 1;      // seconds
constexpr double between_lines = 5;  // seconds, where a line cannot be redrawn
constexpr int steps = 1000;          // the callback's total

std::string clock_time(double seconds) {
  const auto whole = static_cast<Index>(std::ceil(std::min(seconds, 1e9)));
  if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::string bar(double fraction) {
  constexpr int width = 30;
  return fmt::format("[{:.<{}}] {:3}%", std::string(static_cast<int>(fraction * width), '#'), width,
                     static_cast<int>(100 * fraction));
}

}  // namespace

Progress::Progress(const runtime::Recorder& recorder)
    : recorder_(recorder), thread_([this] {
        std::unique_lock lock(mutex_);
        while (!wake_.wait_for(lock, interval, [this] { return ending_; })) tick();
      }) {}

Progress::~Progress() {
  {
    const std::lock_guard lock(mutex_);
    ending_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

Progress::Period& Progress::period() {
  if (!period_) period_ = Period{runtime::now(), recorder_.submitted()};
  return *period_;
}

double Progress::since_start(std::uint64_t count) const {
  // Tasks from before the start may still be ending.
  return static_cast<double>(
      std::max<std::int64_t>(static_cast<std::int64_t>(count - period_->before), 0));
}

void Progress::expect(double flops) {
  const std::lock_guard lock(mutex_);
  // A routine's parts may announce themselves after the whole has.
  double& expected = period().expected;
  expected = std::max(expected, since_start(recorder_.submitted()) + flops);
}

void Progress::begin_call() {
  const std::lock_guard lock(mutex_);
  period();
  ++open_calls_;
}

void Progress::end_call() {
  const std::lock_guard lock(mutex_);
  --open_calls_;
}

void Progress::begin_wait() {
  const std::lock_guard lock(mutex_);
  if (period_) period_->expected = 0;
}

void Progress::end_wait() {
  const std::lock_guard lock(mutex_);
  if (period_ && period_->shown) {
    period_->fraction = 1;
    show(fmt::format("{} in {}", bar(1), clock_time(runtime::now() - period_->start)), true);
  }
  period_.reset();
}

void Progress::tick() {
  if (!period_) return;
  const double elapsed = runtime::now() - period_->start;
  const double done = since_start(recorder_.done());
  const double submitted = since_start(recorder_.submitted());
  if (elapsed < long_call || (open_calls_ == 0 && done == submitted)) return;

  constexpr double imbalance = 1.25;  // this rank's share of what was announced is a guess
  if (open_calls_ > 0 && submitted >= imbalance * period_->expected) {
    return show(
        fmt::format("{:.2f} Gflop done in {}, still submitting", done / 1e9, clock_time(elapsed)),
        false);
  }
  const double total = std::max(submitted, period_->expected);
  period_->fraction = std::min(done / total, 1 - 0.5 / steps);
  const std::string left = done > 0 ? clock_time(elapsed * (total - done) / done) : "?";
  show(fmt::format("{} {} left", bar(period_->fraction), left), false);
}

void Progress::show(const std::string& text, bool last) {
  period_->shown = true;
  if (const auto users = callback.load()) {
    try {
      const Callback in_callback;
      users(static_cast<int>(period_->fraction * steps), steps);
    } catch (...) {
      warn("the progress callback failed: {}", Failure::caught(0).cause);
    }
  } else if (isatty(STDERR_FILENO) != 0) {
    // The cursor goes back to the margin, where any other output will overwrite the bar.
    std::fprintf(stderr, "anole: %s\033[K%c", text.c_str(), last ? '\n' : '\r');
  } else if (last || runtime::now() >= period_->last_line + between_lines) {
    period_->last_line = runtime::now();
    std::fprintf(stderr, "anole: %s\n", text.c_str());
  }
}

}  // namespace anole::detail
