// A rank with several like devices gives each tile to one of them. A task runs where its output
// lives, and the other devices' copies of a tile go when it is written or flushed.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "runtime/starpu/jobs.hpp"
#include "runtime/starpu/registry.hpp"

namespace anole::runtime::starpu {

class DeviceOwners {
 public:
  /// In place of a device: the scheduler chooses.
  static constexpr int any = -1;

  /// For the running StarPU.
  explicit DeviceOwners(const Topology& topology);

  /// The device for a task. `slots` are those of its operands.
  int choose(Place place, std::span<const Operand> operands, std::span<Slot* const> slots);
  /// One of a device's streams, in turn. Panels keep to one, since each stream that takes one keeps
  /// a workspace of its size.
  std::optional<int> next_worker(int device, const Task& task);
  /// Comes after the submission of a task that may run on a device.
  void follow(int device, std::span<const Operand> operands, std::span<Slot* const> slots) const;

  /// Once the tasks so far have ended, no device but its own holds the tile.
  void drop_copies(Slot& slot) const;

 private:
  struct Device {
    unsigned node;  // StarPU's number for its memory
    std::vector<int> workers{};
    std::size_t turn = 0;
  };
  // Ranks may differ in their numbers of devices, and a tile's is for the rank with the most.
  [[nodiscard]] int owner(const Slot& slot) const {
    return slot.device % static_cast<int>(devices_.size());
  }

  Place place_;                  // of the tasks that it concerns
  std::vector<Device> devices_;  // empty unless several own tiles
  int last_free_choice_ = 0;
};

}  // namespace anole::runtime::starpu
