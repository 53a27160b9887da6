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

}  // namespace

Plan::Plan(int ranks, Options workers) {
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
  const auto total = [ranks](Index each) {
    return static_cast<int>(std::min<Index>(each * ranks, INT_MAX));
  };
  const detail::Machine machine{.ranks = ranks,
                                .cpus = total(cpus),
                                .gpus = total(gpus),
                                .memory = std::numeric_limits<double>::infinity()};
  const auto settings = detail::Settings::from_environment();
  context_ = Internals::context(std::make_shared<detail::Engine>(detail::Platform{
      detail::Platform::Kind::Plan, std::make_unique<Communicator>(&Communicator::world_if_any),
      std::make_unique<runtime::Counter>(ranks, cpus), machine, settings}));
}

void Plan::restart() { counter_of(*context_).restart(); }
std::vector<Load> Plan::loads() const { return counter_of(*context_).loads(); }

}  // namespace anole
