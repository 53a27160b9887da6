// anole plan: what each combination would cost on some number of ranks, and which grid suits it.
#include <chameleon.h>
#include <fmt/format.h>

#include <algorithm>
#include <anole/distribution.hpp>
#include <anole/error.hpp>
#include <cmath>

#include "cli/sweep.hpp"

namespace anole::cli {
namespace {

// Above this many tasks for all candidates together, they are compared on larger tiles.
constexpr double affordable_tasks = 1e7;
constexpr long long largest_tile = 8192;  // 1 GiB in double complex

// The C interface, over a plan.
class Session {
 public:
  Session(const RunOptions& options, const PlanOptions& plan)
      : plan_(plan.ranks,
              options.force_gpu ? Options{0, std::max(options.gpus, 1)}
                                : Options{options.threads, options.gpus},
              plan.cluster) {
    plan_.start_c_interface();
    if (options.generic) CHAMELEON_Enable(CHAMELEON_GENERIC);
  }
  ~Session() { CHAMELEON_Finalize(); }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  Plan& plan() { return plan_; }

 private:
  Plan plan_;
};

// The sum over the ranks, but the most memory and the widest fan-out of any.
Load total(const Point& point) {
  Load sum;
  for (const Load& load : point.loads) {
    sum = {sum.tasks + load.tasks,
           sum.flops + load.flops,
           sum.sent + load.sent,
           sum.received + load.received,
           std::max(sum.memory, load.memory),
           sum.from_other_hosts + load.from_other_hosts,
           std::max(sum.fanout, load.fanout)};
  }
  return sum;
}

// Whether A ends sooner than B, or else ends about as soon and sends less.
bool better(const Point& a, const Point& b) {
  constexpr double about = 1.01;
  const double ratio = a.prediction.seconds / b.prediction.seconds;
  return a.status == 0 && (ratio < 1 / about || (ratio < about && total(a).sent < total(b).sent));
}

bool same_distribution(const Point& a, const Point& b) {
  return a.table == b.table && (a.table != nullptr || a.p == b.p);
}

bool has_symmetric_distribution(int ranks) {
  try {
    return Distribution::symmetric(ranks).rows() > 2;  // or it is no better than a grid
  } catch (const Error&) {
    return false;
  }
}

class Planner {
 public:
  Planner(const RunOptions& run_options, const PlanOptions& options)
      : run_options_(run_options),
        options_(options),
        sweep_(run_options),
        table_(run_options.human) {}

  /// Returns the number of failures.
  int run() {
    std::optional<RankTable> given;
    {
      const Session session(run_options_, options_);
      prints_ = CHAMELEON_Comm_rank() == 0;
      given = rank_table(run_options_.custom, run_options_.symmetric ? options_.ranks : 0);
    }
    if (!given) return 1;
    if (run_options_.symmetric) {
      symmetric_ = *given;
    } else if (has_symmetric_distribution(options_.ranks)) {
      symmetric_ = rank_table("", options_.ranks).value_or(nullptr);
    }
    sweep_.for_each(options_.ranks, given->get(), [this](const Point& point) {
      report(point);
      ++id_;
    });
    return failures_;
  }

 private:
  void report(const Point& start) {
    const Point given = count(start);
    if (given.status != 0) {
      ++failures_;
      return;
    }
    print("given", given);
    if (options_.grids == "none" || options_.cluster.only_rank) return;

    std::vector<Point> others = candidates(start);
    if (options_.grids == "best") others = shortlist(std::move(others), given);
    std::optional<Point> best = given;
    for (const Point& other : others) {
      if (same_distribution(other, given)) continue;
      const Point counted = count(other);
      if (options_.grids == "all" && counted.status == 0) print("other", counted);
      if (better(counted, *best)) best.emplace(counted);
    }
    print("suggested", *best);
  }

  // Each count has a context of its own, so that none inherits another's tile size.
  [[nodiscard]] Point count(Point point) const {
    Session session(run_options_, options_);
    point.plan = &session.plan();
    return sweep_.attempt(point);
  }

  // Every grid of all ranks, and the symmetric distribution.
  [[nodiscard]] std::vector<Point> candidates(const Point& start) const {
    std::vector<Point> all;
    for (int p = 1; p <= options_.ranks; ++p) {
      if (options_.ranks % p == 0)
        all.push_back({run_options_, p, options_.ranks / p, start.settings});
    }
    if (symmetric_)
      all.push_back({run_options_, start.p, start.q, start.settings, symmetric_.get()});
    return all;
  }

  // All candidates if that is affordable; otherwise the fastest on larger tiles, and the one that
  // sends least, since the balance changes with the number of tiles.
  [[nodiscard]] std::vector<Point> shortlist(std::vector<Point> all, const Point& given) const {
    const double tasks = static_cast<double>(total(given).tasks) * static_cast<double>(all.size());
    const long long tile = std::get<0>(given.settings.at("nb"));
    const long long larger =
        std::min(std::llround(std::cbrt(tasks / affordable_tasks) * static_cast<double>(tile)),
                 largest_tile);
    if (larger <= tile || all.size() <= 2) return all;
    std::vector<double> costs;
    std::vector<Index> bytes;
    for (Point coarse : all) {
      coarse.settings["nb"] = larger;
      const Point counted = count(coarse);
      costs.push_back(counted.status == 0 ? counted.prediction.seconds : HUGE_VAL);
      bytes.push_back(total(counted).sent);
    }
    const auto fastest = std::ranges::min_element(costs) - costs.begin();
    const auto quietest = std::ranges::min_element(bytes) - bytes.begin();
    if (fastest == quietest) return {all[fastest]};
    return {all[fastest], all[quietest]};
  }

  void print(const char* role, const Point& point) {
    if (!prints_) return;
    const Load sum = total(point);
    const double mean = (options_.cluster.only_rank ? point.flops : sum.flops) / options_.ranks;
    const auto line = [&](const std::string& rank, const Load& load, double flops) {
      table_.cell("Id", 3, std::to_string(id_));
      table_.cell("Function", 12, sweep_.function());
      table_.cell("role", 9, role);
      table_.cell("grid", 9,
                  point.table == nullptr            ? fmt::format("{}x{}", point.p, point.q)
                  : point.table == symmetric_.get() ? "symmetric"
                                                    : "custom");
      sweep_.print_parameters(table_, point);
      table_.cell("rank", 4, rank);
      table_.cell("tasks", 9, std::to_string(load.tasks));
      table_.cell("flops", load.flops);
      table_.cell("imbalance", 6, fmt::format("{:.3f}", mean > 0 ? flops / mean : 1));
      bytes_cell("sent", load.sent);
      bytes_cell("received", load.received);
      bytes_cell("memory", load.memory);
      bytes_cell("network", load.from_other_hosts);
      table_.cell("fanout", 6, std::to_string(load.fanout));
      print_times(point);
      table_.end_line();
    };
    if (const std::optional<int> only = options_.cluster.only_rank) {
      return line(std::to_string(*only), point.loads[*only], point.loads[*only].flops);
    }
    line("all", sum, std::ranges::max(point.loads, {}, &Load::flops).flops);
    for (int rank = 0; options_.per_rank && rank < options_.ranks; ++rank) {
      line(std::to_string(rank), point.loads[rank], point.loads[rank].flops);
    }
  }

  void print_times(const Point& point) {
    if (options_.cluster.only_rank) return table_.cell("tsub", point.time);
    constexpr std::array bottlenecks{"workers", "network", "critical-path"};
    const Prediction& predicted = point.prediction;
    table_.cell("time", predicted.seconds);
    table_.cell("efficiency", 5, fmt::format("{:.3f}", predicted.efficiency));
    table_.cell("worker_load", 5, fmt::format("{:.3f}", predicted.worker_load));
    table_.cell("link_load", 5, fmt::format("{:.3f}", predicted.link_load));
    table_.cell("bottleneck", 13, bottlenecks.at(static_cast<int>(predicted.bottleneck)));
  }

  void bytes_cell(std::string_view name, Index bytes) {
    constexpr std::string_view prefixes = " KMGTPE";
    auto value = static_cast<double>(bytes);
    std::size_t k = 0;
    for (; value >= 1024; value /= 1024) ++k;
    const bool scaled = run_options_.human && k > 0;
    table_.cell(name, 10,
                scaled ? fmt::format("{:.2f}{}iB", value, prefixes[k]) : std::to_string(bytes));
  }

  const RunOptions& run_options_;
  const PlanOptions& options_;
  Sweep sweep_;
  Table table_;
  RankTable symmetric_;
  bool prints_ = false;
  int id_ = 0, failures_ = 0;
};

}  // namespace

int plan(const RunOptions& run_options, const PlanOptions& options) {
  if (options.ranks == 0) throw std::invalid_argument("plan needs a number of ranks: give --ranks");
  if (run_options.api != 0)
    throw std::invalid_argument("plan counts calls on descriptors, not --api 1");
  RunOptions without_values = run_options;
  without_values.check = false;
  without_values.format = 1;
  try {
    return std::min(Planner(without_values, options).run(), 255);  // an exit status has 8 bits
  } catch (const Error& error) {
    throw std::invalid_argument(error.what());
  }
}

}  // namespace anole::cli
