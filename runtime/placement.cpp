#include "runtime/placement.hpp"

#include <fmt/format.h>
#include <hwloc.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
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

// Unless told otherwise, Open MPI binds each of up to two ranks to one core, which suits programs
// without threads. That is not the user's wish, so the launcher's own binding stands in for it.
Bitmap usable_threads(hwloc_topology_t host, int core_depth) {
  Bitmap mine = new_bitmap();
  hwloc_get_cpubind(host, mine.get(), HWLOC_CPUBIND_THREAD);
  const auto set = [](const char* name) { return environment::word(name).has_value(); };
  constexpr std::array wishes{"OMPI_MCA_hwloc_base_binding_policy",
                              "OMPI_MCA_rmaps_base_mapping_policy", "OMPI_MCA_hwloc_base_cpu_set",
                              "OMPI_MCA_hwloc_base_cpu_list", "OMPI_MCA_rmaps_rank_file_path"};
  if (!set("OMPI_MCA_orte_bound_at_launch") || std::ranges::any_of(wishes, set)) return mine;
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
  return std::max({ours, launchers_count("OMPI_COMM_WORLD_LOCAL_SIZE"),
                   launchers_count("MPI_LOCALNRANKS")}) -
         ours;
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
  share.ranks_per_opencl = mine.sharers + strangers(mine.ranks);
}

}  // namespace

RankResources share_host(const Communicator& communicator, bool with_gpus,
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
  share.confined = others == 0 && mine.visible < cores.on_host;
  if (share.confined && mine.first && 2 * mine.visible < cores.on_host) {
    warn(
        "the binding leaves {} of this host's {} cores unused; to use them, launch with "
        "'mpirun --bind-to none' or 'srun --cpus-per-task'",
        cores.on_host - mine.visible, cores.on_host);
  }
  share.ranks_on_host = mine.ranks;

  const MemoryCap cap = memory_cap();
  share.host_memory = std::min(physical_memory(), cap.bytes);
  share.memory =
      std::min(physical_memory() / mine.ranks, cap.bytes / deal(communicator, {cap.group}).sharers);

  const auto gpus = with_gpus ? cudablas::devices() : std::vector<cudablas::Device>{};
  std::vector<std::string> buses;
  buses.reserve(gpus.size());
  for (const auto& gpu : gpus) buses.push_back(gpu.bus);
  const Portion my_gpus = deal(communicator, buses);
  for (const std::size_t k : my_gpus.positions) share.gpus.push_back(gpus[k]);
  share.ranks_per_gpu = my_gpus.sharers + others;
  share_opencl(communicator, opencl, share);
  return share;
}

std::set<int> full_gpus(const Communicator& communicator, const std::vector<cudablas::Device>& gpus,
                        int ranks_per_gpu) {
  constexpr int least_mebibytes = 1024;  // for a rank's kernels, handles and workspaces
  const auto name = [](const cudablas::Device& gpu) { return host_name() + '/' + gpu.bus; };
  std::string mine;
  for (const cudablas::Device& gpu : gpus) {
    const double mebibytes = cudablas::free_memory(gpu.index) / ranks_per_gpu / 0x1p20;
    if (mebibytes < least_mebibytes) mine += name(gpu) + ' ';
  }
  std::set<std::string> names;
  for (const std::string& theirs : communicator.gather_bytes(mine).bytes) {
    std::istringstream list(theirs);
    for (std::string item; list >> item;) names.insert(item);
  }
  if (communicator.rank() == 0 && !names.empty()) {
    warn(
        "GPUs with less than {} MiB free for each of their ranks are not used, and the other "
        "workers take their tasks: {}",
        least_mebibytes, fmt::join(names, ", "));
  }
  std::set<int> full;
  for (const cudablas::Device& gpu : gpus) {
    if (names.contains(name(gpu))) full.insert(gpu.index);
  }
  return full;
}

std::string host_name() {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  return host.data();
}

std::vector<int> bind_thread(const std::vector<int>& threads) {
  cpu_set_t set;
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
