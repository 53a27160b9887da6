// From StarPU's handles to the channel's messages, which take their turn among the tasks.
#pragma once

#include <memory>

#include "runtime/starpu/api.hpp"
#include "runtime/starpu/jobs.hpp"

namespace anole::runtime::starpu {

class Messages {
 public:
  /// `hosts` has a number for each rank.
  Messages(const Communicator& communicator, std::vector<int> hosts);

  /// If there is a `step`, the send counts among its unfinished tasks.
  void send(starpu_data_handle_t handle, int to, int priority, std::shared_ptr<Step> step);
  void receive(starpu_data_handle_t handle, int from, int priority);

  /// For a rank that has no memory for the tile: it sends zeros, or discards what it receives.
  void stand_in(TileRef tile, int peer, bool outgoing);

 private:
  const Communicator& communicator_;
  std::vector<int> hosts_;
  bool from_gpus_;  // MPI can send device memory
  int stand_ins_ = 0;
};

}  // namespace anole::runtime::starpu
