// anole bench: named cases, each the ratio of a peer's time to ours.
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>

#include "bench/benchmark.hpp"
#include "bench/reference.hpp"
#include "cli/commands.hpp"
#include "cli/parameters.hpp"
#include "cli/variable.hpp"

namespace anole::cli {
namespace {

struct Case {
  enum Against {
    Usual,             ///< The peer of the problem's place.
    ThreeM,            ///< cuBLAS's zgemm3m.
    ThirdCall,         ///< Anole's third call, against its first.
    OwnTiles,          ///< Anole, against itself on wrapped arrays.
    NativeMode,        ///< Anole, against itself under Math::Native.
    DefaultScheduler,  ///< Anole, against itself under `scheduler`.
  };

  std::string name;
  Problem problem;
  Against against = Usual;
  const char* scheduler = nullptr;
  std::optional<Figure> reference{};

  [[nodiscard]] std::string peer() const {
    if (against == ThreeM) return "cuBLAS zgemm3m";
    if (against == ThirdCall) return "third call";
    if (against == OwnTiles) return "own tiles";
    if (against == NativeMode) return "native mode";
    if (against == DefaultScheduler) return "default scheduler";
    if (problem.gpus == 0 || problem.place == Problem::Beside) return blas_library::name;
    if (problem.operation == Operation::Hemv) return "cuBLAS";
    if (problem.operation == Operation::AtomicHemv) return "cuBLAS + atomics";
    if (problem.operation == Operation::Gesvdp) return "cuSOLVER gesvdp";
    if (problem.operation == Operation::SingularValues) return "gesvd or gesvdp";
    if (problem.place == Problem::Capped) return "uncapped";
    const std::string library = problem.operation < Operation::Potrf ? "cuBLAS" : "cuSOLVER";
    return problem.place == Problem::Malloc ? library + " + copies" : library;
  }
};

std::vector<Case> all_cases() {
  using enum Operation;
  using enum Problem::Place;
  // First calls come first, as a process loads each GPU kernel only once.
  std::vector<Case> cases{{"dpotrf-first", {'d', Potrf, 32768, Gpu}, Case::ThirdCall},
                          {"zgemm-first", {'z', Gemm, 16384, Gpu}, Case::ThirdCall}};
  for (const auto& [place, where] : {std::pair{Gpu, "gpu"}, {Host, "host"}}) {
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
  cases.push_back({"dpotrf-device", {'d', Potrf, 16384, Device}, Case::OwnTiles});
  cases.push_back({"dgemm-device", {'d', Gemm, 16384, Device}, Case::OwnTiles});
  cases.push_back({"dpoinv-gpu", {'d', Poinv, 32768, Gpu}});
  for (const auto& [operation, name] :
       {std::pair{Hemm, "zhemm"}, {Her2k, "zher2k"}, {Trmm, "ztrmm"}, {Trsm, "ztrsm"}}) {
    cases.push_back({fmt::format("{}-gpu", name), {'z', operation, 16384, Gpu}});
  }
  for (const char* scheduler : {"eager", "lws", "prio", "dmda"}) {
    cases.push_back({fmt::format("dpotrf-{}", scheduler),
                     {'d', Potrf, 32768, Gpu},
                     Case::DefaultScheduler,
                     scheduler});
  }
  const auto in_mode = [](Math math, Problem problem) { return problem.math = math, problem; };
  const auto on_cpu = [](Problem problem) { return problem.gpus = 0, problem; };
  const auto with = [](Problem::Columns columns, Problem problem) {
    return problem.columns = columns, problem;
  };
  const auto tiled = [](Problem problem) { return problem.tiled = true, problem; };
  const auto tall = [](Index cols, Problem problem) { return problem.most_cols = cols, problem; };
  const auto uneven = [](Problem problem) { return problem.uneven = true, problem; };
  const auto matern = [](double range, Problem problem) { return problem.range = range, problem; };
  const Problem zgemm{'z', Gemm, 16384, Gpu};
  const Problem tall_qr = tall(1024, {'d', Geqrf, 1'000'000, Gpu});
  const Problem thin_qr = tall(128, {'d', Geqrf, 500'000, Gpu});
  cases.insert(cases.end(), {{"dgemm-gpu", {'d', Gemm, 16384, Gpu}},
                             {"dgemm-small", {'d', Gemm, 8192, Gpu}},
                             {"sgemm-gpu", {'s', Gemm, 16384, Gpu}},
                             {"dgemm-uneven", uneven({'d', Gemm, 8192, Gpu}), Case::NativeMode},
                             {"zgemm-native", in_mode(Math::Native, zgemm)},
                             {"dpotrf-native", in_mode(Math::Native, {'d', Potrf, 32768, Gpu})},
                             {"zgemm-3m", in_mode(Math::ThreeM, zgemm)},
                             {"zgemm-int8", in_mode(Math::Int8, zgemm)},
                             {"zgemm-int8-vs-3m", in_mode(Math::Int8, zgemm), Case::ThreeM},
                             {"zpotrf-int8", in_mode(Math::Int8, {'z', Potrf, 32768, Gpu})},
                             {"dgemm-int8", in_mode(Math::Int8, {'d', Gemm, 32768, Gpu})},
                             {"dpotrf-int8", in_mode(Math::Int8, {'d', Potrf, 65536, Gpu})},
                             {"dpotrf-malloc", {'d', Potrf, 32768, Malloc}},
                             {"zgemm-malloc", {'z', Gemm, 16384, Malloc}},
                             {"dpotrf-capped", {'d', Potrf, 65536, Capped}},
                             {"dgemm-capped", {'d', Gemm, 32768, Capped}},
                             {"dgetrf-gpu", {'d', Getrf, 32768, Gpu}},
                             {"zgetrf-gpu", {'z', Getrf, 32768, Gpu}},
                             {"dgeqrf-gpu", {'d', Geqrf, 32768, Gpu}},
                             {"dgeqrf-singular", with(Problem::Singular, {'d', Geqrf, 32768, Gpu})},
                             {"dgeqrf-tall", tall_qr},
                             {"dgeqrf-tall-singular", with(Problem::Singular, tall_qr)},
                             {"dgeqrf-tall-paired", with(Problem::Paired, tall_qr)},
                             {"dgeqrf-tall-ill", with(Problem::IllConditioned, tall_qr)},
                             {"dgeqrf-tall-tiled", tiled(with(Problem::Singular, tall_qr))},
                             {"dgeqrf-thin", thin_qr},
                             {"dgeqrf-thin-ill", with(Problem::IllConditioned, thin_qr)},
                             {"dgeqrf-thin-tiled", tiled(thin_qr)},
                             {"dgesv-malloc", {'d', Gesv, 32768, Malloc}},
                             {"dsposv-gpu", {'d', Posv, 49152, Gpu}},
                             {"dsgesv-gpu", {'d', Gesv, 49152, Gpu}},
                             {"dpotrf-reduced", matern(0.03, {'d', Potrf, 65536, Gpu})},
                             {"dpotrf-reduced-wide", matern(0.1, {'d', Potrf, 65536, Gpu})},
                             {"dsytrf-gpu", {'d', Sytrf, 16384, Gpu}},
                             {"dpotrf-lower-cpu", on_cpu({'d', Potrf, 16384, Host})},
                             {"dpotrf-upper-cpu", on_cpu({'d', Potrf, 16384, Host, Uplo::Upper})},
                             {"zgemm-cpu", on_cpu({'z', Gemm, 8192, Host})},
                             {"dgetrf-cpu", on_cpu({'d', Getrf, 12288, Host})},
                             {"dgeqrf-tall-cpu", on_cpu(tall(256, {'d', Geqrf, 250'000, Host}))},
                             {"dsposv-cpu", on_cpu({'d', Posv, 16384, Host})},
                             {"dgesv-malloc-cpu", on_cpu({'d', Gesv, 8192, Malloc})},
                             {"dpotrf-malloc-cpu", on_cpu({'d', Potrf, 8192, Malloc})},
                             {"zgemm-malloc-cpu", on_cpu({'z', Gemm, 4096, Malloc})}});
  for (const auto& [precision, he] : {std::pair{'z', "zhe"}, {'d', "dsy"}}) {
    const auto add = [&, p = precision, he = he](const char* name, Operation operation, Index n,
                                                 Problem::Place place) {
      cases.push_back({std::string(he) + name, {p, operation, n, place}});
    };
    add("mv-queue", Hemv, 32768, Queue);
    add("mv-vs-atomics", AtomicHemv, 32768, Queue);
    add("mv-vs-cpu", Hemv, 32768, Beside);
    add("mv-small", Hemv, 4096, Queue);
    add("mv-gpu", Hemv, 32768, Gpu);
    add("trd-queue", Hetrd, 16384, Queue);
    add("evd-values", Eigenvalues, 16384, Gpu);
    add("evd-gpu", Eigenvectors, 16384, Gpu);
    add("evd-small", Eigenvectors, 8192, Gpu);
    add("evdx-gpu", LowestTenth, 16384, Gpu);
    add("gvd-gpu", Hegvd, 16384, Gpu);
  }
  cases.insert(cases.end(), {{"dgesvd-gpu", {'d', Gesvd, 8192, Gpu}},
                             {"dgesvd-vs-gesvdp", {'d', Gesvdp, 8192, Gpu}},
                             {"dgesvd-values", {'d', SingularValues, 8192, Gpu}},
                             {"dsymv-cpu", on_cpu({'d', Hemv, 16384, Host})},
                             {"dsyevd-cpu", on_cpu({'d', Eigenvectors, 8192, Host})},
                             {"dgesvd-cpu", on_cpu({'d', Gesvd, 4096, Host})}});
  return cases;
}

struct Score {
  Index tile;
  double ours, peer;
  bool correct;
};

class Bench {
 public:
  explicit Bench(const BenchOptions& options)
      : rules_{options.repeats + 1, options.threads, options.tile} {}

  Score score(const Case& c) {
    if (c.against == Case::ThirdCall) return first_call(c.problem);
    const Outcome& usual = outcome_of(c.problem);
    if (c.against == Case::OwnTiles || c.against == Case::NativeMode) {
      Problem plain = c.problem;
      plain.place = Problem::Gpu;
      if (c.against == Case::NativeMode) plain.math = Math::Native;
      const Outcome& own = outcome_of(plain);
      return {usual.tile, median(usual.ours), median(own.ours), usual.correct && own.correct};
    }
    if (c.against != Case::DefaultScheduler) {
      return {usual.tile, median(usual.ours),
              median(c.against == Case::ThreeM ? usual.peers_3m : usual.peers), usual.correct};
    }
    const Variable scheduler("STARPU_SCHED", c.scheduler);
    const Outcome other = benchmark(c.problem, rules_);
    return {other.tile, median(other.ours), median(usual.ours), other.correct && usual.correct};
  }

 private:
  // Several cases may need the same problem.
  const Outcome& outcome_of(const Problem& problem) {
    if (!outcomes_.contains(problem)) outcomes_[problem] = benchmark(problem, rules_);
    return outcomes_[problem];
  }

  [[nodiscard]] Score first_call(const Problem& problem) const {
    std::string home = std::filesystem::temp_directory_path() / "anole-bench-XXXXXX";
    if (mkdtemp(home.data()) == nullptr) throw std::runtime_error("cannot create " + home);
    const Variable starpu("STARPU_HOME", home);
    const Variable cache("XDG_CACHE_HOME", home);
    const Outcome outcome = benchmark(problem, {3, rules_.threads, rules_.tile, true});
    std::filesystem::remove_all(home);
    return {outcome.tile, outcome.ours[0], outcome.ours[2], outcome.correct};
  }

  Rules rules_;
  std::map<Problem, Outcome> outcomes_;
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
  if (!options.compare) return cases;

  const std::vector<Figure> figures = reference_figures(options.reference, options.machine);
  const std::vector<Case> known = all_cases();
  for (const Figure& figure : figures) {  // no error, as the file may be a later release's
    if (std::ranges::count(known, figure.name, &Case::name) != 0) continue;
    fmt::print(stderr, "warning: the reference has the unknown case {}\n", shown(figure.name));
  }
  for (Case& c : cases) {
    const auto figure = std::ranges::find_if(figures, [&](const Figure& f) {
      return f.name == c.name && (options.n == 0 || f.n == options.n);
    });
    if (figure != figures.end()) {
      c.reference = *figure;
      c.problem.n = figure->n;
    } else if (!options.cases.empty()) {
      throw std::invalid_argument(fmt::format("the reference has no figure for {}{}", c.name,
                                              options.n != 0 ? " at this order" : ""));
    }
  }
  std::erase_if(cases, [](const Case& c) { return !c.reference; });
  if (cases.empty()) throw std::invalid_argument("the reference has no figure for any case");
  return cases;
}

std::string fixed(double x, int digits) { return fmt::format("{:.{}f}", x, digits); }

struct Line {
  std::string name, n, tile, peer;
  std::string peer_s{}, anole_s{}, gflops{}, ratio{}, check{};
  std::string ref_gflops{}, ref_ratio{}, ref_machine{};

  void print(const BenchOptions& options) const {
    fmt::print(fmt::runtime(options.csv ? "{},{},{},{},{},{},{},{},"
                                        : "{:<19} {:>7} {:>5} {:<17} {:>9} {:>9} {:>9} {:>6} "),
               name, n, tile, peer, peer_s, anole_s, gflops, ratio);
    if (options.compare) {
      fmt::print(fmt::runtime(options.csv ? "{},{},{},{}\n" : "{:<15} {:>10} {:>9} {}\n"), check,
                 ref_gflops, ref_ratio, ref_machine);
    } else {
      fmt::print("{}\n", check);
    }
    std::fflush(stdout);
  }
};

Line run_case(Bench& bench, const Case& c) {
  Line line{c.name, std::to_string(c.problem.n), "", c.peer()};
  if (c.reference) {
    line.ref_gflops = fixed(c.reference->gflops, 0);
    line.ref_ratio = fixed(c.reference->ratio, 3);
    line.ref_machine = c.reference->machine;
  }
  if (c.problem.gpus > 0 && !gpu_present()) {
    line.check = "skipped: no GPU";
    return line;
  }
  try {
    const Score score = bench.score(c);
    const double ratio = score.peer / score.ours;
    line.tile = std::to_string(score.tile);
    const int digits = score.ours < 0.01 ? 6 : 4;
    line.peer_s = fixed(score.peer, digits);
    line.anole_s = fixed(score.ours, digits);
    line.gflops = fixed(1e-9 * c.problem.flops() / score.ours, 0);
    line.ratio = fixed(ratio, 3);
    // Ratios carry over to another machine far better than rates do.
    const bool slow = c.reference && ratio < 0.8 * c.reference->ratio;
    line.check = !score.correct ? "FAILED" : slow ? "SLOW" : "SUCCESS";
  } catch (const std::runtime_error& error) {  // such as a lack of memory: other cases may fit
    fmt::print(stderr, "{}: {}\n", c.name, error.what());
    line.check = "FAILED";
  }
  return line;
}

}  // namespace

int bench(const BenchOptions& options) {
  const std::vector<Case> cases = chosen_cases(options);
  if (options.list) {
    for (const Case& c : cases) {
      fmt::print("{:<19} n = {:<7} against {}\n", c.name, c.problem.n, c.peer());
    }
    return 0;
  }

  require_one_rank("bench");
  Bench bench(options);
  int failures = 0;
  Line{"case",   "n",     "nb",    "peer",       "peer_s",    "anole_s",
       "gflops", "ratio", "check", "ref_gflops", "ref_ratio", "ref_machine"}
      .print(options);
  for (const Case& c : cases) {
    const Line line = run_case(bench, c);
    line.print(options);
    failures += line.check == "FAILED" || line.check == "SLOW" ? 1 : 0;
  }
  return failures;
}

}  // namespace anole::cli
