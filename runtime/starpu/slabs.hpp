// Matrices whose tiles lie in one column-major block, so that one library call can take them whole.
#pragma once

#include <unordered_map>

#include "cudablas/pool.hpp"
#include "runtime/backend.hpp"

namespace anole::runtime::starpu {

/// Slabs are for a lone rank: on its GPU if it has one, and on the host if it has no device. StarPU
/// cannot evict them, so they get only a part of that memory.
class Slabs {
 public:
  /// `host_memory` is 0 where this rank is to have none.
  Slabs(const Topology& topology, double host_memory);
  ~Slabs();
  Slabs(const Slabs&) = delete;
  Slabs& operator=(const Slabs&) = delete;

  [[nodiscard]] bool enabled() const { return memory_ > 0; }
  /// StarPU's memory node.
  [[nodiscard]] int node() const { return node_; }
  [[nodiscard]] bool on_gpu() const { return gpu_.has_value(); }
  /// Whether other tiles of so many bytes would have to leave the GPU because of the slabs.
  [[nodiscard]] bool crowd(Index other_bytes) const;

  /// Gives a contiguous array without a home a slab of zeros, if there is room beside
  /// `other_bytes` of tiles. Returns whether it has one.
  bool offer(const Array& array, Index other_bytes);
  [[nodiscard]] bool has(const Array& array) const { return slabs_.contains(&array); }
  [[nodiscard]] std::vector<const Array*> arrays() const;
  /// A tile's place. If its array has no slab it gets one, or this throws.
  Location locate(TileRef tile);

  /// Takes an array's slab away, if it has one. Its memory stays until `free_retired`.
  void retire(const Array& array);
  void free_retired();

  /// Runs a task on slabs, as Backend::run_direct does.
  void run(const Task& task);
  /// Waits for such tasks, and for the zeros of new slabs.
  void wait();

 private:
  struct Slab {
    std::shared_ptr<void> memory;
    Index ld, bytes;
  };

  [[nodiscard]] Slab measure(const Array& array) const;
  bool allocate(const Array& array, int flags);
  bool try_to_allocate(const Array& array, int flags);
  cudablas::Pool& pool();
  Backend& runner();

  std::optional<int> gpu_;
  int node_ = 0;
  double memory_ = 0;  // of the node
  Index bytes_ = 0;    // the retired ones included
  std::shared_ptr<cudablas::Pool> pool_;
  std::unique_ptr<Backend> runner_;
  bool enqueued_ = false;
  std::unordered_map<const Array*, Slab> slabs_;
  std::vector<Slab> retired_;
};

}  // namespace anole::runtime::starpu
