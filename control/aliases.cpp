#include "control/aliases.hpp"

#include <algorithm>

#include "control/storage.hpp"

namespace anole::detail {
namespace {

using Bytes = Tile<const char>;

const char* end_of(Bytes a) { return a.data + a.ld * (a.cols - 1) + a.rows; }

// Whether a block of `later` overlaps one of `earlier` that starts no later than it does.
bool reaches_into(const std::vector<Bytes>& earlier, const std::vector<Bytes>& later) {
  for (const Bytes& a : earlier) {
    auto b = std::ranges::lower_bound(later, a.data, std::less{}, &Bytes::data);
    for (; b != later.end() && std::less{}(b->data, end_of(a)); ++b) {
      if (overlap(a, *b)) return true;
    }
  }
  return false;
}

}  // namespace

bool overlap(Bytes a, Bytes b) {
  if (std::min({a.rows, a.cols, b.rows, b.cols}) == 0) return false;
  if (std::less{}(b.data, a.data)) std::swap(a, b);
  if (!std::less{}(b.data, end_of(a))) return false;
  if (a.ld != b.ld) return true;
  const Index row = (b.data - a.data) % a.ld;
  const Index col = (b.data - a.data) / a.ld;
  return row < a.rows || (row + b.rows > a.ld && col + 1 < a.cols);
}

std::vector<Index> Aliases::enter(Index matrix, std::vector<Bytes> blocks) {
  if (blocks.empty()) return {};
  std::ranges::sort(blocks, std::less{}, &Bytes::data);
  std::vector<Index> found;
  for (const auto& [other, theirs] : memory_) {
    if (reaches_into(blocks, theirs) || reaches_into(theirs, blocks)) found.push_back(other);
  }
  memory_[matrix] = std::move(blocks);
  return found;
}

bool Aliases::admit(std::span<const runtime::Operand> operands) {
  const auto storage_of = [](const runtime::Operand& operand) -> const Storage& {
    return static_cast<const Storage&>(*operand.tile.array);
  };
  for (const runtime::Operand& operand : operands) {
    const auto clashes = [&](const std::unordered_map<Index, bool>& uses, Index matrix) {
      const auto use = uses.find(matrix);
      return use != uses.end() && (use->second || operand.access != runtime::Access::Read);
    };
    const Storage& storage = storage_of(operand);
    if (clashes(used_through_alias_, storage.first_id)) return false;
    for (const Index older : storage.aliases) {
      if (clashes(used_, older)) return false;
    }
  }
  for (const runtime::Operand& operand : operands) {
    const bool writes = operand.access != runtime::Access::Read;
    used_[storage_of(operand).first_id] |= writes;
    for (const Index older : storage_of(operand).aliases) used_through_alias_[older] |= writes;
  }
  return true;
}

void Aliases::forget_uses() {
  used_.clear();
  used_through_alias_.clear();
}

}  // namespace anole::detail
