#include "runtime/starpu/registry.hpp"

#include <utility>

#include "runtime/starpu/device_homes.hpp"

namespace anole::runtime::starpu {
namespace {

bool may_wander(const Slot& slot) { return slot.has_home && starpu_memory_nodes_get_count() > 1; }

Index size_of(const Slot& slot) { return static_cast<Index>(starpu_data_get_size(slot.handle)); }

// Waits until the tile is on a node. After an access that may write it, no other copy is valid.
void bring(const Slot& slot, int node, starpu_data_access_mode mode) {
  starpu_data_acquire_on_node(slot.handle, node, mode);
  starpu_data_release_on_node(slot.handle, node);
}

// Without an address, StarPU allocates the tile where it is used.
void enter(Slot& slot, TileRef tile, int node, Location home) {
  const bool placed = home.address != nullptr;
  starpu_matrix_data_register(
      &slot.handle, placed ? node : -1, reinterpret_cast<uintptr_t>(home.address),
      placed ? home.ld : tile.rows(), tile.rows(), tile.cols(), tile.array->element);
}

}  // namespace

Registry::~Registry() {
  for (auto& [array, slots] : arrays_) unregister(slots);
}

Slot* Registry::find(TileRef tile) {
  const auto slots = arrays_.find(tile.array);
  if (slots == arrays_.end()) return nullptr;
  const Index id = tile.id();
  const auto page = slots->second.pages.find(id / page_size);
  if (page == slots->second.pages.end()) return nullptr;
  Slot& slot = page->second[id % page_size];
  return slot.handle == nullptr ? nullptr : &slot;
}

bool Registry::has_slab(const Array& array) {
  return arrays_.contains(&array) ? slabs_.has(array) : slabs_.offer(array, footprint_.loose);
}

Slot& Registry::use(TileRef tile, int owner) {
  const auto [known, first] = arrays_.try_emplace(tile.array);
  if (first) slabs_.offer(*tile.array, footprint_.loose);
  Slots& slots = known->second;
  const Index id = tile.id();
  Slot& slot = slots.pages[id / page_size][id % page_size];
  const bool fresh = slot.handle == nullptr;
  if (fresh && slabs_.has(*tile.array)) {
    slabs_.wait();
    enter(slot, tile, slabs_.node(), slabs_.locate(tile));
    slot.in_slab = true;
    slot.away = slabs_.on_gpu();
    set_defined(slot);
  } else if (fresh) {
    const bool mine = owner == communicator_.rank();
    const Location home = mine ? tile.home() : Location{};
    if (mine && tile.array->device) slot.device = tile.array->device(tile.i, tile.j);
    slot.has_home = slot.defined = home.address != nullptr;
    slot.home_node = node_of(home.gpu);
    slot.away = home.gpu >= 0;
    enter(slot, tile, slot.home_node, home);
    footprint_.loose += tile.bytes();
  }
  if (fresh) ++footprint_.handles;
  if (!std::exchange(slot.in_use, true)) slots.in_use.push_back(&slot);
  idle_ = false;
  if (slot.home_node != STARPU_MAIN_RAM && !std::exchange(slot.follows_stream, true)) {
    follow_stream(slot.handle, tile.home());
  }
  return slot;
}

Slot Registry::take_out_of_slab(TileRef tile) {
  Slot& slot = use(tile, communicator_.rank());
  const Slot former = slot;
  set_undefined(slot);
  slot.in_slab = slot.strayed = false;
  enter(slot, tile, STARPU_MAIN_RAM, {});
  footprint_.loose += tile.bytes();
  return former;
}

void Registry::set_defined(Slot& slot) {
  if (!std::exchange(slot.defined, true)) footprint_.bytes += size_of(slot);
}

void Registry::set_undefined(Slot& slot) {
  if (slot.has_home || !std::exchange(slot.defined, false)) return;
  footprint_.bytes -= size_of(slot);
  footprint_.dropped += size_of(slot);
}

void Registry::invalidate(Slot& slot) {
  if (!slot.defined) return;
  set_undefined(slot);
  slot.dirty = slot.away = slot.displaced = false;
  slot.device = -1;
  slot.copies = 0;
  starpu_data_invalidate_submit(slot.handle);
}

#ifdef ANOLE_USE_MPI

void Registry::export_handle(Slot& slot, TileRef tile, int owner) const {
  constexpr Index first_tag = Index{1} << 40;  // far from the tags of a program's own handles
  if (std::exchange(slot.exported, true) || communicator_.native() == nullptr) return;
  starpu_mpi_data_register_comm(slot.handle, first_tag + tile.id(), owner, native(communicator_));
}

void Registry::suspect(Slot& slot) const {
  if (!slot.exported) return;
  slot.dirty = true;
  if (communicator_.size() == 1) return;
  if (starpu_mpi_data_get_rank(slot.handle) == communicator_.rank() ||
      starpu_mpi_cached_receive(slot.handle) != 0) {
    starpu_mpi_cache_flush(native(communicator_), slot.handle);
  }
}

void Registry::set_owner(Slot& slot, int owner) const {
  if (!slot.exported) return;
  starpu_mpi_data_set_rank_comm(slot.handle, owner, native(communicator_));
  suspect(slot);
}

#else

void Registry::export_handle(Slot& slot, TileRef /*tile*/, int /*owner*/) const {
  slot.exported = true;
}
void Registry::suspect(Slot& slot) const { slot.dirty |= slot.exported; }
void Registry::set_owner(Slot& /*slot*/, int /*owner*/) const {}

#endif

Location Registry::pin(Slot& slot) {
  starpu_data_acquire_on_node(slot.handle, STARPU_MAIN_RAM, STARPU_RW);
  starpu_data_set_ooc_flag(slot.handle, 0);
  const auto& matrix = *static_cast<const starpu_matrix_interface*>(
      starpu_data_get_interface_on_node(slot.handle, STARPU_MAIN_RAM));
  // NOLINTNEXTLINE(performance-no-int-to-ptr): StarPU keeps addresses as integers
  const Location home{reinterpret_cast<void*>(matrix.ptr), matrix.ld};
  starpu_data_release_on_node(slot.handle, STARPU_MAIN_RAM);
  slot.away = slot.dirty = slot.displaced = false;
  return home;
}

void Registry::unpin(Slot& slot) { starpu_data_set_ooc_flag(slot.handle, 1); }

void Registry::send_home(Slot& slot) {
  if (may_wander(slot)) send_to_host(slot);
}

void Registry::send_to_host(Slot& slot) {
  if (slot.in_slab || slot.home_node != STARPU_MAIN_RAM) return;
  if (!std::exchange(slot.dirty, false)) return;
  starpu_data_acquire_cb(
      slot.handle, STARPU_R,
      [](void* handle) { starpu_data_release(static_cast<starpu_data_handle_t>(handle)); },
      slot.handle);
}

void Registry::update_home(Slot& slot) {
  if (may_wander(slot)) bring(slot, slot.home_node, STARPU_R);
}

void Registry::reclaim() {
  idle_ = true;
  for (auto& [array, slots] : arrays_) reclaim(slots);
}

void Registry::reclaim(const Array& array) {
  if (const auto slots = arrays_.find(&array); slots != arrays_.end()) reclaim(slots->second);
}

void Registry::reclaim(Slots& slots) {
  for (Slot* slot : slots.in_use) {
    slot->in_use = slot->exported;
    slot->follows_stream = false;
    idle_ = idle_ && !slot->in_use;
    if (std::exchange(slot->strayed, false) && slot->in_slab && slabs_.on_gpu()) {
      bring(*slot, slabs_.node(), STARPU_RW);
    }
    if (!may_wander(*slot)) continue;
    slot->away = slot->home_node != STARPU_MAIN_RAM;
    slot->displaced = false;
    bring(*slot, slot->home_node, STARPU_RW);
  }
  std::erase_if(slots.in_use, [](const Slot* slot) { return !slot->in_use; });
}

bool Registry::in_use(const Array& array) const {
  const auto slots = arrays_.find(&array);
  return slots != arrays_.end() && !slots->second.in_use.empty();
}

void Registry::release(const Array& array) {
  if (auto node = arrays_.extract(&array)) unregister(node.mapped());
  slabs_.retire(array);
}

void Registry::unregister(Slots& slots) {
  for (auto& [number, page] : slots.pages) {
    for (Slot& slot : page) {
      if (slot.handle == nullptr) continue;
      set_undefined(slot);
      --footprint_.handles;
      if (!slot.in_slab) footprint_.loose -= size_of(slot);
      (slot.has_home ? starpu_data_unregister : starpu_data_unregister_submit)(slot.handle);
    }
  }
}

}  // namespace anole::runtime::starpu
