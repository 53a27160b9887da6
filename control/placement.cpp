#include <algorithm>
#include <anole/placement.hpp>

#include "control/storage.hpp"
#include "runtime/cuda_aware.hpp"
#include "runtime/memory.hpp"

anole::Placement anole::placement(const Context& context) {
  const detail::Engine& engine = *detail::Internals::engine(context);
  const runtime::RankResources& share = engine.share();
  Placement mine{.host = runtime::host_name(),
                 .first_rank_of_host = share.hosts.empty() ? 0 : share.hosts[context.rank()],
                 .cores = share.cores,
                 .shares_cores = !share.exclusive,
                 .unused_cores = share.unused_cores,
                 .gpus = {},
                 .ranks_per_gpu = share.ranks_per_gpu};
  for (const cudablas::Device& gpu : engine.topology().gpus) {
    const auto near = [&](int core) { return runtime::on_numa_node(core, gpu.numa_node); };
    mine.gpus.push_back({gpu.index, gpu.name, gpu.numa_node,
                         gpu.numa_node < 0 || std::ranges::any_of(share.cores, near)});
  }
  mine.sends_from_gpus =
      !mine.gpus.empty() && context.size() > 1 && runtime::mpi_takes_gpu_memory();
  return mine;
}
