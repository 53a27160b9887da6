#include "runtime/placement.hpp"

#include <fmt/ranges.h>
#include <hwloc.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <map>
#include <sstream>

#include "runtime/environment.hpp"
#include "runtime/memory.hpp"
#include "runtime/report.hpp"

namespace anole::runtime {
namespace {

using Bitmap = std::unique_ptr<hwloc_bitmap_s, decltype(&hwloc_bitmap_free)>;
Bitmap new_bitmap() { return {hwloc_bitmap_alloc(), hwloc_bitmap_free}; }

// 0 if the launcher has not set the variable.
int launchers_count(const char* name) {
  return static_cast<int>(std::strtol(environment::word(name).value_or("").c_str(), nullptr, 10));
}

// Whether Open MPI may have bound this process, and nothing shows that the user has asked for it.
// Version 5 passes no such option on to the ranks, so its own command line must tell.
bool bound_by_default() {
  const auto set = [](const char* name) { return environment::word(name).has_value(); };
  constexpr std::array wishes{
      "OMPI_MCA_hwloc_base_binding_policy", "OMPI_MCA_rmaps_base_mapping_policy",
      "OMPI_MCA_hwloc_base_cpu_set",        "OMPI_MCA_hwloc_base_cpu_list",
      "OMPI_MCA_rmaps_rank_file_path",      "PRTE_MCA_hwloc_default_binding_policy",
      "PRTE_MCA_hwloc_default_cpu_list"};
  if (std::ranges::any_of(wishes, set)) return false;
  if (!set("PRTE_LAUNCHED")) return set("OMPI_MCA_orte_bound_at_launch");
  std::ifstream command(fmt::format("/proc/{}/cmdline", getppid()));
  for (std::string word; std::getline(command, word, '\0');) {
    for (const char* option : {"-bind-to", "-map-by", "-cpu-", "-rankfile"}) {
      if (word.starts_with('-') && word.find(option) != std::string::npos) return false;
    }
  }
  return launchers_count("OMPI_COMM_WORLD_SIZE") <= 2;
}

// Unless told otherwise, Open MPI binds each of up to two ranks to one core, which suits programs
// without threads. That is not the user's wish, so the launcher's own binding stands in for it.
Bitmap usable_threads(hwloc_topology_t host, int core_depth) {
  Bitmap mine = new_bitmap();
  hwloc_get_cpubind(host, mine.get(), HWLOC_CPUBIND_THREAD);
  if (!bound_by_default()) return mine;
  const int rank = launchers_count("OMPI_COMM_WORLD_LOCAL_RANK");
  const hwloc_obj* by_default = hwloc_get_obj_by_depth(host, core_depth, rank);
  if (by_default != nullptr && hwloc_bitmap_isequal(by_default->cpuset, mine.get()) != 0) {
    hwloc_get_proc_cpubind(host, getppid(), mine.get(), HWLOC_CPUBIND_PROCESS);
  }
  return mine;
}

struct Cores {
  std::vector<std::string> names;  // the same in every process
  std::vector<int> threads;
  int on_host = 0;
};

Cores usable_cores() {
  hwloc_topology_t host = nullptr;
  hwloc_topology_init(&host);
  hwloc_topology_load(host);
  const int depth = hwloc_get_type_or_below_depth(host, HWLOC_OBJ_CORE);
  const Bitmap usable = usable_threads(host, depth);
  const Bitmap common = new_bitmap();
  Cores cores;
  for (hwloc_obj_t core = nullptr;
       (core = hwloc_get_next_obj_by_depth(host, depth, core)) != nullptr;) {
    ++cores.on_host;
    hwloc_bitmap_and(common.get(), core->cpuset, usable.get());
    if (hwloc_bitmap_iszero(common.get()) != 0) continue;
    cores.names.push_back(std::to_string(hwloc_bitmap_first(core->cpuset)));
    cores.threads.push_back(hwloc_bitmap_first(common.get()));
  }
  hwloc_topology_destroy(host);
  return cores;
}

struct Portion {
  std::vector<std::size_t> positions;  // in this rank's list
  int sharers = 1;                     // the most ranks on one of them
  int ranks = 0;                       // on the host
  int visible = 0;                     // items that any of those can use
  bool first = false;                  // this is the host's first rank
};

// Items that the same ranks can use are dealt among those ranks, in runs, so that neighbours stay
// together. Where there are fewer items than ranks, neighbouring ranks share one.
Portion deal(const Communicator& communicator, const std::vector<std::string>& usable) {
  const auto [lists, me] = communicator.gather_bytes(fmt::format("{}", fmt::join(usable, " ")),
                                                     Communicator::Among::Host);
  std::map<std::string, std::vector<std::size_t>> users;
  for (std::size_t rank = 0; rank < lists.size(); ++rank) {
    std::istringstream list(lists[rank]);
    for (std::string item; list >> item;) users[item].push_back(rank);
  }
  std::map<std::vector<std::size_t>, std::vector<std::size_t>> pools;
  for (std::size_t k = 0; k < usable.size(); ++k) pools[users[usable[k]]].push_back(k);

  Portion portion{{}, 1, static_cast<int>(lists.size()), static_cast<int>(users.size()), me == 0};
  for (const auto& [ranks, items] : pools) {
    const std::size_t place = std::find(ranks.begin(), ranks.end(), me) - ranks.begin();
    const std::size_t begin = place * items.size() / ranks.size();
    const std::size_t end = std::max(begin + 1, (place + 1) * items.size() / ranks.size());
    for (std::size_t k = begin; k < end; ++k) portion.positions.push_back(items[k]);
    portion.sharers =
        std::max(portion.sharers, static_cast<int>((ranks.size() - 1) / items.size()) + 1);
  }
  return portion;
}

// Ranks of the same job that are outside our communicator, and so take no part in the deal.
int strangers(int ours) {
  const std::string slurm_tasks = environment::text("SLURM_GTIDS").value_or("");
  return std::max({ours, launchers_count("OMPI_COMM_WORLD_LOCAL_SIZE"),
                   launchers_count("MPI_LOCALNRANKS"),
                   static_cast<int>(std::ranges::count(slurm_tasks, ',')) + 1}) -
         ours;
}

// Those of them that may use this rank's GPUs: none, if srun has given each task its own.
int strangers_on_gpus(int ours) {
  const bool dealt = environment::text("SLURM_GPUS_PER_TASK") &&
                     environment::text("SLURM_GTIDS").value_or("").find(',') != std::string::npos;
  return dealt ? 0 : strangers(ours);
}

// The k-th core is for the thread that drives the k-th GPU, so it should be near that.
void put_near_gpus(std::vector<int>& cores, const std::vector<cudablas::Device>& gpus) {
  for (auto next = cores.begin(); const cudablas::Device& gpu : gpus) {
    const auto near = std::find_if(next, cores.end(),
                                   [&](int core) { return on_numa_node(core, gpu.numa_node); });
    if (near != cores.end()) std::rotate(next, near, near + 1);
    if (next != cores.end()) ++next;
  }
}

// A device that is the host's cores belongs to each process alone.
void share_opencl(const Communicator& communicator, const std::vector<clblas::Device>& devices,
                  RankResources& share) {
  std::vector<std::string> names;
  names.reserve(devices.size());
  for (const clblas::Device& device : devices) {
    names.push_back(device.cpu           ? fmt::format("{}.{}", communicator.rank(), device.index)
                    : device.bus.empty() ? std::to_string(device.index)
                                         : device.bus);
  }
  const Portion mine = deal(communicator, names);
  for (const std::size_t k : mine.positions) share.opencl.push_back(devices[k]);
  std::ranges::sort(share.opencl, {}, &clblas::Device::index);
  share.ranks_per_opencl = mine.sharers + strangers_on_gpus(mine.ranks);
}

}  // namespace

std::vector<cudablas::Device> candidate_gpus() {
  const std::vector<cudablas::Device> all = cudablas::devices();
  const std::vector<int> named = environment::integers("STARPU_WORKERS_CUDAID");
  std::vector<cudablas::Device> chosen;
  for (const int index : named) {
    require(all.empty() || (0 <= index && index < std::ssize(all)),
            "STARPU_WORKERS_CUDAID names GPU {}, but this process sees {}", index, all.size());
  }
  std::ranges::copy_if(all, std::back_inserter(chosen), [&](const cudablas::Device& gpu) {
    return named.empty() || std::ranges::count(named, gpu.index) > 0;
  });
  return chosen;
}

std::vector<int> first_ranks_of_hosts(const Communicator& communicator) {
  const auto neighbours =
      communicator.gather_bytes(std::to_string(communicator.rank()), Communicator::Among::Host);
  return communicator.gather(std::stoi(neighbours.bytes.front()));
}

RankResources share_host(const Communicator& communicator,
                         const std::vector<cudablas::Device>& gpus,
                         const std::vector<clblas::Device>& opencl) {
  RankResources share;
  const Cores cores = usable_cores();
  const Portion mine = deal(communicator, cores.names);
  const int others = strangers(mine.ranks);
  const int usable = static_cast<int>(cores.threads.size());
  share.exclusive = mine.sharers == 1 && others == 0;
  if (share.exclusive) {
    for (const std::size_t k : mine.positions) share.cores.push_back(cores.threads[k]);
    share.capacity = static_cast<int>(share.cores.size());
  } else {
    share.cores = cores.threads;
    share.capacity = std::clamp(cores.on_host / (mine.ranks + others), 1, usable);
  }
  share.unused_cores = others == 0 ? cores.on_host - mine.visible : 0;
  if (mine.first && 2 * share.unused_cores > cores.on_host) {
    warn(
        "the binding leaves {} of this host's {} cores unused; to use them, launch with "
        "'mpirun --bind-to none' or 'srun --cpus-per-task'",
        share.unused_cores, cores.on_host);
  }
  share.ranks_on_host = mine.ranks;
  share.hosts = first_ranks_of_hosts(communicator);

  const MemoryCap cap = memory_cap();
  share.host_memory = std::min(physical_memory(), cap.bytes);
  share.memory =
      std::min(physical_memory() / mine.ranks, cap.bytes / deal(communicator, {cap.group}).sharers);

  std::vector<std::string> uuids;
  uuids.reserve(gpus.size());
  for (const auto& gpu : gpus) uuids.push_back(gpu.uuid);
  const Portion my_gpus = deal(communicator, uuids);
  for (const std::size_t k : my_gpus.positions) share.gpus.push_back(gpus[k]);
  share.ranks_per_gpu = my_gpus.sharers + strangers_on_gpus(mine.ranks);
  put_near_gpus(share.cores, share.gpus);
  share_opencl(communicator, opencl, share);
  return share;
}

std::set<int> unfit_gpus(const Communicator& communicator,
                         const std::vector<cudablas::Device>& gpus, int ranks_per_gpu) {
  std::set<int> unfit;
  const auto leave_out = [&](const std::string& which, auto fails) {
    std::string mine;
    for (const cudablas::Device& gpu : gpus) {
      if (unfit.contains(gpu.index) || !fails(gpu)) continue;
      mine += fmt::format("{} {}/{} ", gpu.uuid, host_name(), gpu.bus);
    }
    std::set<std::string> uuids;
    std::set<std::string> names;
    for (const std::string& theirs : communicator.gather_bytes(mine).bytes) {
      std::istringstream list(theirs);
      for (std::string uuid, name; list >> uuid >> name; names.insert(name)) uuids.insert(uuid);
    }
    if (communicator.rank() == 0 && !names.empty()) {
      warn("GPUs {} are not used, and the other workers take their tasks: {}", which,
           fmt::join(names, ", "));
    }
    for (const cudablas::Device& gpu : gpus) {
      if (uuids.contains(gpu.uuid)) unfit.insert(gpu.index);
    }
  };
  constexpr int least_mebibytes = 1024;  // for a rank's kernels, handles and workspaces
  leave_out(fmt::format("with less than {} MiB free for each of their ranks", least_mebibytes),
            [&](const cudablas::Device& gpu) {
              return cudablas::free_memory(gpu.index) / ranks_per_gpu / 0x1p20 < least_mebibytes;
            });
  leave_out("for which this build has no code (see CMAKE_CUDA_ARCHITECTURES)",
            [](const cudablas::Device& gpu) { return !cudablas::has_kernels(gpu.index); });
  return unfit;
}

std::string host_name() {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  return host.data();
}

std::vector<int> bind_thread(const std::vector<int>& threads) {
  cpu_set_t set{};  // stays empty on a host with more threads than it holds
  std::vector<int> former;
  sched_getaffinity(0, sizeof set, &set);
  for (int thread = 0; thread < CPU_SETSIZE; ++thread) {
    if (CPU_ISSET(thread, &set)) former.push_back(thread);
  }
  CPU_ZERO(&set);
  for (const int thread : threads) CPU_SET(thread, &set);
  sched_setaffinity(0, sizeof set, &set);
  return former;
}

}  // namespace anole::runtime
