// What Linux says about the host's memory, in bytes.
#pragma once

#include <cmath>
#include <string>

namespace anole::runtime {

double physical_memory();

/// What can be had without swapping.
double available_memory();

/// What this process may still allocate under `ulimit -v` and `ulimit -d`.
double allocatable();

/// The limit that Slurm or a container sets on a group of processes, and kills them for passing.
struct MemoryCap {
  double bytes = HUGE_VAL;
  std::string group = "none";  ///< The same in all of its processes.
};

/// The lowest, of this process's cgroup and those above it.
MemoryCap memory_cap();

/// Whether a hardware thread belongs to that node.
bool on_numa_node(int thread, int node);

/// Asks that pages which have not been touched yet be placed on that node, unless it is -1.
void prefer_numa_node(int node, void* memory, std::size_t bytes);

}  // namespace anole::runtime
