// The disk that StarPU moves tiles to when host memory is short. StarPU aborts or waits forever if
// either is full, so their room is checked beforehand.
#pragma once

#include <filesystem>
#include <unordered_map>

#include "runtime/backend.hpp"
#include "runtime/environment.hpp"

namespace anole::runtime::starpu {

/// Before StarPU starts: throws if it could not use the disk that its variables describe.
void configure_swap(environment::Overrides& variables);

class Swap {
 public:
  /// Once StarPU runs.
  Swap(int rank, const Topology& topology, const RankResources& share);

  /// The bytes of host memory that StarPU may fill with tiles.
  [[nodiscard]] double memory() const { return memory_; }

  [[nodiscard]] bool present() const { return present_; }

  /// As Backend::capacity, if `registered` of the tiles have their handles already.
  [[nodiscard]] double capacity(Index tiles, Index registered) const;

  /// The bytes of tiles that can be kept with the help of the disk; infinite without a disk.
  [[nodiscard]] double capacity_with_disk() const;

  /// As Backend::reserve_disk.
  bool reserve(const Array& array, double bytes);
  void release(const Array& array) { reserved_.erase(&array); }

  /// Throws unless that many bytes of an array's tiles can stay in memory while tasks run.
  void require_memory(const Array& array, double bytes) const;

 private:
  [[nodiscard]] double free_space() const;

  int rank_;
  const Topology& topology_;
  double ranks_on_host_, host_memory_;
  double memory_;
  bool present_ = false;
  std::filesystem::path folder_;  // empty if the program has registered a disk itself
  double room_ = 0;
  std::unordered_map<const Array*, double> reserved_;
};

}  // namespace anole::runtime::starpu
