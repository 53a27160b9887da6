// What a rank has been given of its host.
#pragma once

#include <anole/context.hpp>
#include <string>
#include <vector>

namespace anole {

/// One rank's cores and GPUs.
struct Placement {
  struct Gpu {
    int index;  ///< CUDA's number for it in this process.
    std::string name;
    int numa_node;  ///< That it is attached to, or -1 if that is not known.
    bool near;      ///< False if none of the rank's cores is on that node.
  };

  std::string host;
  int first_rank_of_host = 0;
  std::vector<int> cores;     ///< By the operating system's numbers.
  bool shares_cores = false;  ///< With other ranks.
  int unused_cores = 0;       ///< Of the host: those that the binding leaves to no rank.
  std::vector<Gpu> gpus;      ///< Those in use.
  int ranks_per_gpu = 1;
  /// Whether tiles for other hosts go to MPI straight from a GPU's memory.
  bool sends_from_gpus = false;
};

/// Of the calling rank. Not collective.
ANOLE_API Placement placement(const Context& context);

}  // namespace anole
