// StarPU aborts, or waits forever, for memory that cannot be had. A call's own tiles are counted
// before it starts, but its copies of other ranks' tiles and its workspaces only show task by task.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "runtime/starpu/registry.hpp"
#include "runtime/starpu/swap.hpp"

namespace anole::runtime::starpu {

class Headroom {
 public:
  Headroom(int rank, Registry& registry, const Swap& swap)
      : rank_(rank), registry_(registry), swap_(swap) {}

  /// As Backend::capacity.
  [[nodiscard]] double capacity(Index tiles) const;

  /// Says in words why this rank's part in a task does not fit, if it does not. Of the bytes that
  /// the registry has dropped, `freed` are known to be free; `drain` is called if the rest are
  /// needed.
  std::optional<std::string> shortage(const Task& task, Index freed,
                                      const std::function<void()>& drain);

 private:
  int rank_;
  Registry& registry_;
  const Swap& swap_;
  double spare_ = 0;  // bytes that may be taken before the next look
};

}  // namespace anole::runtime::starpu
