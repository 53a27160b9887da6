// anole bench --sweep: the common routines at all sizes and shapes, with default settings.
#include <fmt/ranges.h>

#include <array>
#include <climits>
#include <optional>

#include "bench/sweep_point.hpp"
#include "cli/commands.hpp"
#include "cli/parameters.hpp"

namespace anole::cli {
namespace {

struct Series {
  const char* routine;
  Operation operation;
  std::string shape;
  std::function<Sides(int)> sides;
  int largest = INT_MAX;  ///< Order, past which the peer takes too long.
};

std::vector<Series> all_series() {
  using enum Operation;
  const auto square = [](int n) { return Sides{n, n}; };
  const auto flat = [](int n) { return Sides{n, n, 256}; };
  const auto deep = [](int n) { return Sides{512, 512, 16 * n}; };
  std::vector<Series> all{{"gemm", Gemm, "square", square},
                          {"gemm", Gemm, "thin",
                           [](int n) {
                             return Sides{n, 16};
                           }},
                          {"gemm", Gemm, "flat", flat},
                          {"gemm", Gemm, "deep", deep},
                          {"syrk", Syrk, "square", square},
                          {"syrk", Syrk, "flat", flat},
                          {"syrk", Syrk, "deep", deep},
                          {"potrf", Potrf, "square", square},
                          {"getrf", Getrf, "square", square},
                          {"geqrf", Geqrf, "square", square},
                          {"geqrf", Geqrf, "thin",
                           [](int n) {
                             return Sides{16 * n, 128};
                           }},
                          {"geqrf", Geqrf, "tall",
                           [](int n) {
                             return Sides{16 * n, std::max(n / 8, 256)};
                           }},
                          {"trsm", Trsm, "square", square}};
  for (const auto& [routine, operation] :
       {std::pair{"trsm", Trsm}, {"potrs", Potrs}, {"getrs", Getrs}}) {
    for (const int cols : {1, 16, 256}) {
      all.push_back({routine, operation, fmt::format("rhs-{}", cols), [cols](int n) {
                       return Sides{n, cols};
                     }});
    }
  }
  const auto tall = [](int n) { return Sides{32 * n, n, n}; };
  all.insert(all.end(), {{"heevd", Eigenvectors, "vectors", square, 16384},
                         {"heevd", Eigenvalues, "values", square, 16384},
                         {"heevdx", LowestTenth, "tenth", square, 16384},
                         {"hegvd", Hegvd, "vectors", square, 16384},
                         {"gesvd", Gesvd, "vectors", square, 8192},
                         {"gesvd", SingularValues, "values", square, 8192},
                         {"gesvd", Gesvd, "tall", tall, 2048}});
  return all;
}

constexpr std::array orders{256, 400, 512, 1000, 2048, 3000, 4096, 8192, 10000, 16384, 32768};
constexpr std::string_view precisions = "sdz";

// A name stands for one precision of a routine, or without the letter for all.
bool names(const std::string& name, char precision, const Series& series) {
  return name == series.routine || name == precision + std::string(series.routine);
}

// Whether both contenders' matrices fit on the GPU, with some room to work.
bool fits(const SweepPoint& point) {
  const double element = point.precision == 's' ? 4 : point.precision == 'd' ? 8 : 16;
  const auto [rows, cols, inner] = point.sides;
  const Operation operation = point.operation;
  const bool factors = operation >= Operation::Potrf && operation <= Operation::Geqrf;
  const double elements = 1.0 * rows * cols + (factors ? 0 : 1.0 * rows * inner) +
                          (operation == Operation::Gemm ? 1.0 * inner * cols : 0);
  return 2 * elements * element <= 0.9 * gpu_memory();
}

// On a GPU, a short call is judged by the time that it adds to the peer's.
class Worst {
 public:
  explicit Worst(bool gpu) : short_(gpu ? 1e-3 : 0) {}

  void enter(const std::string& name, double peer, double ours) {
    if (peer < short_) {
      added_ = std::max(added_, std::optional(Entry(ours - peer, name)));
    } else if (!ratio_ || peer / ours < ratio_->first) {
      ratio_ = {peer / ours, name};
    }
  }

  void print(std::FILE* file) const {
    if (added_) {
      fmt::print(file, "worst under 1 ms: {}, {:+.0f} us\n", added_->second, 1e6 * added_->first);
    }
    if (ratio_) fmt::print(file, "worst ratio: {}, {:.3f}\n", ratio_->second, ratio_->first);
  }

 private:
  using Entry = std::pair<double, std::string>;
  double short_;
  std::optional<Entry> ratio_, added_;
};

std::vector<std::pair<char, Series>> chosen_series(const std::vector<std::string>& wanted) {
  std::vector<std::pair<char, Series>> chosen;
  std::vector<std::string> unknown = wanted;
  for (const char precision : precisions) {
    for (const Series& series : all_series()) {
      const auto meant = [&](const std::string& name) { return names(name, precision, series); };
      if (wanted.empty() || std::ranges::any_of(wanted, meant))
        chosen.emplace_back(precision, series);
      std::erase_if(unknown, meant);
    }
  }
  if (unknown.empty()) return chosen;
  throw std::invalid_argument(
      fmt::format("the sweep has no {}; it has gemm, syrk, trsm, potrf, potrs, getrf, getrs, "
                  "geqrf, heevd, heevdx, hegvd and gesvd, in s, d and z",
                  shown(unknown[0])));
}

}  // namespace

int bench_sweep(const BenchOptions& options) {
  const auto chosen = chosen_series(options.cases);
  require_one_rank("bench");
  const Context context(
      {options.threads, options.gpus < 0 && gpu_present() ? 1 : std::max(options.gpus, 0)});
  const bool gpu = context.gpus() > 0;
  const int largest = options.n != 0 ? options.n : gpu ? orders.back() : 8192;
  if (std::ranges::none_of(orders, [&](int n) { return options.from <= n && n <= largest; })) {
    throw std::invalid_argument(fmt::format("the sweep has no order from {} to {}; it has {}",
                                            options.from, largest, fmt::join(orders, ", ")));
  }
  std::FILE* const notes = options.csv ? stderr : stdout;
  fmt::print(notes, "against {}\n", vendor_for<double>(context.gpus())->version());
  const auto print = [&](const auto&... cells) {
    fmt::print(fmt::runtime(options.csv ? "{},{},{},{},{},{},{},{}\n"
                                        : "{:<7} {:<7} {:>5} {:>10} {:>10} {:>10} {:>6} {}\n"),
               cells...);
    std::fflush(stdout);
  };
  print("routine", "shape", "n", "peer_s", "anole_s", "first_s", "ratio", "check");

  Worst worst(gpu);
  int failures = 0;
  for (const int n : orders) {
    if (n < options.from || n > largest) continue;
    for (const auto& [precision, series] : chosen) {
      const bool gpu_only =
          series.operation == Operation::LowestTenth || series.operation == Operation::Hegvd;
      if (n > series.largest || (gpu_only && !gpu)) continue;
      const std::string routine = precision + std::string(series.routine);
      const SweepPoint point{precision, series.operation, series.sides(n)};
      if (gpu && !fits(point)) {
        print(routine, series.shape, n, "", "", "", "", "skipped: too large");
        continue;
      }
      const Outcome outcome = measure(context, point, options.repeats + 1);
      const double peer = median(outcome.peers);
      const double ours = median(outcome.ours);
      const auto digits = [](double time) { return fmt::format("{:.6f}", time); };
      print(routine, series.shape, n, digits(peer), digits(ours), digits(outcome.ours[0]),
            fmt::format("{:.3f}", peer / ours), outcome.correct ? "SUCCESS" : "FAILED");
      worst.enter(fmt::format("{} {} at n = {}", routine, series.shape, n), peer, ours);
      failures += outcome.correct ? 0 : 1;
    }
  }
  worst.print(notes);
  return std::min(failures, 100);
}

}  // namespace anole::cli
