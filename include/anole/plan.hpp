// What calls would cost on any number of ranks, found in one process and without running them.
#pragma once

#include <anole/context.hpp>
#include <memory>
#include <optional>
#include <vector>

namespace anole {

/// One rank's part in the calls that a Plan has counted.
struct Load {
  Index tasks = 0;
  double flops = 0;
  Index sent = 0, received = 0;  ///< Bytes of tiles.
  /// The most bytes that it holds at once: the tiles of its own that tasks have touched, and copies
  /// of other ranks' tiles, when submission runs as far ahead of the tasks as it may.
  Index memory = 0;
  Index from_other_hosts = 0;  ///< Those of the bytes received that have crossed the network.
  Index fanout = 0;            ///< The most times that it has sent one value of a tile.
};

/// The machine that a Plan is for. `anole doctor` measures these figures.
struct Cluster {
  int ranks_per_host = 4;  ///< Consecutive ranks share a host.
  /// Per second, of one GPU, or of one core if there are no GPUs. 0 means 5e13 or 3e10.
  double flops = 0;
  double bandwidth = 5e10;  ///< Bytes per second out of a host, and as many into it.
  double latency = 5e-6;    ///< Seconds, of a message between hosts.
  /// Whether two ranks share one ordered stream each way, as over TCP. A receiver's answer to the
  /// offer of a tile then waits behind the tiles that it is sending back.
  bool tcp = false;
  /// Follows this rank alone, as its own process would. That is far faster, but leaves the other
  /// ranks' loads at zero, and predicts nothing.
  std::optional<int> only_rank{};
};

/// What limits a run: the busier resource, if it is in use for half the time; or else chains of
/// dependent tasks.
enum class Bottleneck { Workers, Network, CriticalPath };

/// The outcome of replaying the tasks and messages on a model of the cluster.
struct Prediction {
  double seconds = 0;
  double efficiency = 0;   ///< The flops, over those that all workers could do in that time.
  double worker_load = 0;  ///< The share of the time for which the busiest rank's workers are busy.
  double link_load = 0;    ///< Likewise for the busiest link.
  Bottleneck bottleneck = Bottleneck::Workers;
};

/// A context whose routines submit their usual tasks, which are counted and not run. Its matrices
/// take no memory for tiles unless they ask for a block, and its results mean nothing.
///
/// The context's `rank()` and `size()` are those of the process, not of the planned ranks. A plan
/// starts no worker, so any number may exist, also beside a Context. If it starts MPI, that ends at
/// exit.
class ANOLE_API Plan {
 public:
  /// For 1 to 2^20 ranks with these workers; -1 means this host's hardware threads, and no GPU.
  /// Throws if a figure is out of range.
  explicit Plan(int ranks, Options workers = {}, Cluster cluster = {});

  /// For the matrices of the calls that are to be counted.
  [[nodiscard]] Context& context() const { return *context_; }
  /// In place of CHAMELEON_Init: has the C interface's calls on descriptors counted too.
  /// CHAMELEON_Finalize must follow, and ends the plan's context.
  void start_c_interface();

  /// Forgets the calls so far, but not the tiles that they have left in memory.
  void restart();
  /// Of each rank, since the start or the last `restart`.
  [[nodiscard]] std::vector<Load> loads() const;
  /// For the same calls, up to the last wait.
  [[nodiscard]] Prediction prediction() const;

 private:
  std::unique_ptr<Context> context_;
};

}  // namespace anole
