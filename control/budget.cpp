#include "control/budget.hpp"

#include <cmath>

#include "control/tiling.hpp"
#include "runtime/report.hpp"

namespace anole::detail {
namespace {

void require_room(const MatrixBase& a, const std::string& who, double needed, double available) {
  if (needed <= available) return;
  const bool large = needed >= 0x1p32;
  const double unit = large ? 0x1p30 : 0x1p20;
  fail(Code::OutOfResources,
       "out of memory: with a {0} x {1} matrix, {2} would hold {3:.1f} {5} of tiles, but there is "
       "room for {4:.1f} {5}",
       a.rows(), a.cols(), who, needed / unit, available / unit, large ? "GiB" : "MiB");
}

}  // namespace

double bytes_of(Uplo uplo, const MatrixBase& a) {
  const auto rows = static_cast<double>(a.rows());
  const auto cols = static_cast<double>(a.cols());
  const double side = std::min(rows, cols);
  const double elements = uplo == Uplo::General ? rows * cols : side * side / 2;
  return elements * static_cast<double>(Internals::storage(a).element);
}

void claim_memory(Uplo uplo, const MatrixBase& a) {
  Storage& storage = Internals::storage(a);
  Engine& engine = *storage.engine;
  const double memory = engine.machine().memory;
  if (storage.on_disk || std::isinf(memory)) return;
  require_room(a, "the ranks", bytes_of(uplo, a), memory);
  if (storage.home) return;

  std::vector<bool>& counted = storage.claimed.counted;
  counted.resize(storage.mt() * storage.nt());
  const auto flag = [&](runtime::TileRef tile) { return counted[tile.id() - storage.first_id]; };
  const int me = engine.communicator().rank();
  Claim fresh;
  for_each_stored(uplo, a, [&](runtime::TileRef tile) {
    if (flag(tile)) return;
    fresh.all += static_cast<double>(tile.bytes());
    if (tile.owner() == me) fresh.mine += static_cast<double>(tile.bytes());
  });
  if (fresh.all == 0) return;

  Budget& budget = engine.budget;
  // Looking makes the ranks meet, which small matrices are spared.
  if (budget.unchecked + fresh.all >= runtime::notable_bytes) {
    engine.on_all_ranks([&] {
      const double capacity = engine.backend().capacity();
      require_room(a, fmt::format("rank {}", me), budget.mine + fresh.mine, capacity);
      if (std::isfinite(capacity)) require_room(a, "the ranks", budget.all + fresh.all, memory);
    });
    budget.unchecked = 0;
  } else {
    budget.unchecked += fresh.all;
  }
  for (Claim* claim : std::initializer_list<Claim*>{&budget, &storage.claimed}) {
    claim->mine += fresh.mine;
    claim->all += fresh.all;
  }
  for_each_stored(uplo, a, [&](runtime::TileRef tile) { flag(tile) = true; });
}

}  // namespace anole::detail
