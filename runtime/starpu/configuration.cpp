#include "runtime/starpu/configuration.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "runtime/report.hpp"
#include "runtime/starpu/api.hpp"
#include "runtime/starpu/swap.hpp"

namespace anole::runtime::starpu {
namespace {

constexpr int deepest_pipeline = 4;  // that StarPU allows

// As with any StarPU program, the variables override the arguments.
int count_in(const char* variable, int argument) {
  return environment::integer(variable, -1).value_or(argument);
}

int choose_cpus(int wanted, int gpus, const RankResources& share, int ranks) {
  // A GPU's driver thread is on the critical path, so it gets a core. The thread that moves
  // messages gets one only where that is a small part of the rank.
  constexpr int cores_to_spare_one = 12;
  const int reserved = gpus + (ranks > 1 && share.capacity >= cores_to_spare_one ? 1 : 0) +
                       environment::integer("STARPU_RESERVE_NCPU", 0).value_or(0);
  if (wanted < 0) return std::clamp(share.capacity - reserved, 1, STARPU_MAXCPUS);
  if (wanted == 0 && gpus == 0) {
    warn("no worker was asked for that this rank has; it starts one CPU worker");
    return 1;
  }
  if (wanted > share.capacity && share.unused_cores > 0) {
    warn("{} CPU workers were asked for, but this rank is bound to {} cores; it starts {}", wanted,
         share.capacity, share.capacity);
    return share.capacity;
  }
  if (wanted > STARPU_MAXCPUS) {
    fail(Code::InternalLimit, "{} CPU workers were asked for, but StarPU was built for at most {}",
         wanted, STARPU_MAXCPUS);
  }
  return wanted;
}

void configure_opencl(environment::Overrides& variables, const Topology& topology,
                      const RankResources& share) {
  variables.suggest("HWLOC_COMPONENTS", "-opencl");  // which would load every OpenCL driver
  if (topology.opencl.empty()) return;
  move_tiles_on_demand(variables);  // the pipeline still fetches for the next task
  variables.set("STARPU_OPENCL_PIPELINE", std::to_string(opencl_pipeline_depth()));
  // StarPU times the buses anew whenever the devices differ from those stored for the host.
  variables.suggest("STARPU_HOSTNAME", host_name().substr(0, host_name().find('.')) + "-opencl");
  std::vector<int> numbers;
  for (const clblas::Device& device : topology.opencl) {
    constexpr double usable = 0.75;  // the rest is for each queue's workspaces
    const auto megabytes =
        static_cast<int>(usable * device.memory / share.ranks_per_opencl / 0x1p20);
    variables.suggest(fmt::format("STARPU_LIMIT_OPENCL_{}_MEM", device.index),
                      std::to_string(megabytes));
    numbers.push_back(device.index);
  }
  variables.set("STARPU_WORKERS_OPENCLID", fmt::format("{}", fmt::join(numbers, " ")));
}

// The first cores are those of the threads that drive devices.
void form_groups(Topology& topology, const Request& request) {
  const std::vector<int>& available = request.share.cores;
  std::vector<int> cores(topology.cpus);
  for (std::size_t k = 0; k < cores.size(); ++k) {
    cores[k] = available[(topology.devices() + k) % available.size()];
  }
  topology.groups = request.grouping.split(cores);
  if (!topology.groups.empty()) topology.cpus = static_cast<int>(topology.groups.size());
}

}  // namespace

int pipeline_depth() {
  return std::max(environment::integer("STARPU_CUDA_PIPELINE", 0, deepest_pipeline).value_or(2), 1);
}

int opencl_pipeline_depth() {
  const auto depth = environment::integer("STARPU_OPENCL_PIPELINE", 0, deepest_pipeline);
  return std::max(depth.value_or(deepest_pipeline), 1);
}

std::string choose_scheduler(bool with_gpus) {
  const auto named = environment::word("STARPU_SCHED");
  if (!named) return with_gpus ? "dmdas" : "lws";
  if (environment::word("STARPU_SCHED_LIB")) return getenv("STARPU_SCHED");
  std::vector<std::string_view> policies;
  for (starpu_sched_policy** policy = starpu_sched_get_predefined_policies(); *policy != nullptr;
       ++policy) {
    policies.emplace_back((*policy)->policy_name);
  }
  return std::string(policies[*environment::choice("STARPU_SCHED", policies)]);
}

std::vector<cudablas::Device> choose_gpus(const Request& request) {
  const int wanted = count_in("STARPU_NCUDA", request.workers.gpus);
  const RankResources& share = request.share;
  std::vector<cudablas::Device> gpus = share.gpus;
  if (std::erase_if(gpus, [](const auto& gpu) { return gpu.index >= STARPU_MAXCUDADEVS; }) > 0 &&
      wanted != 0) {
    warn(
        "StarPU was built for GPUs numbered below {}, so this rank leaves out the others; "
        "CUDA_VISIBLE_DEVICES can renumber them",
        STARPU_MAXCUDADEVS);
  }
  const int present = static_cast<int>(gpus.size());
  std::string names;
  for (const cudablas::Device& gpu : gpus)
    names += fmt::format("; GPU {} ({})", gpu.index, gpu.name);
  for (const clblas::Device& device : share.opencl) {
    names += fmt::format("; OpenCL {} ({})", device.index, device.name);
  }
  if (const int all = present + static_cast<int>(share.opencl.size()); wanted > all) {
    warn("{} GPUs were asked for, but this rank has {}{}", wanted, all, names);
  }
  gpus.resize(wanted < 0 ? present : std::min(wanted, present));
  return gpus;
}

Topology choose_workers(const Request& request, std::vector<cudablas::Device> chosen,
                        const std::set<int>& unfit, int ranks) {
  std::erase_if(chosen, [&](const auto& gpu) { return unfit.contains(gpu.index); });
  const int gpus = static_cast<int>(chosen.size());
  Topology topology;
  topology.gpus = std::move(chosen);
  topology.opencl = request.share.opencl;
  std::erase_if(topology.opencl,
                [](const auto& device) { return device.index >= STARPU_MAXOPENCLDEVS; });
  int cpus = count_in("STARPU_NCPU", count_in("STARPU_NCPUS", request.workers.cpus));
  if (cpus == 0 && topology.devices() == 0 && !unfit.empty()) cpus = -1;  // all cores stand in
  topology.cpus = choose_cpus(cpus, topology.devices(), request.share, ranks);
  // While there is a core, this policy offers a GPU nothing but gemm, and the rest would never run.
  if (topology.devices() > 0 && environment::word("STARPU_SCHED") == "modular-gemm")
    topology.cpus = 0;
  form_groups(topology, request);
  for (const char* limit : {"STARPU_LIMIT_CUDA_MEM", "STARPU_LIMIT_CPU_MEM"}) {
    environment::integer(limit, 0);
  }
  environment::integer("STARPU_LIMIT_OPENCL_MEM", 1);
  pipeline_depth();
  opencl_pipeline_depth();

  // Streams fill the multiprocessors that one tile's kernel leaves idle; a small GPU has few.
  constexpr int large_gpu = 64;
  int streams = gpus > 0 && topology.gpus[0].multiprocessors >= large_gpu ? 4 : 2;
  const int tuned = request.share.measured.streams;
  const int others = topology.cpus + static_cast<int>(topology.opencl.size());
  if (tuned > 0 && others + gpus * tuned <= STARPU_NMAXWORKERS) streams = tuned;
  topology.streams = environment::integer("STARPU_NWORKER_PER_CUDA", 1, 32).value_or(streams);
#ifndef STARPU_NON_BLOCKING_DRIVERS
  topology.streams = 1;
#endif
  if (others + gpus * topology.streams > STARPU_NMAXWORKERS) {
    fail(Code::InternalLimit, "StarPU was built for at most {} workers, streams included",
         STARPU_NMAXWORKERS);
  }
  return topology;
}

bool user_binds_workers() {
  return environment::word("STARPU_WORKERS_CPUID") || environment::word("STARPU_WORKERS_COREID") ||
         environment::word("STARPU_WORKERS_NOBIND");
}

void move_tiles_on_demand(environment::Overrides& variables) {
  variables.suggest("STARPU_PREFETCH", "0");
  variables.suggest("STARPU_MINIMUM_CLEAN_BUFFERS", "0");
  variables.suggest("STARPU_TARGET_CLEAN_BUFFERS", "0");
}

void configure(environment::Overrides& variables, const Topology& topology,
               const RankResources& share) {
  variables.suggest("STARPU_SILENT", remark.enabled ? "0" : "1");
  variables.set("STARPU_NWORKER_PER_CUDA", std::to_string(topology.streams));
  variables.set("STARPU_RESERVE_NCPU", "0");
  // StarPU's own binding knows nothing of the other ranks on the host.
  if (!user_binds_workers()) variables.set("STARPU_WORKERS_NOBIND", "1");
  if (!environment::word("STARPU_MPI_THREAD_CPUID") &&
      !environment::word("STARPU_MPI_THREAD_COREID")) {
    variables.suggest("STARPU_MPI_NOBIND", "1");
  }
  // Small tiles are carved from chunks of 32 MiB, and a task waits forever if none can be had.
  constexpr int many_chunks = 1024;
  for (const char* limit : {"STARPU_LIMIT_CUDA_MEM", "STARPU_LIMIT_CPU_MEM"}) {
    if (environment::integer(limit, 0).value_or(many_chunks) < many_chunks) {
      variables.suggest("STARPU_SUBALLOCATOR", "0");
    }
  }
  configure_swap(variables);
  configure_opencl(variables, topology, share);
  for (const cudablas::Device& gpu : topology.gpus) {
    constexpr double usable = 0.85;  // the rest is for each rank's CUDA context and workspaces
    const auto megabytes = static_cast<int>(usable * gpu.memory / share.ranks_per_gpu / 0x1p20);
    variables.suggest(fmt::format("STARPU_LIMIT_CUDA_{}_MEM", gpu.index),
                      std::to_string(megabytes));
  }
}

}  // namespace anole::runtime::starpu
