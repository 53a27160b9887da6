// How the ranks on one host share out its cores, memory and GPUs.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "clblas/device.hpp"
#include "cudablas/device.hpp"
#include "runtime/communicator.hpp"

namespace anole::runtime {

/// What `anole tune` has found for a host. Where a value is 0, a built-in guess applies.
struct Measured {
  struct Speed {
    double flops = 0, bandwidth = 0;  ///< Per second.
  };
  Speed core{}, gpu{};
  int streams = 0;            ///< Per GPU.
  std::string opencl_name{};  ///< The next two are for the OpenCL devices of this name.
  Speed opencl{};
  clblas::Tuning clblast{};
};

/// This rank's part of its host.
struct RankResources {
  /// One hardware thread of each core, by the operating system's number.
  std::vector<int> cores{};
  /// How many of those cores this rank can count on; fewer if other ranks run on them too.
  int capacity = 1;
  bool exclusive = true;  ///< No other rank runs on `cores`.
  int unused_cores = 0;   ///< Of the host, that the binding leaves to no rank.
  std::vector<cudablas::Device> gpus{};
  int ranks_per_gpu = 1;
  std::vector<clblas::Device> opencl{};
  int ranks_per_opencl = 1;
  int ranks_on_host = 1;
  std::vector<int> hosts{};  ///< For each rank, the first rank of its host.
  double host_memory = 0;    ///< Bytes, or a cgroup's limit if that is lower.
  double memory = 0;         ///< An even share of them, among the ranks that draw on them.
  Measured measured{};
};

/// The GPUs that this process may use: those that STARPU_WORKERS_CUDAID names, or all that it sees.
std::vector<cudablas::Device> candidate_gpus();

/// Collective. As in RankResources.
std::vector<int> first_ranks_of_hosts(const Communicator& communicator);

/// Collective. Of the devices, only those in `gpus` and `opencl` are shared out.
RankResources share_host(const Communicator& communicator,
                         const std::vector<cudablas::Device>& gpus,
                         const std::vector<clblas::Device>& opencl = {});

/// The numbers of those of this rank's `gpus` that have too little free memory to start on, or for
/// which this build has no code.
/// Collective: the ranks that share a GPU get the same answer, and rank 0 warns for all.
std::set<int> unfit_gpus(const Communicator& communicator,
                         const std::vector<cudablas::Device>& gpus, int ranks_per_gpu);

std::string host_name();

/// Restricts the calling thread to these hardware threads, and returns the ones that it had.
std::vector<int> bind_thread(const std::vector<int>& threads);

}  // namespace anole::runtime
