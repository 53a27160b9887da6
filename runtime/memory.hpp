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

}  // namespace anole::runtime
