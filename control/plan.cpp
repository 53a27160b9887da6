#include <anole/plan.hpp>
#include <climits>
#include <limits>
#include <thread>

#include "control/storage.hpp"
#include "runtime/counter.hpp"
#include "runtime/report.hpp"

namespace anole {
namespace {

using detail::Internals;
using detail::most_ranks;
using runtime::Communicator;

runtime::Counter& counter_of(const Context& context) {
  return static_cast<runtime::Counter&>(Internals::engine(context)->backend());
}

void check(const Cluster& cluster, int ranks) {
  require(cluster.ranks_per_host >= 1, "a host needs at least one rank, not {}",
          cluster.ranks_per_host);
  const auto within = [](double x, double least) { return least <= x && x <= 1e30; };
  require(cluster.flops == 0 || within(cluster.flops, 1), "a worker cannot do {} flops a second",
          cluster.flops);
  require(within(cluster.bandwidth, 1), "a link cannot carry {} bytes a second", cluster.bandwidth);
  require(within(cluster.latency, 0), "a latency cannot be {} seconds", cluster.latency);
  const int followed = cluster.only_rank.value_or(0);
  require(0 <= followed && followed < ranks, "there is no rank {} among {}", followed, ranks);
}

}  // namespace

Plan::Plan(int ranks, Options workers, Cluster cluster) {
  const detail::Caller caller("Plan");
  require(1 <= ranks && ranks <= most_ranks, "a plan is for 1 to {} ranks, not for {}", most_ranks,
          ranks);
  require(workers.cpus >= -1 && workers.gpus >= -1,
          "{} CPU workers and {} GPUs were asked for; each must be -1 or more", workers.cpus,
          workers.gpus);
  const int gpus = std::max(workers.gpus, 0);
  const int cpus = workers.cpus >= 0
                       ? workers.cpus
                       : std::max(static_cast<int>(std::thread::hardware_concurrency()), 1);
  require(cpus > 0 || gpus > 0, "a plan needs a CPU worker or a GPU per rank");
  check(cluster, ranks);
  if (cluster.flops == 0) cluster.flops = gpus > 0 ? 5e13 : 3e10;
  std::vector<int> hosts(ranks);
  for (int rank = 0; rank < ranks; ++rank) hosts[rank] = rank / cluster.ranks_per_host;
  const auto total = [ranks](Index each) {
    return static_cast<int>(std::min<Index>(each * ranks, INT_MAX));
  };
  const detail::Machine machine{.ranks = ranks,
                                .cpus = total(cpus),
                                .gpus = total(gpus),
                                .memory = std::numeric_limits<double>::infinity(),
                                .devices_per_rank = std::max(gpus, 1),
                                .grid = detail::default_grid(hosts)};
  const auto settings = detail::Settings::from_environment();
  context_ = Internals::context(std::make_shared<detail::Engine>(detail::Platform{
      detail::Platform::Kind::Plan, std::make_unique<Communicator>(&Communicator::world_if_any),
      std::make_unique<runtime::Counter>(hosts, Options{cpus, gpus}, cluster), machine, settings}));
}

void Plan::restart() { counter_of(*context_).restart(); }
std::vector<Load> Plan::loads() const { return counter_of(*context_).loads(); }
Prediction Plan::prediction() const { return counter_of(*context_).prediction(); }

}  // namespace anole
