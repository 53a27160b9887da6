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

void require_bookkeeping(const MatrixBase& a, int rank, Index tiles, double capacity) {
  if (capacity >= 0) return;
  fail(Code::OutOfResources,
       "out of memory: with a {} x {} matrix, rank {} would need {:.1f} MiB for the bookkeeping of "
       "{} tiles; use larger tiles",
       a.rows(), a.cols(), rank, static_cast<double>(tiles * runtime::bookkeeping_bytes) / 0x1p20,
       tiles);
}

// `for_each(visit)` goes through the stored tiles, which have about so many `bytes_in_all`.
void claim_tiles(const MatrixBase& a, double bytes_in_all, auto for_each) {
  Storage& storage = Internals::storage(a);
  Engine& engine = *storage.engine;
  const double memory = engine.machine().memory;
  if (std::isinf(memory)) return;
  if (!storage.on_disk) require_room(a, "the ranks", bytes_in_all, memory);
  const bool allocated = !storage.on_disk && !storage.home;

  std::vector<bool>& counted = storage.claimed.counted;
  counted.resize(storage.mt() * storage.nt());
  const auto flag = [&](runtime::TileRef tile) { return counted[tile.id() - storage.first_id]; };
  const int me = engine.communicator().rank();
  Claim fresh;
  Index all_tiles = 0;
  for_each([&](runtime::TileRef tile) {
    if (flag(tile)) return;
    const double bytes = allocated ? static_cast<double>(tile.bytes()) : 0;
    ++all_tiles;
    fresh.all += bytes;
    if (tile.owner() != me) return;
    ++fresh.tiles;
    fresh.mine += bytes;
  });
  if (all_tiles == 0) return;

  Budget& budget = engine.budget;
  // The check makes the ranks wait for each other, so small matrices go without it.
  const Index bookkeeping = all_tiles * runtime::bookkeeping_bytes / engine.machine().ranks;
  if (budget.unchecked + fresh.all >= runtime::notable_bytes ||
      bookkeeping >= 4 * runtime::notable_bytes) {
    engine.on_all_ranks([&] {
      const Index tiles = budget.tiles + fresh.tiles;
      const double capacity = engine.backend().capacity(tiles);
      require_bookkeeping(a, me, tiles, capacity);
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
    claim->tiles += fresh.tiles;
  }
  for_each([&](runtime::TileRef tile) { flag(tile) = true; });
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
  claim_tiles(a, bytes_of(uplo, a), [&](auto visit) { for_each_stored(uplo, a, visit); });
}

void claim_diagonal(const MatrixBase& a) {
  const Index length = std::min(a.rows(), a.cols());
  const Index step = std::min({rows_of(a).tile, cols_of(a).tile, length});
  const auto bytes =
      static_cast<double>(length) * static_cast<double>(step * Internals::storage(a).element);
  claim_tiles(a, bytes, [&](auto visit) {
    for (Index k = 0; k < length; k = std::min(a.row_start(rows_of(a).tile_of(k) + 1),
                                               a.col_start(cols_of(a).tile_of(k) + 1))) {
      for_each_stored(Uplo::General, Internals::view(a, k, k, 1, 1), visit);
    }
  });
}

}  // namespace anole::detail
