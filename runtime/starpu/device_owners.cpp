#include "runtime/starpu/device_owners.hpp"

#include <algorithm>
#include <memory>
#include <utility>

namespace anole::runtime::starpu {
namespace {

// Holds a tile from the end of the tasks before it, and frees it on some memory nodes.
struct Eviction {
  starpu_data_handle_t handle;
  int held_on;
  std::vector<unsigned> nodes{};

  static void run(void* argument) {
    const std::unique_ptr<Eviction> self(static_cast<Eviction*>(argument));
    for (const unsigned node : self->nodes) starpu_data_evict_from_node(self->handle, node);
    starpu_data_release_on_node(self->handle, self->held_on);
  }
};

}  // namespace

DeviceOwners::DeviceOwners(const Topology& topology)
    : place_{.cuda = !topology.gpus.empty(), .opencl = topology.gpus.empty()} {
  if (topology.tile_owners() == 1) return;
  const starpu_worker_archtype type = place_.cuda ? STARPU_CUDA_WORKER : STARPU_OPENCL_WORKER;
  for (int worker = 0; worker < static_cast<int>(starpu_worker_get_count()); ++worker) {
    if (starpu_worker_get_type(worker) != type) continue;
    const unsigned node = starpu_worker_get_memory_node(worker);
    if (devices_.empty() || devices_.back().node != node) devices_.push_back({node});
    devices_.back().workers.push_back(worker);
  }
}

int DeviceOwners::choose(Place place, std::span<const Operand> operands,
                         std::span<Slot* const> slots) {
  if (devices_.empty() || place != place_) return any;
  // An output stays, unless the inputs on another device are far larger, as in a product with a few
  // vectors. Among equals, the later operand decides.
  constexpr Index output_weight = 4;
  std::vector<Index> weights(devices_.size());
  int best = any;
  for (const bool outputs : {false, true}) {
    for (std::size_t k = 0; k < slots.size(); ++k) {
      if (slots[k]->device == any || (operands[k].access != Access::Read) != outputs) continue;
      const int device = owner(*slots[k]);
      weights[device] += (outputs ? output_weight : 1) * operands[k].tile.bytes();
      if (best == any || weights[device] >= weights[best]) best = device;
    }
  }
  return best != any ? best : ++last_free_choice_ %= static_cast<int>(devices_.size());
}

std::optional<int> DeviceOwners::next_worker(int device, const Task& task) {
  if (device == any) return std::nullopt;
  auto& [node, workers, turn] = devices_[device];
  return workers[task.is_panel() ? 0 : turn++ % workers.size()];
}

void DeviceOwners::follow(int device, std::span<const Operand> operands,
                          std::span<Slot* const> slots) const {
  if (devices_.empty()) return;
  for (std::size_t k = 0; k < slots.size(); ++k) {
    Slot& slot = *slots[k];
    const bool written = operands[k].access != Access::Read;
    if (written && slot.device == any) slot.device = device;
    if (slot.device == any) continue;
    const bool at_owner = device == owner(slot);
    if (!at_owner && device != any) slot.copies |= 1U << device;
    if (written) slot.displaced = !at_owner;
    if (written && at_owner) drop_copies(slot);
  }
}

void DeviceOwners::drop_copies(Slot& slot) const {
  const unsigned copies = std::exchange(slot.copies, 0);
  if (copies == 0) return;
  // On no node, the access only orders: the tile does not move, and no copy of it goes stale.
  const int node = std::exchange(slot.displaced, false)
                       ? static_cast<int>(devices_[owner(slot)].node)
                       : STARPU_ACQUIRE_NO_NODE;
  auto eviction = std::make_unique<Eviction>(Eviction{slot.handle, node});
  for (std::size_t k = 0; k < devices_.size(); ++k) {
    if ((copies >> k & 1) != 0) eviction->nodes.push_back(devices_[k].node);
  }
  starpu_data_acquire_on_node_cb(slot.handle, node, STARPU_RW, Eviction::run, eviction.release());
}

}  // namespace anole::runtime::starpu
