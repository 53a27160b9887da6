// StarPU's handles for the tiles that this rank has dealt with.
#pragma once

#include <array>
#include <unordered_map>
#include <vector>

#include "runtime/array.hpp"
#include "runtime/starpu/api.hpp"
#include "runtime/starpu/slabs.hpp"

namespace anole::runtime::starpu {

struct Slot {
  starpu_data_handle_t handle;  ///< Null until the tile is used.
  bool has_home;        ///< In the memory of its array. That is not a slab of the back end's.
  bool defined;         ///< It has a value: it has a home, or has been written or received.
  bool away = false;    ///< It is probably on a GPU.
  bool dirty = false;   ///< It has been written since it was last sent home.
  bool in_use = false;  ///< Since the last wait.
  /// The program has the handle, so it may have been written or copied at any time. It is always
  /// in use.
  bool exported = false;
  bool in_slab = false;
  bool follows_stream = false;  ///< That of its home on a GPU, since the last wait.
  int home_node = STARPU_MAIN_RAM;
  bool strayed = false;  ///< A core may have used it since the last wait.
  // For DeviceOwners.
  bool displaced = false;  ///< It was last written on a device that is not its own.
  int device = -1;         ///< The one that it belongs to, if it has one yet.
  unsigned copies = 0;     ///< A bit for each other device that has used it.
};

/// A tile gets its handle on first use, so a rank pays only for the tiles that concern it.
class Registry {
 public:
  /// What StarPU holds for the slots, once the tasks so far have run.
  struct Footprint {
    Index handles = 0;
    Index bytes = 0;    ///< Of the defined tiles that have no home.
    Index dropped = 0;  ///< Bytes that have left those, since the start.
    Index loose = 0;    ///< Bytes of the tiles that are in no slab, wherever they are.
  };

  /// The communicator is that of StarPU-MPI.
  Registry(const Communicator& communicator, Slabs& slabs)
      : communicator_(communicator), slabs_(slabs) {}
  ~Registry();
  Registry(const Registry&) = delete;
  Registry& operator=(const Registry&) = delete;

  [[nodiscard]] const Footprint& footprint() const { return footprint_; }

  /// Null if this rank has not used the tile.
  Slot* find(TileRef tile);
  Slot& use(TileRef tile, int owner);

  /// Whether the array has a slab. It gets one if it can, and none of its tiles has been used.
  bool has_slab(const Array& array);
  /// Gives a slot a new, undefined handle outside its slab, and returns what it was.
  Slot take_out_of_slab(TileRef tile);

  /// Says that a task or a message writes the slot.
  void set_defined(Slot& slot);
  /// Frees a tile without a home, such as the copy of another rank's, once its tasks have ended.
  void invalidate(Slot& slot);

  /// Calls `visit` on each slot that is in use.
  void for_each_in_use(auto visit) {
    for (auto& [array, slots] : arrays_) {
      for (Slot* slot : slots.in_use) visit(*slot);
    }
  }

  void for_each_in_use(const Array& array, auto visit) {
    const auto slots = arrays_.find(&array);
    if (slots == arrays_.end()) return;
    for (Slot* slot : slots->second.in_use) visit(*slot);
  }

  /// Makes a slot fit for the program's own tasks, which StarPU-MPI may send it to.
  void export_handle(Slot& slot, TileRef tile, int owner) const;
  /// Drops the copies that those tasks have made of it, and takes it to have been written.
  void suspect(Slot& slot) const;
  /// Tells StarPU-MPI the new owner of a slot that has no home.
  void set_owner(Slot& slot, int owner) const;

  /// Waits until a slot is in host memory and nowhere else, and keeps it off the disk until
  /// `unpin`.
  static Location pin(Slot& slot);
  static void unpin(Slot& slot);

  /// Once a slot's tasks have ended, starts copying it to its home.
  static void send_home(Slot& slot);
  /// The same for a slot that may have no home.
  static void send_to_host(Slot& slot);
  /// Waits until a slot's home has its value. Tasks may go on reading it.
  static void update_home(Slot& slot);
  /// Ends the use of the slots. Waits until each that has a home or a slab is there, and nowhere
  /// else.
  void reclaim();
  void reclaim(const Array& array);
  /// Whether `release` would need the workers.
  [[nodiscard]] bool in_use(const Array& array) const;
  /// Whether no slot is in use.
  [[nodiscard]] bool idle() const { return idle_; }
  void release(const Array& array);

 private:
  // Neighbours in a column share a page, which spares a task most misses of the cache.
  static constexpr Index page_size = 32;
  struct Slots {
    std::unordered_map<Index, std::array<Slot, page_size>> pages;
    std::vector<Slot*> in_use;
  };
  void set_undefined(Slot& slot);
  void reclaim(Slots& slots);
  void unregister(Slots& slots);

  const Communicator& communicator_;
  Slabs& slabs_;
  bool idle_ = true;
  std::unordered_map<const Array*, Slots> arrays_;
  Footprint footprint_;
};

}  // namespace anole::runtime::starpu
