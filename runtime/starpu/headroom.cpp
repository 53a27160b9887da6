#include "runtime/starpu/headroom.hpp"

#include <algorithm>

#include "runtime/report.hpp"
#include "runtime/starpu/allocation_cache.hpp"

namespace anole::runtime::starpu {

double Headroom::capacity(Index tiles) const {
  const Index handles = registry_.footprint().handles;
  return swap_.capacity(std::max(tiles, handles), handles);
}

std::optional<std::string> Headroom::shortage(const Task& task, Index freed,
                                              const std::function<void()>& drain) {
  Index new_handles = 0;
  Index new_bytes = 0;
  for (const Operand& operand : task.operands) {
    const bool mine = operand.owner == rank_;
    if (!mine && task.rank != rank_) continue;
    const Slot* slot = registry_.find(operand.tile);
    if (slot == nullptr) ++new_handles;
    const bool has_memory =
        slot != nullptr ? slot->defined : mine && operand.tile.home().address != nullptr;
    if (!has_memory) new_bytes += operand.tile.bytes();
  }
  const Index growth = new_bytes + new_handles * bookkeeping_bytes;
  spare_ -= static_cast<double>(growth);
  if (growth == 0 || spare_ >= 0) return std::nullopt;

  const Index handles = registry_.footprint().handles + new_handles;
  const auto bytes = static_cast<double>(registry_.footprint().bytes + new_bytes);
  const auto room = [&] { return std::min(capacity(handles), swap_.capacity_with_disk()) - bytes; };
  spare_ = room() - static_cast<double>(registry_.footprint().dropped - freed);
  if (spare_ < 0) {
    drain();
    spare_ = room();
  }
  trim_host_cache(spare_);  // StarPU knows nothing of a cgroup's limit
  spare_ = std::min<double>(spare_, notable_bytes);
  if (spare_ >= 0) return std::nullopt;
  return fmt::format(
      "out of memory: rank {} would hold {:.1f} MiB of tiles, copies and workspaces included, and "
      "{:.1f} MiB of bookkeeping for {} tiles",
      rank_, bytes / 0x1p20, static_cast<double>(handles * bookkeeping_bytes) / 0x1p20, handles);
}

}  // namespace anole::runtime::starpu
