// anole bench: named cases, each the ratio of a peer's time to ours.
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "commands.hpp"
#include "contest.hpp"
#include "variable.hpp"

namespace anole::testing {
namespace {

struct Case {
  std::string name;
  Problem problem;
  const char* scheduler = nullptr;  ///< The peer is then Anole under the default scheduler.
  bool first_call = false;          ///< The peer is then Anole's third call.

  [[nodiscard]] const char* peer() const {
    if (first_call) return "third call";
    if (scheduler != nullptr) return "default scheduler";
    if (problem.place == Problem::CpuOnly) return "OpenBLAS";
    return problem.operation < Operation::Potrf ? "cuBLAS" : "cuSOLVER";
  }
};

std::vector<Case> all_cases() {
  using enum Operation;
  using enum Problem::Place;
  // First calls come first, as a process loads each GPU kernel only once.
  std::vector<Case> cases{{"dpotrf-first", {'d', Potrf, 32768, Gpu}, nullptr, true},
                          {"zgemm-first", {'z', Gemm, 16384, Gpu}, nullptr, true}};
  for (const auto& [place, where] : {std::pair{Gpu, "gpu"}, {PinnedHost, "host"}}) {
    cases.push_back({fmt::format("zgemm-{}", where), {'z', Gemm, 16384, place}});
    for (const char precision : {'z', 'd'}) {
      cases.push_back(
          {fmt::format("{}potrf-lower-{}", precision, where), {precision, Potrf, 32768, place}});
      cases.push_back({fmt::format("{}potrf-upper-{}", precision, where),
                       {precision, Potrf, 32768, place, Uplo::Upper}});
    }
  }
  cases.push_back({"dpotrf-lower-small", {'d', Potrf, 16384, Gpu}});
  cases.push_back({"dpotrf-upper-small", {'d', Potrf, 16384, Gpu, Uplo::Upper}});
  cases.push_back({"dpoinv-gpu", {'d', Poinv, 32768, Gpu}});
  for (const auto& [operation, name] :
       {std::pair{Hemm, "zhemm"}, {Her2k, "zher2k"}, {Trmm, "ztrmm"}, {Trsm, "ztrsm"}}) {
    cases.push_back({fmt::format("{}-gpu", name), {'z', operation, 16384, Gpu}});
  }
  for (const char* scheduler : {"eager", "lws", "prio", "dmda"}) {
    cases.push_back({fmt::format("dpotrf-{}", scheduler), {'d', Potrf, 32768, Gpu}, scheduler});
  }
  cases.push_back({"dpotrf-lower-cpu", {'d', Potrf, 16384, CpuOnly}});
  cases.push_back({"dpotrf-upper-cpu", {'d', Potrf, 16384, CpuOnly, Uplo::Upper}});
  cases.push_back({"zgemm-cpu", {'z', Gemm, 8192, CpuOnly}});
  return cases;
}

// Of the runs after the first, which warms up.
double median(std::vector<double> times) {
  std::sort(times.begin() + 1, times.end());
  return (times[times.size() / 2] + times[(times.size() + 1) / 2]) / 2;
}

struct Score {
  Index tile;
  double ours, peer;
  bool agree;
};

class Bench {
 public:
  explicit Bench(const BenchOptions& options) : options_(options) {}

  Score score(const Case& c) {
    if (c.first_call) {
      std::string home = std::filesystem::temp_directory_path() / "anole-bench-XXXXXX";
      if (mkdtemp(home.data()) == nullptr) throw std::runtime_error("cannot create " + home);
      const Variable starpu("STARPU_HOME", home);
      const Variable cache("XDG_CACHE_HOME", home);
      const auto result = measure(c.problem, Order::OursFirst);
      std::filesystem::remove_all(home);
      return result;
    }
    if (!usual_.contains(c.problem)) usual_[c.problem] = measure(c.problem, Order::Alternate);
    const Score usual = usual_[c.problem];
    if (c.scheduler == nullptr) return usual;
    const Variable scheduler("STARPU_SCHED", c.scheduler);
    const Score other = measure(c.problem, Order::Alternate);
    return Score{other.tile, other.ours, usual.ours, other.agree && usual.agree};
  }

 private:
  [[nodiscard]] Score measure(const Problem& problem, Order order) const {
    Context context({options_.threads, problem.place == Problem::CpuOnly ? 0 : 1});
    if (context.size() > 1) throw std::invalid_argument("bench runs on one rank");
    if (options_.tile != 0) context.set_tile_size(options_.tile);
    const Index tile = context.tile_size(problem.n);
    const bool first = order == Order::OursFirst;
    const auto [ours, peers, agree] =
        contest(context, problem, first ? 3 : options_.repeats + 1, order);
    return first ? Score{tile, ours[0], ours[2], agree}
                 : Score{tile, median(ours), median(peers), agree};
  }

  const BenchOptions& options_;
  std::map<Problem, Score> usual_;
};

std::vector<Case> chosen_cases(const BenchOptions& options) {
  std::vector<Case> cases = all_cases();
  for (const std::string& name : options.cases) {
    if (std::ranges::count(cases, name, &Case::name) == 0) {
      throw std::invalid_argument(fmt::format("there is no case '{}'; --list shows them", name));
    }
  }
  std::erase_if(cases, [&](const Case& c) {
    return !options.cases.empty() && std::ranges::count(options.cases, c.name) == 0;
  });
  for (Case& c : cases) c.problem.n = options.n != 0 ? options.n : c.problem.n;
  return cases;
}

}  // namespace

int bench(const BenchOptions& options) {
  const std::vector<Case> cases = chosen_cases(options);
  const auto line = [&](const auto&... cells) {
    fmt::print(fmt::runtime(options.csv ? "{},{},{},{},{},{},{},{},{}\n"
                                        : "{:<19} {:>6} {:>5} {:<17} {:>9} {:>9} {:>9} {:>6} {}\n"),
               cells...);
    std::fflush(stdout);
  };
  if (options.list) {
    for (const Case& c : cases)
      fmt::print("{:<19} n = {:<6} against {}\n", c.name, c.problem.n, c.peer());
    return 0;
  }

  Bench bench(options);
  int failures = 0;
  line("case", "n", "nb", "peer", "peer_s", "anole_s", "gflops", "ratio", "check");
  for (const Case& c : cases) {
    if (c.problem.place != Problem::CpuOnly && !gpu_present()) {
      line(c.name, c.problem.n, "", c.peer(), "", "", "", "", "skipped: no GPU");
      continue;
    }
    const Score score = bench.score(c);
    const auto fixed = [](double x, int digits) { return fmt::format("{:.{}f}", x, digits); };
    line(c.name, c.problem.n, score.tile, c.peer(), fixed(score.peer, 4), fixed(score.ours, 4),
         fixed(1e-9 * c.problem.flops() / score.ours, 0), fixed(score.peer / score.ours, 3),
         score.agree ? "SUCCESS" : "FAILED");
    failures += score.agree ? 0 : 1;
  }
  return failures;
}

}  // namespace anole::testing
