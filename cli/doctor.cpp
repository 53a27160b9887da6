// anole doctor: checks a launch on a site, and says what to change.
#include <fmt/ranges.h>

#include <anole/anole.hpp>
#include <anole/placement.hpp>
#include <map>
#include <set>

#include "bench/measure.hpp"
#include "cli/commands.hpp"
#include "cli/links.hpp"

namespace anole::cli {
namespace {

// Every rank makes every call. Only rank 0 prints.
class Doctor {
 public:
  explicit Doctor(Options workers) : context_(workers), mine_(placement(context_)) {}

  int run() {
    say("{}", context_.describe());
    check_cores();
    check_gpus();
    check_gpu_sends();
    const std::string links = check_links();
    const double flops = measure_workers();
    const bool right = check_solution();

    say("\nTo predict a run here:\n  anole plan -N {} --per-host {} -t {} -g {} --gflops {:.3g}{} "
        "-o dpotrf -n N",
        context_.size(), context_.size() / hosts_, context_.cpus(), context_.gpus(), flops / 1e9,
        links);
    say("\n{}", advice_.empty() ? "Nothing to change." : "To change:");
    for (const std::string& line : advice_) say("- {}", line);
    return right ? 0 : 1;
  }

 private:
  template <class... Arguments>
  void say(fmt::format_string<Arguments...> format, Arguments&&... arguments) const {
    if (context_.rank() != 0) return;
    fmt::print("{}\n", fmt::format(format, std::forward<Arguments>(arguments)...));
    std::fflush(stdout);
  }

  // Each different `finding` is advised once, with the first ranks that have it.
  void advise_if(bool found, const std::string& finding) {
    std::map<std::string, std::vector<int>> ranks;
    for (int rank = 0; const std::string& text : gather(found ? finding : "")) {
      ranks[text].push_back(rank++);
    }
    ranks.erase("");
    for (auto& [text, list] : ranks) {
      constexpr std::size_t shown = 8;
      const bool more = list.size() > shown;
      if (more) list.resize(shown);
      advice_.push_back(fmt::format("Rank{} {}{}: {}", list.size() > 1 ? "s" : "",
                                    fmt::join(list, ", "), more ? " and more" : "", text));
    }
  }

  void check_cores() {
    const std::vector<std::string> firsts = gather(std::to_string(mine_.first_rank_of_host));
    hosts_ = static_cast<int>(std::set(firsts.begin(), firsts.end()).size());
    advise_if(mine_.shares_cores,
              "the cores are shared with other ranks. Launch fewer ranks on each host.");
    advise_if(mine_.unused_cores > 0 && context_.gpus() == 0,
              fmt::format("the binding leaves {} of the host's cores unused. Launch with 'mpirun "
                          "--bind-to none' or 'srun --cpus-per-task'.",
                          mine_.unused_cores));
    advise_if(context_.gpus() > 0 && std::ssize(mine_.cores) < context_.gpus() + 2,
              "there are too few cores to drive the GPUs. Give each rank one for each GPU, and two "
              "more.");

    const auto workers =
        gather(fmt::format("{} CPU workers and {} GPUs", context_.cpus(), context_.gpus()));
    const std::string& own = workers[context_.rank()];
    advise_if(own != workers[0],
              fmt::format("{}, where rank 0 has {}. A grid gives all ranks as much work, so the "
                          "slowest sets the pace. Launch like ranks, or use a table of ranks.",
                          own, workers[0]));
  }

  void check_gpus() {
    std::string lines;
    bool near = true;
    for (const Placement::Gpu& gpu : mine_.gpus) {
      near = near && gpu.near;
      lines += fmt::format("GPU {} of rank {}: NUMA node {}\n", gpu.index, context_.rank(),
                           gpu.numa_node < 0 ? "unknown" : std::to_string(gpu.numa_node));
    }
    const std::string all = fmt::format("{}", fmt::join(gather(lines), ""));
    if (!all.empty()) say("{}", all.substr(0, all.size() - 1));
    advise_if(!near,
              "a GPU is on another NUMA node than all of the rank's cores. Launch with 'srun "
              "--gpu-bind=closest', or order CUDA_VISIBLE_DEVICES as the ranks' cores are.");
    advise_if(
        !mine_.gpus.empty() && mine_.ranks_per_gpu > 1,
        fmt::format("{} ranks share a GPU and its memory. Launch at most one rank for each GPU.",
                    mine_.ranks_per_gpu));
  }

  void check_gpu_sends() {
    const auto any = [](bool mine) { return std::ranges::count(gather(mine ? "y" : ""), "y") > 0; };
    if (hosts_ == 1 || !any(!mine_.gpus.empty())) return;
    if (!any(mine_.sends_from_gpus)) {
      return say("MPI: does not take GPU memory, so tiles are copied to the host first");
    }
    say("MPI: claims to take GPU memory; if the job ends here, set STARPU_MPI_GPUDIRECT=0");
    const bool intact = sends_gpu_memory(mine_.first_rank_of_host,
                                         mine_.sends_from_gpus ? mine_.gpus[0].index : -1);
    say("MPI: GPU memory arrives {}", intact ? "intact" : "DAMAGED");
    if (!intact)
      advice_.emplace_back("MPI damages what it sends from a GPU. Set STARPU_MPI_GPUDIRECT=0.");
  }

  // Returns the options of `anole plan` for the slowest link.
  std::string check_links() {
    const std::vector<std::string> names = gather(mine_.host);
    const std::vector<Link> links = measure_links(mine_.first_rank_of_host);
    if (links.empty()) return "";
    const auto [slowest, fastest] = std::ranges::minmax(links, {}, &Link::bandwidth);
    const auto route = [&](const Link& link) {
      return fmt::format("from {} to {}", names[link.from], names[link.to]);
    };
    for (const auto& [which, link] : {std::pair("slowest", slowest), {"fastest", fastest}}) {
      say("{} link: {:.3g} GB/s and {:.3g} microseconds, {}", which, link.bandwidth / 1e9,
          link.latency * 1e6, route(link));
    }
    if (2 * slowest.bandwidth < fastest.bandwidth) {
      advice_.push_back(fmt::format(
          "The link {} has {:.0f}% of the best one's rate. Have it looked at, or leave a host out.",
          route(slowest), 100 * slowest.bandwidth / fastest.bandwidth));
    }
    constexpr double ethernet = 1.5e9;
    if (context_.gpus() > 0 && fastest.bandwidth < ethernet) {
      advice_.emplace_back(
          "The links are too slow for GPUs. Check that MPI uses the fast network, not TCP.");
    }
    return fmt::format(" --bandwidth {:.3g} --latency {:.3g}{}", slowest.bandwidth / 1e9,
                       slowest.latency * 1e6, slowest.tcp ? " --tcp" : "");
  }

  // Flops per second of one of rank 0's workers, if it took as long as the slowest rank. Each rank
  // multiplies its own tiles, so nothing is sent.
  double measure_workers() {
    const Index tile = context_.tile_size(4096);
    constexpr double long_enough = 0.2;  // seconds
    for (Index tiles = 2;; tiles += (tiles + 1) / 2) {
      const Index n = tiles * tile;
      const Layout layout{
          .tile = tile, .owner = [=](Index i, Index /*j*/) { return static_cast<int>(i / tiles); }};
      const Matrix<double> a(context_, n * context_.size(), n, layout);
      const Matrix<double> c(context_, n * context_.size(), n, layout);
      plrnt(a, 1);
      const auto multiply = [&] {
        Sequence sequence(context_);
        for (Index row = 0; row < a.rows(); row += n) {
          async::gemm(sequence, 1, a.view(row, 0, n, n), a.view(row, 0, n, n), 0,
                      c.view(row, 0, n, n));
        }
        sequence.wait();
      };
      multiply();
      const double time = std::stod(gather(fmt::format("{}", seconds(multiply)))[0]);
      constexpr Index largest = 12288;  // two such matrices fit on any GPU
      if (time < long_enough && 3 * n / 2 <= largest) continue;
      const bool gpus = context_.gpus() > 0;
      const double flops =
          2 * std::pow(n, 3) / time / std::max(gpus ? context_.gpus() : context_.cpus(), 1);
      say("dgemm: {:.1f} Gflop/s on each {}, at the pace of the slowest rank", flops / 1e9,
          gpus ? "GPU" : "core");
      return flops;
    }
  }

  // On small tiles, of which every rank gets some.
  bool check_solution() {
    constexpr Index tile = 64;
    const Index n = tile * (4 + 2 * std::lround(std::sqrt(context_.size())));
    const auto fresh = [&](Index cols) {
      return Matrix<std::complex<double>>(context_, n, cols, {.tile = tile});
    };
    const auto [a, factor, b, x] = std::tuple(fresh(n), fresh(n), fresh(tile), fresh(tile));
    for (const auto& matrix : {a, factor}) plghe(static_cast<double>(n), Uplo::General, matrix, 1);
    for (const auto& matrix : {b, x}) plrnt(matrix, 2);
    const Index info = posv(Uplo::Lower, factor, x);
    gemm(-1, a, x, 1, b);
    const double residual =
        lange(Norm::One, b) / (lange(Norm::One, a) * lange(Norm::One, x) * epsilon<double>);
    const bool right = info == 0 && residual < static_cast<double>(n);
    say("zposv and zgemm of order {}: residual of {:.2g} roundings, {}", n, residual,
        right ? "SUCCESS" : "FAILED");
    if (!right)
      advice_.emplace_back(
          "The result is wrong. Try -g 0, and one host, to find the part at fault.");
    return right;
  }

  Context context_;
  Placement mine_;
  int hosts_ = 1;
  std::vector<std::string> advice_;
};

}  // namespace

int doctor(int threads, int gpus) { return Doctor({threads, gpus}).run(); }

}  // namespace anole::cli
