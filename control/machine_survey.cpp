#include "control/machine_survey.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "runtime/costs.hpp"
#include "runtime/report.hpp"

namespace anole::detail {
namespace {

std::string describe_groups(const runtime::Topology& topology) {
  std::string text;
  for (const std::vector<int>& group : topology.groups) {
    text += fmt::format("{}{{{}}}", text.empty() ? "groups " : " ", fmt::join(group, ","));
  }
  return text;
}

std::string describe_rank(int rank, const runtime::Topology& topology,
                          const runtime::RankResources& share) {
  std::string line = fmt::format("rank {} on {}: {} CPU workers; cores {}{}", rank,
                                 runtime::host_name(), topology.cpus, fmt::join(share.cores, ","),
                                 share.exclusive ? "" : " (shared with other ranks)");
  if (!topology.groups.empty()) line += "; " + describe_groups(topology);
  for (const cudablas::Device& gpu : topology.gpus) {
    line += fmt::format("; GPU {} ({}, {} streams{})", gpu.index, gpu.name, topology.streams,
                        share.ranks_per_gpu > 1 ? ", shared with other ranks" : "");
  }
  for (const clblas::Device& device : topology.opencl) {
    line += fmt::format("; OpenCL {} ({}{}{})", device.index, device.name,
                        device.doubles ? "" : ", single precision only",
                        share.ranks_per_opencl > 1 ? ", shared with other ranks" : "");
  }
  return line;
}

}  // namespace

MachineSurvey survey_machine(const runtime::Communicator& communicator,
                             const runtime::Topology& topology, const runtime::RankResources& share,
                             bool show_groups) {
  using Threads = runtime::Communicator::Threads;
  struct Rank {
    int cpus, gpus, opencl, tile_owners;
    double flops, flops_alone, memory;
    Threads threads;
    double working_memory, gpu_task_limit;
    bool integer_cores, wgmma;
  };
  double gpu_memory = 0;
  for (const cudablas::Device& gpu : topology.gpus) gpu_memory += gpu.memory;
  double opencl_memory = 0;
  for (const clblas::Device& device : topology.opencl)
    opencl_memory += device.own_memory ? device.memory : 0;
  const int opencl = static_cast<int>(topology.opencl.size());
  const auto all_have = [&](bool cudablas::Device::*feature) {
    return !topology.gpus.empty() && std::ranges::all_of(topology.gpus, feature);
  };
  const auto ranks = communicator.gather(
      Rank{topology.cpus > 0 ? topology.cpus : opencl, static_cast<int>(topology.gpus.size()),
           opencl, topology.tile_owners(), runtime::Rates(topology, share).total_flops(),
           runtime::Rates(topology, {.measured = share.measured}).total_flops(),
           share.memory + gpu_memory / share.ranks_per_gpu + opencl_memory / share.ranks_per_opencl,
           communicator.threads(), topology.working_memory, topology.gpu_task_limit,
           all_have(&cudablas::Device::integer_cores), all_have(&cudablas::Device::wgmma)});
  Threads threads = Threads::Concurrent;
  Machine machine{.ranks = communicator.size(),
                  .first_rank_flops = ranks[0].flops_alone,
                  .integer_cores = true,
                  .wgmma = true,
                  .grid = default_grid(share.hosts)};
  for (const Rank& rank : ranks) {
    machine.cpus += rank.cpus;
    machine.gpus += rank.gpus;
    machine.opencl += rank.opencl;
    machine.devices_per_rank = std::max(machine.devices_per_rank, rank.tile_owners);
    machine.flops += rank.flops;
    machine.memory += rank.memory;
    machine.working_memory = std::min(machine.working_memory, rank.working_memory);
    machine.gpu_task_limit = std::min(machine.gpu_task_limit, rank.gpu_task_limit);
    machine.integer_cores &= rank.integer_cores;
    machine.wgmma &= rank.wgmma;
    threads = std::min(threads, rank.threads);
  }
  if (machine.gpus > 0) machine.opencl = 0;

  const int me = communicator.rank();
  const auto lines = communicator.gather_bytes(describe_rank(me, topology, share)).bytes;
  if (me == 0) remark("runtime: {}", topology.runtime);
  remark("{}", lines[me]);
  if (show_groups && !topology.groups.empty()) {
    fmt::print(stderr, "anole: rank {} has the {}\n", me, describe_groups(topology));
  }
  return {machine, threads,
          fmt::format("runtime: {}\n{}", topology.runtime, fmt::join(lines, "\n"))};
}

}  // namespace anole::detail
