#include "runtime/starpu/executor.hpp"

#include <algorithm>

namespace anole::runtime::starpu {

RankExecutor::RankExecutor(const Communicator& communicator, Jobs& jobs, Registry& registry,
                           bool swaps)
    : me_(communicator.rank()),
      alone_(communicator.size() == 1),
      swaps_(swaps),
      channel_(communicator.channel()),
      jobs_(jobs),
      registry_(registry),
      messages_(communicator) {
  begin_step();
}

void RankExecutor::run(const Task& task) {
  if (!shortage) start(task);
}

void RankExecutor::define(const Operand& tile, int priority, const Origin& origin) {
  if (!shortage) defined(tile, priority, origin);
}

void RankExecutor::send(int /*from*/, int to, const Operand& tile, int priority) {
  if (channel_.broken()) return;
  if (shortage) return messages_.stand_in(tile.tile, to, true);
  if (swaps_) steps.back()->borrowed_bytes += tile.tile.bytes();
  messages_.send(registry_.use(tile.tile, tile.owner).handle, to, priority,
                 swaps_ ? steps.back() : nullptr);
}

void RankExecutor::receive(int /*to*/, int from, const Operand& tile, int priority) {
  if (shortage) return messages_.stand_in(tile.tile, from, false);
  Slot& slot = registry_.use(tile.tile, tile.owner);
  registry_.set_defined(slot);
  slot.away = false;
  messages_.receive(slot.handle, from, priority);
  steps.back()->borrowed_bytes += tile.tile.bytes();
}

void RankExecutor::begin_partial(int /*rank*/, const Operand& tile, int priority,
                                 const Origin& origin) {
  if (shortage) return;
  zero(tile, priority, origin);
  steps.back()->borrowed_bytes += tile.tile.bytes();
}

void RankExecutor::receive_and_add(int /*to*/, int from, const Operand& tile, int priority,
                                   const Origin& origin) {
  if (channel_.broken()) return;
  if (shortage) return messages_.stand_in(tile.tile, from, false);
  Slot& slot = registry_.use(tile.tile, tile.owner);
  starpu_data_handle_t term = nullptr;
  starpu_data_register_same(&term, slot.handle);
  jobs_.order(slot.handle, term);  // so that the term takes no memory before it can be added
  messages_.receive(term, from, priority);
  const std::array operands{Operand::whole(tile.tile, Access::Update, tile.reduction),
                            Operand::whole(tile.tile, Access::Read, tile.reduction)};
  const Place place =
      jobs_.submit({tile.reduction->add, nullptr, operands, 0, me_, priority, &origin},
                   std::array{slot.handle, term}, false, steps.back());
  starpu_data_unregister_submit(term);
  slot.away |= place.cuda || place.opencl;
  slot.dirty = true;
}

void RankExecutor::discard(std::span<const int> ranks, TileRef tile) {
  Slot* const slot = alone_ ? nullptr : registry_.find(tile);
  if (slot == nullptr) return;
  registry_.suspect(*slot);
  if (std::ranges::binary_search(ranks, me_)) registry_.invalidate(*slot);
}

Slot& RankExecutor::defined(const Operand& tile, int priority, const Origin& origin) {
  Slot& slot = registry_.use(tile.tile, me_);
  if (!slot.defined) zero(tile, priority, origin);
  return slot;
}

void RankExecutor::begin_step() {
  steps.push_back(std::make_shared<Step>());
  steps.back()->dropped_before = registry_.footprint().dropped;
}

void RankExecutor::start(const Task& task) {
  slots_.clear();
  handles_.clear();
  bool on_host = true;
  for (const Operand& operand : task.operands) {
    Slot& slot = registry_.use(operand.tile, operand.owner);
    on_host = on_host && slot.defined && !slot.away;
    slots_.push_back(&slot);
    handles_.push_back(slot.handle);
  }
  const Place place = jobs_.submit(task, handles_, on_host, alone_ ? nullptr : steps.back());
  for (std::size_t k = 0; k < slots_.size(); ++k) {
    slots_[k]->away |= place.cuda || place.opencl;
    if (task.operands[k].access == Access::Read) continue;
    registry_.set_defined(*slots_[k]);
    slots_[k]->dirty = true;
  }
}

void RankExecutor::zero(const Operand& tile, int priority, const Origin& origin) {
  const Operand whole = Operand::whole(tile.tile, Access::Write, tile.reduction);
  start({tile.reduction->zero, nullptr, {&whole, 1}, 0, me_, priority, &origin});
}

}  // namespace anole::runtime::starpu
