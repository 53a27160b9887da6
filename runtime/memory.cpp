#include "runtime/memory.hpp"

#include <linux/mempolicy.h>
#include <malloc.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace anole::runtime {

double physical_memory() { return static_cast<double>(sysconf(_SC_PHYS_PAGES)) * getpagesize(); }

double available_memory() {
  std::ifstream file("/proc/meminfo");
  double kilobytes = HUGE_VAL;
  for (std::string word; file >> word;) {
    if (word == "MemAvailable:" && file >> kilobytes) break;
  }
  return 1024 * kilobytes;
}

double allocatable() {
  double least = HUGE_VAL;
  for (const auto& [resource, field] : {std::pair(RLIMIT_AS, 0), std::pair(RLIMIT_DATA, 5)}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) continue;
    std::ifstream sizes("/proc/self/statm");
    double pages = 0;
    for (int k = 0; k <= field; ++k) sizes >> pages;
    least = std::min(least, static_cast<double>(limit.rlim_cur) - pages * getpagesize());
  }
  if (std::isfinite(least))
    least += static_cast<double>(mallinfo2().fordblks);  // freed, but mapped
  return std::max(least, 0.0);
}

// A line is "id:controllers:path", with no controllers in version 2. Folders may be missing, since
// a container can have its own group mounted as the root, and a file says "max" for no limit.
MemoryCap memory_cap() {
  MemoryCap lowest;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string id, controllers, path; std::getline(groups, id, ':') &&
                                          std::getline(groups, controllers, ':') &&
                                          std::getline(groups, path);) {
    if (!controllers.empty() && controllers != "memory") continue;
    std::filesystem::path folder = "/sys/fs/cgroup/" + controllers;
    for (const std::filesystem::path& name : std::filesystem::path(path)) {
      folder /= name.relative_path();
      const auto file = folder / (controllers.empty() ? "memory.max" : "memory.limit_in_bytes");
      double bytes = 0;
      struct stat status {};
      if (std::ifstream(file) >> bytes && bytes < lowest.bytes && stat(file.c_str(), &status) == 0)
        lowest = {bytes, std::to_string(status.st_ino)};
    }
  }
  return lowest;
}

bool on_numa_node(int thread, int node) {
  const std::string path =
      "/sys/devices/system/cpu/cpu" + std::to_string(thread) + "/node" + std::to_string(node);
  return access(path.c_str(), F_OK) == 0;
}

void prefer_numa_node(int node, void* memory, std::size_t bytes) {
  constexpr int nodes = std::numeric_limits<unsigned long>::digits;
  if (node < 0 || node >= nodes) return;
  const unsigned long mask = 1UL << node;
  syscall(SYS_mbind, memory, bytes, MPOL_PREFERRED, &mask, nodes + 1, 0);
}

}  // namespace anole::runtime
