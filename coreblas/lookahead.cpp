#include "coreblas/lookahead.hpp"

#include <algorithm>
#include <exception>
#include <optional>

namespace anole::coreblas {
namespace {

class Blocks {
 public:
  Blocks(Index panels, Index count) : panels_(panels), updates_(count) {}

  struct Turn {
    Index block, updates;
  };

  // The next two panels come first, and then the block that is furthest behind.
  std::optional<Turn> take() {
    while (!abandoned) {
      const Index ready = factored;
      std::optional<Turn> best;
      for (Index j = ready; j < std::ssize(updates_); ++j) {
        const Index updates = updates_[j];
        const bool due = updates != taken && (updates < ready || (j == ready && j < panels_));
        if (due && (!best || updates < best->updates)) best = {j, updates};
        if (due && j <= ready + 1) break;
      }
      if (best && updates_[best->block].compare_exchange_strong(best->updates, taken)) return best;
      if (!best && ready == panels_) break;
      if (!best) std::this_thread::yield();
    }
    return std::nullopt;
  }
  void give_back(Turn turn) { updates_[turn.block] = turn.updates; }

  std::atomic<Index> factored = 0;
  std::atomic<bool> abandoned = false;

 private:
  static constexpr Index taken = -1;
  Index panels_;
  std::vector<std::atomic<Index>> updates_;  // that each block has had
};

}  // namespace

Index block_width(Index order, int members) {
  return std::clamp<Index>(order / std::max(4 * members, 16) / 16 * 16, 32, 256);
}

void factor_with_lookahead(Team& team, Index panels, Index blocks,
                           const std::function<void(Index)>& factor,
                           const std::function<void(Index, Index)>& update) {
  Blocks all(panels, blocks);
  std::exception_ptr failure;
  team.run([&](int /*member*/) {
    try {
      while (auto turn = all.take()) {
        auto& [j, k] = *turn;
        while (k < all.factored) update(k++, j);
        if (k == j && j < panels) {
          factor(j);
          ++all.factored;
        } else {
          all.give_back(*turn);
        }
      }
    } catch (...) {
      if (!all.abandoned.exchange(true)) failure = std::current_exception();
    }
  });
  if (failure) std::rethrow_exception(failure);
}

}  // namespace anole::coreblas
