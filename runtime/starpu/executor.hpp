// This rank's tasks and messages, as StarPU's tasks and acquisitions.
#pragma once

#include <algorithm>
#include <deque>

#include "runtime/coherence.hpp"
#include "runtime/copy_bytes.hpp"
#include "runtime/starpu/device_owners.hpp"
#include "runtime/starpu/jobs.hpp"
#include "runtime/starpu/messages.hpp"
#include "runtime/starpu/registry.hpp"

namespace anole::runtime::starpu {

class RankExecutor final : public Executor {
 public:
  RankExecutor(const Communicator& communicator, const std::vector<int>& hosts, Jobs& jobs,
               Registry& registry, DeviceOwners& devices, bool swaps)
      : me_(communicator.rank()),
        alone_(communicator.size() == 1),
        swaps_(swaps),
        channel_(communicator.channel()),
        jobs_(jobs),
        registry_(registry),
        devices_(devices),
        messages_(communicator, hosts) {
    begin_step();
  }

  void run(const Task& task) override {
    if (!shortage) start(task);
  }

  void define(const Operand& tile, int priority, const Origin& origin) override {
    if (!shortage) defined(tile, priority, origin);
  }

  void send(int /*from*/, int to, const Operand& tile, int priority) override {
    if (channel_.broken()) return;
    if (shortage) return messages_.stand_in(tile.tile, to, true);
    // Until its receiver has it, a tile cannot go to disk, and a copy cannot be freed.
    if (swaps_) steps.back()->borrowed_bytes += tile.tile.bytes();
    messages_.send(registry_.use(tile.tile, tile.owner).handle, to, priority,
                   swaps_ || tile.owner != me_ ? steps.back() : nullptr);
  }

  void receive(int /*to*/, int from, const Operand& tile, int priority) override {
    if (shortage) return messages_.stand_in(tile.tile, from, false);
    Slot& slot = registry_.use(tile.tile, tile.owner);
    registry_.set_defined(slot);
    slot.away = false;
    messages_.receive(slot.handle, from, priority);
    steps.back()->borrowed_bytes += tile.tile.bytes();
  }

  void begin_partial(int /*rank*/, const Operand& tile, int priority,
                     const Origin& origin) override {
    if (shortage) return;
    zero(tile, priority, origin);
    steps.back()->borrowed_bytes += tile.tile.bytes();
  }

  void receive_and_add(int /*to*/, int from, const Operand& tile, int priority,
                       const Origin& origin) override {
    if (channel_.broken()) return;
    if (shortage) return messages_.stand_in(tile.tile, from, false);
    Slot& slot = registry_.use(tile.tile, tile.owner);
    starpu_data_handle_t term = nullptr;
    starpu_data_register_same(&term, slot.handle);
    jobs_.order(slot.handle, term);  // so that the term takes no memory before it can be added
    messages_.receive(term, from, priority);
    const std::array operands{Operand::whole(tile.tile, Access::Update, tile.reduction),
                              Operand::whole(tile.tile, Access::Read, tile.reduction)};
    Slot arrived{.handle = term, .has_home = false, .defined = true};
    slots_ = {&slot, &arrived};
    start_on_slots({tile.reduction->add, nullptr, operands, 0, me_, priority, &origin}, false);
    starpu_data_unregister_submit(term);
  }

  void discard(std::span<const int> ranks, TileRef tile) override {
    Slot* const slot = alone_ ? nullptr : registry_.find(tile);
    if (slot == nullptr) return;
    registry_.suspect(*slot);
    if (std::ranges::count(ranks, me_) > 0) registry_.invalidate(*slot);
  }

  /// The slot of a tile of this rank, which holds zeros if it was never written.
  Slot& defined(const Operand& tile, int priority, const Origin& origin) {
    Slot& slot = registry_.use(tile.tile, me_);
    if (!slot.defined) zero(tile, priority, origin);
    return slot;
  }

  /// Moves a tile from its slab to memory that StarPU manages.
  void take_out_of_slab(TileRef tile, const Origin& origin) {
    Slot former = registry_.take_out_of_slab(tile);
    static constexpr Reduction none{};
    const std::array operands{Operand::whole(tile, Access::Read, &none),
                              Operand::whole(tile, Access::Write, &none)};
    const CopyBytes copy{tile.array->element};
    slots_ = {&former, registry_.find(tile)};
    start_on_slots({&kernel_of<CopyBytes>, &copy, operands, 0, me_, 0, &origin}, false);
    starpu_data_unregister_submit(former.handle);
  }

  void begin_step() {
    steps.push_back(std::make_shared<Step>());
    steps.back()->dropped_before = registry_.footprint().dropped;
  }

  /// Those that may have unfinished tasks. New tasks and buffers belong to the last.
  std::deque<std::shared_ptr<Step>> steps;
  /// Why memory has run out since the last wait. This rank then runs no task, and only keeps up its
  /// end of the messages.
  std::optional<std::string> shortage;

 private:
  void start(const Task& task) {
    slots_.clear();
    bool on_host = true;
    for (const Operand& operand : task.operands) {
      Slot& slot = registry_.use(operand.tile, operand.owner);
      on_host = on_host && slot.defined && !slot.away;
      slots_.push_back(&slot);
    }
    start_on_slots(task, on_host);
  }

  void start_on_slots(const Task& task, bool on_host) {
    handles_.clear();
    for (const Slot* slot : slots_) handles_.push_back(slot->handle);
    const Place place = jobs_.place(task, on_host);
    const int device = devices_.choose(place, task.operands, slots_);
    jobs_.submit(task, handles_, place, devices_.next_worker(device, task),
                 alone_ ? nullptr : steps.back());
    if (place.cuda || place.opencl) devices_.follow(device, task.operands, slots_);
    for (std::size_t k = 0; k < slots_.size(); ++k) {
      slots_[k]->away |= place.cuda || place.opencl;
      slots_[k]->strayed |= place.cpu || !place.cuda;
      if (task.operands[k].access == Access::Read) continue;
      registry_.set_defined(*slots_[k]);
      slots_[k]->dirty = true;
    }
  }

  void zero(const Operand& tile, int priority, const Origin& origin) {
    const Operand whole = Operand::whole(tile.tile, Access::Write, tile.reduction);
    start({tile.reduction->zero, nullptr, {&whole, 1}, 0, me_, priority, &origin});
  }

  int me_;
  bool alone_, swaps_;
  const Channel& channel_;
  Jobs& jobs_;
  Registry& registry_;
  DeviceOwners& devices_;
  Messages messages_;
  std::vector<Slot*> slots_;  // of the task at hand
  std::vector<starpu_data_handle_t> handles_;
};

}  // namespace anole::runtime::starpu
