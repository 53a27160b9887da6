// What calls would cost on any number of ranks, found in one process and without running them.
#pragma once

#include <anole/context.hpp>
#include <memory>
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
};

/// A context whose routines submit their usual tasks, which are counted and not run. Its matrices
/// take no memory for tiles unless they ask for a block, and its results mean nothing.
///
/// The context's `rank()` and `size()` are those of the process, not of the planned ranks. A plan
/// starts no worker, so any number may exist, also beside a Context. If it starts MPI, that ends at
/// exit.
class ANOLE_API Plan {
 public:
  /// For 1 to 2^20 ranks. Their workers only affect the default tile size; -1 means this host's
  /// hardware threads, and no GPU.
  explicit Plan(int ranks, Options workers = {});

  /// For the matrices of the calls that are to be counted.
  [[nodiscard]] Context& context() const { return *context_; }
  /// In place of CHAMELEON_Init: has the C interface's calls on descriptors counted too.
  /// CHAMELEON_Finalize must follow, and ends the plan's context.
  void start_c_interface();

  /// Forgets the calls so far, but not the tiles that they have left in memory.
  void restart();
  /// Of each rank, since the start or the last `restart`.
  [[nodiscard]] std::vector<Load> loads() const;

 private:
  std::unique_ptr<Context> context_;
};

}  // namespace anole
