// anole run: every combination of the parameters, a line each.
#include <chameleon.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "cli/sweep.hpp"
#include "cli/timeline.hpp"
#include "cli/variable.hpp"

namespace anole::cli {
namespace {

class Runner {
 public:
  explicit Runner(const RunOptions& options)
      : options_(options), sweep_(options), table_(options.human) {}

  /// Returns the number of failures.
  int run() {
    const int ranks = CHAMELEON_Comm_size();
    const auto distribution = rank_table(options_.custom, options_.symmetric ? ranks : 0);
    if (!distribution) return 1;
    sweep_.for_each(ranks, distribution->get(), [this](const Point& point) { repeat(point); });
    return failures_;
  }

 private:
  void repeat(const Point& start) {
    const bool has_files = options_.loads_any() || options_.saves_any();
    if (id_ == 0 && !options_.no_warmup && !has_files) {
      RunOptions unchecked = options_;
      unchecked.check = unchecked.trace = unchecked.profile = false;
      static_cast<void>(sweep_.attempt({unchecked, start.p, start.q, start.settings, start.table}));
    }
    for (int k = 0; k < options_.iterations; ++k, ++id_) {
      const Point point = sweep_.attempt(start);
      if (point.status != 0 || !point.passed) ++failures_;
      if (CHAMELEON_Comm_rank() != 0) continue;
      print(point);
      if (has_files && point.status > 0) {
        fmt::print(stderr,
                   "{} has failed with info {}, as for a matrix that is singular or not positive "
                   "definite; nothing is saved\n",
                   sweep_.function(), point.status);
      }
    }
  }

  void print(const Point& point) {
    table_.cell("Id", 3, std::to_string(id_));
    table_.cell("Function", 12, sweep_.function());
    table_.cell("threads", 3, std::to_string(CHAMELEON_GetThreadNbr()));
    table_.cell("gpus", 3, std::to_string(CHAMELEON_GetGpuNbr()));
    table_.cell("P", 3, std::to_string(point.p));
    table_.cell("Q", 3, std::to_string(point.q));
    table_.cell("mtxfmt", 3, std::to_string(options_.format));
    sweep_.print_parameters(table_, point);
    table_.cell("tsub", point.submission);
    table_.cell("time", point.time);
    table_.cell("gflops", point.status != 0  ? -1
                          : point.flops == 0 ? 0
                                             : 1e-9 * point.flops / point.time);
    if (options_.check) {
      std::size_t k = 0;
      for (const std::string_view name : words(sweep_.routine().check_columns)) {
        table_.cell(name, k < point.figures.size() ? point.figures[k++] : std::nan(""));
      }
      table_.cell("RETURN", 7, point.status == 0 && point.passed ? "SUCCESS" : "FAILED");
    }
    table_.end_line();
  }

  const RunOptions& options_;
  Sweep sweep_;
  Table table_;
  int id_ = 0, failures_ = 0;
};

// The trace that --timeline draws: the user's, or a temporary one beside the picture.
class TimelineRequest {
 public:
  explicit TimelineRequest(std::string picture) : picture_(std::move(picture)) {
    const char* named = std::getenv("ANOLE_TRACE");
    trace_ = named != nullptr && *named != '\0' ? named : picture_ + ".json.tmp";
    if (named == nullptr || *named == '\0') temporary_.emplace("ANOLE_TRACE", trace_);
  }

  void draw(bool succeeded) const {
    if (succeeded) draw_timeline(trace_, picture_);
    if (temporary_) std::filesystem::remove(trace_);
  }

 private:
  std::string picture_, trace_;
  std::optional<Variable> temporary_;
};

}  // namespace

int run(RunOptions options) {
  std::optional<TimelineRequest> timeline;
  if (!options.timeline.empty()) timeline.emplace(options.timeline);
  options.trace = options.trace || timeline;
  Runner runner(options);
  if (CHAMELEON_Init(options.force_gpu ? 0 : options.threads, options.gpus) != 0) return 1;
  if (options.generic) CHAMELEON_Enable(CHAMELEON_GENERIC);
  if (options.trace) CHAMELEON_Disable(CHAMELEON_GENERATE_TRACE);
  if (isatty(STDERR_FILENO) != 0 && std::getenv("CHAMELEON_PROGRESS") == nullptr) {
    CHAMELEON_Enable(CHAMELEON_PROGRESS);
  }
  const bool first_rank = CHAMELEON_Comm_rank() == 0;
  const int failures = runner.run();
  if (CHAMELEON_Finalize() != 0) return 1;
  if (timeline && first_rank) timeline->draw(failures == 0);
  return std::min(failures, 255);  // an exit status has 8 bits
}

}  // namespace anole::cli
