#include "compute/core/staged_wraps.hpp"

#include "runtime/report.hpp"

namespace anole::detail {
namespace {

template <class Variant>
Variant staging_for(const Sequence& sequence, const Storage& storage, double bytes) {
  const Index tile = storage.tile_rows;
  switch (storage.element) {
    case sizeof(float): return PinnedStaging<float>(sequence, tile, bytes);
    case sizeof(double): return PinnedStaging<double>(sequence, tile, bytes);
    default: return PinnedStaging<std::complex<double>>(sequence, tile, bytes);
  }
}

}  // namespace

bool StagedWraps::pays(const Tasks& tasks, const Storage& storage, double bytes) {
  const Engine& engine = tasks.engine();
  const Machine& machine = engine.machine();
  if (!Internals::blocks(tasks.sequence()) || machine.cpus == 0) return false;
  // A copy into or out of the array takes room for its stand-in too.
  const auto own = static_cast<double>(storage.rows * storage.cols * storage.element);
  if ((overflows(machine, bytes + own) && !tasks.flushes_all) ||
      !PinnedStaging<std::complex<double>>::serves(storage.tile_rows)) {
    return false;
  }
  if (!engine.settings.in_place) return true;
  // A whole slot travels for each piece, which a small or thin array would not fill.
  const bool large = own >= 0x1p24 && runtime::TileRef{&storage, 0, 0}.bytes() >= 1 << 21;
  return machine.gpus > 0 && large &&
         !cudablas::is_pinned(engine.topology().gpus[0].index, storage.home(0, 0).address);
}

StagedWraps::StagedWraps(const Sequence& sequence, const Storage& first, double bytes)
    : tile_(first.tile_rows),
      element_(first.element),
      staging_(staging_for<decltype(staging_)>(sequence, first, bytes)) {}

void StagedWraps::add(const Storage& storage) {
  if (storage.tile_rows != tile_ || storage.element != element_) return;
  if (matrices_.contains(storage.first_id)) return;
  remark("a wrapped {} x {} array is copied through pinned memory", storage.rows, storage.cols);
  const runtime::Location array = storage.home(0, 0);
  const auto add_to = [&]<Scalar T>(PinnedStaging<T>& staging) -> MatrixBase {
    return staging.add({static_cast<T*>(array.address), storage.rows, storage.cols, array.ld},
                       Uplo::General, true, true);
  };
  matrices_.emplace(storage.first_id, Staged{matrices_.size(), std::visit(add_to, staging_),
                                             std::vector<State>(storage.mt() * storage.nt())});
}

runtime::TileRef StagedWraps::stand_in(runtime::TileRef tile) const {
  const auto staged = matrices_.find(tile.array->first_id);
  if (staged != matrices_.end()) tile.array = &Internals::storage(staged->second.tiles);
  return tile;
}

std::vector<runtime::Operand> StagedWraps::redirect(Tasks& tasks,
                                                    std::span<const runtime::Operand> operands) {
  std::vector<runtime::Operand> redirected(operands.begin(), operands.end());
  for (runtime::Operand& operand : redirected) {
    const auto [array, i, j] = operand.tile;
    const auto staged = matrices_.find(array->first_id);
    if (staged == matrices_.end()) continue;
    operand.tile = stand_in(operand.tile);
    State& state = staged->second.states[i + j * array->mt()];
    if (state == State::Absent && operand.access != Write) copy(tasks, staged->second, i, j, true);
    if (state == State::Written) continue;
    state = operand.access == Read ? State::Current : State::Written;
    if (state == State::Written) written_.emplace_back(&staged->second, i, j);
  }
  return redirected;
}

int StagedWraps::tasks_per_tile() const {
  return std::visit([](const auto& staging) { return 2 * staging.pieces_per_tile() + 1; },
                    staging_);
}

bool StagedWraps::evict(Tasks& tasks, runtime::TileRef tile) {
  const auto staged = matrices_.find(tile.array->first_id);
  if (staged == matrices_.end()) return false;
  State& state = staged->second.states[tile.i + tile.j * tile.array->mt()];
  if (std::exchange(state, State::Absent) == State::Written)
    copy(tasks, staged->second, tile.i, tile.j, false);
  tasks.engine().backend().abandon(stand_in(tile));
  return true;
}

void StagedWraps::copy_back(Tasks& tasks) {
  for (const auto& [staged, i, j] : std::exchange(written_, {})) {
    State& state = staged->states[i + j * staged->tiles.mt()];
    if (state != State::Written) continue;
    copy(tasks, *staged, i, j, false);
    state = State::Current;
  }
}

void StagedWraps::copy(Tasks& tasks, const Staged& staged, Index i, Index j, bool in) {
  std::visit([&](auto& staging) { staging.copy_tile(tasks, staged.which, i, j, in); }, staging_);
}

}  // namespace anole::detail
