#include "compute/core/outer_product.hpp"

namespace anole::detail {
namespace {

// The owners of the tiles `first` to `end` - 1 of a tile row or column, in order.
void list_owners(std::vector<int>& ranks, Index first, Index end, Index period, auto owner) {
  ranks.clear();
  for (Index k = first; k < std::min(end, first + period); ++k) ranks.push_back(owner(k));
}

// The ranks that come first pass a tile on. Each tile's list starts at a place that a hash of its
// number picks, so that all hosts share that work within every step.
void send(Tasks& tasks, const MatrixBase& panel, Index i, Index j, std::vector<int>& ranks) {
  if (ranks.empty()) return;
  const runtime::Operand tile = Tasks::untyped(panel, i, j, Read);
  const std::uint64_t hash = static_cast<std::uint64_t>(tile.tile.id()) * 0x9e3779b97f4a7c15 >> 40;
  std::rotate(ranks.begin(), ranks.begin() + static_cast<Index>(hash % ranks.size()), ranks.end());
  tasks.broadcast(tile, ranks);
}

}  // namespace

std::optional<int> broadcast_panels(Tasks& tasks, Uplo uplo, const MatrixBase& left,
                                    const MatrixBase& top, const MatrixBase& c) {
  // Products in int8 are held back over several steps, and every rank must follow them all.
  if (tasks.machine().ranks == 1 || tasks.int8() != nullptr || c.mt() * c.nt() == 0) {
    return std::nullopt;
  }
  tasks.prepare(std::array{Tasks::untyped(left, 0, 0, Read), Tasks::untyped(top, 0, 0, Read),
                           Tasks::untyped(c, 0, 0, Update)});
  const std::optional<int> only = tasks.engine().backend().isolate(Internals::storage(c));

  const auto [down, across] = owner_period(c);
  std::vector<int> ranks;
  for (Index k = 0; k < std::max(c.mt(), c.nt()); ++k) {
    if (k < c.mt()) {
      list_owners(ranks, uplo == Uplo::Upper ? k : 0,
                  uplo == Uplo::Lower ? std::min(k + 1, c.nt()) : c.nt(), across,
                  [&](Index j) { return c.owner(k, j); });
      for (Index j = 0; j < left.nt(); ++j) send(tasks, left, k, j, ranks);
    }
    if (k < c.nt()) {
      list_owners(ranks, uplo == Uplo::Lower ? k : 0,
                  uplo == Uplo::Upper ? std::min(k + 1, c.mt()) : c.mt(), down,
                  [&](Index i) { return c.owner(i, k); });
      for (Index i = 0; i < top.mt(); ++i) send(tasks, top, i, k, ranks);
    }
  }
  return only;
}

}  // namespace anole::detail
