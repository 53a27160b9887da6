// StarPU's handles for the tiles that this rank has dealt with.
#pragma once

#include <unordered_map>
#include <vector>

#include "runtime/array.hpp"
#include "runtime/starpu/api.hpp"

namespace anole::runtime::starpu {

struct Slot {
  starpu_data_handle_t handle;
  bool has_home;
  bool defined;         ///< It has a value: it has a home, or has been written or received.
  bool away = false;    ///< It is probably on a GPU.
  bool dirty = false;   ///< It has been written since it was last sent home.
  bool in_use = false;  ///< Since the last wait.
  /// The program has the handle, so it may have been written or copied at any time. It is always
  /// in use.
  bool exported = false;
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
  };

  /// The communicator is that of StarPU-MPI.
  explicit Registry(const Communicator& communicator) : communicator_(communicator) {}
  ~Registry();
  Registry(const Registry&) = delete;
  Registry& operator=(const Registry&) = delete;

  [[nodiscard]] const Footprint& footprint() const { return footprint_; }

  /// Null if this rank has not used the tile.
  Slot* find(TileRef tile);
  Slot& use(TileRef tile, int owner);

  /// Says that a task or a message writes the slot.
  void set_defined(Slot& slot);
  /// Frees the copy of another rank's tile, once its tasks have ended.
  void invalidate(Slot& slot);

  /// Calls `visit` on each slot that is in use.
  void for_each_in_use(auto visit) {
    for (auto& [array, slots] : arrays_) {
      for (Slot* slot : slots.in_use) visit(*slot);
    }
  }

  /// Makes a slot fit for the program's own tasks, which StarPU-MPI may send it to.
  void export_handle(Slot& slot, TileRef tile, int owner) const;
  /// Drops the copies that those tasks have made of it, and takes it to have been written.
  void suspect(Slot& slot) const;
  /// Tells StarPU-MPI the new owner of a slot that has no home.
  void set_owner(Slot& slot, int owner) const;

  /// Waits until a slot is in host memory and nowhere else, and keeps it off the disk until
  /// `unpin`.
  static HostLocation pin(Slot& slot);
  static void unpin(Slot& slot);

  /// Once a slot's tasks have ended, starts copying it to its home.
  static void send_home(Slot& slot);
  /// The same for a slot that may have no home.
  static void send_to_host(Slot& slot);
  /// Ends the use of the slots. Waits until each that has a home is there, and nowhere else.
  void reclaim();
  /// Whether `release` would need the workers.
  [[nodiscard]] bool in_use(const Array& array) const;
  void release(const Array& array);

 private:
  struct Slots {
    std::unordered_map<Index, Slot> by_id;
    std::vector<Slot*> in_use;
  };
  void set_undefined(Slot& slot);
  void unregister(Slots& slots);

  const Communicator& communicator_;
  std::unordered_map<const Array*, Slots> arrays_;
  Footprint footprint_;
};

}  // namespace anole::runtime::starpu
