#include "control/storage.hpp"

#include "control/records.hpp"
#include "runtime/report.hpp"

namespace anole::detail {
namespace {

constexpr Index most_rows = Index{1} << 40;
constexpr Index most_tiles = Index{1} << 26;
constexpr Index most_tile_bytes = (Index{1} << 31) - 1;  // MPI and StarPU count in 32 bits

Grid checked(Grid grid, const Machine& machine) {
  if (grid.p == 0 && grid.q == 0) return machine.grid;
  require(grid.p > 0 && grid.q > 0, "the grid is {} x {}; both sides must be positive", grid.p,
          grid.q);
  require(Index{grid.p} * grid.q <= machine.ranks,
          "the {} x {} grid is larger than the communicator, which has {} ranks", grid.p, grid.q,
          machine.ranks);
  return grid;
}

void check_limits(const runtime::Array& array) {
  if (array.mt() > 0 && array.nt() > most_tiles / array.mt()) {
    fail(Code::InternalLimit, "{} x {} tiles are more than the limit of {}; use larger tiles",
         array.mt(), array.nt(), most_tiles);
  }
  const runtime::TileRef first{&array, 0, 0};
  if (first.rows() > 0 && first.cols() > most_tile_bytes / array.element / first.rows()) {
    fail(Code::InternalLimit, "a tile of {} x {} exceeds the limit of 2 GiB; use smaller tiles",
         first.rows(), first.cols());
  }
}

// A rank's tiles are dealt to its devices as all tiles are to the ranks: over the squarest grid
// that a thin matrix still fills.
auto cycle_of_devices(const Storage& storage, int devices) {
  const Grid ranks = storage.grid;
  const Grid squarest = squarest_grid(devices);
  runtime::Cycle cycle{squarest.p, squarest.q};
  if (storage.nt() < Index{ranks.q} * cycle.q) cycle = {devices, 1};
  if (storage.mt() < Index{ranks.p} * cycle.p && storage.mt() < storage.nt()) cycle = {1, devices};
  return [=](Index i, Index j) { return cycle(i / ranks.p, j / ranks.q); };
}

// Adds the homes of this rank's tiles. Neighbours in a column become one block.
void list_memory(const Storage& storage, std::vector<Tile<const char>>& blocks) {
  const int me = storage.engine->communicator().rank();
  for (Index j = 0; storage.home && j < storage.nt(); ++j) {
    for (Index i = 0; i < storage.mt(); ++i) {
      const runtime::TileRef tile{&storage, i, j};
      if (tile.owner() != me) continue;
      const runtime::Location home = tile.home();
      if (home.address == nullptr) continue;
      const Tile<const char> block{static_cast<const char*>(home.address),
                                   tile.rows() * storage.element, tile.cols(),
                                   home.ld * storage.element};
      Tile<const char>* above = blocks.empty() ? nullptr : &blocks.back();
      if (above != nullptr && i > 0 && above->data + above->rows == block.data &&
          above->ld == block.ld && above->cols == block.cols) {
        above->rows += block.rows;
      } else {
        blocks.push_back(block);
      }
    }
  }
}

}  // namespace

Storage::Storage(std::shared_ptr<Engine> engine, Index rows, Index cols, Index element,
                 const Layout& layout)
    : runtime::Array{rows, cols, layout.tile, layout.tile_cols, element, {}},
      engine(std::move(engine)),
      grid(checked(layout.grid, this->engine->machine())) {
  require(rows >= 0 && cols >= 0, "the matrix is {} x {}; sizes must not be negative", rows, cols);
  require(tile_rows >= 0 && tile_cols >= 0, "the tile size {} is negative",
          std::min(tile_rows, tile_cols));
  if (std::max({rows, cols, tile_rows, tile_cols}) > most_rows) {
    fail(Code::InternalLimit, "a matrix or a tile has at most {} rows and columns", most_rows);
  }
  if (tile_rows == 0) tile_rows = this->engine->tile_size(std::max(rows, cols));
  if (tile_cols == 0) tile_cols = tile_rows;
  check_limits(*this);

  if (layout.owner) {
    set_owners(tabulate(layout.owner));
  } else {
    owner = runtime::Cycle{grid.p, grid.q};
  }
  const int devices = this->engine->machine().devices_per_rank;
  if (devices > 1 && mt() * nt() > 1) device = cycle_of_devices(*this, devices);
  this->engine->enrol(*this);
}

void Storage::announce() const {
  engine->check_collective([this] {
    return fmt::format(
        "makes a {} x {} matrix of {}-byte elements in {} x {} tiles, on {}", rows, cols, element,
        tile_rows, tile_cols,
        owners_.empty() ? fmt::format("a {} x {} grid", grid.p, grid.q) : describe_owners(owners_));
  });
}

void Storage::alias(runtime::Location array) {
  check_stride(array.ld, element);
  home = [this, array](Index i, Index j) {
    return array.at(i * tile_rows, j * tile_cols, element);
  };
}

void Storage::find_aliases() {
  const runtime::Communicator& ranks = engine->communicator();
  std::vector<Tile<const char>> blocks;
  list_memory(*this, blocks);
  for (const Fragment& fragment : fragments) list_memory(Internals::storage(fragment.part), blocks);
  const std::vector<Index> here = engine->aliases.enter(first_id, std::move(blocks));
  if (!ranks.any(!here.empty())) return;
  for (const std::vector<Index>& found : gather_lists(ranks, here)) {
    for (const Index older : found) {
      if (std::ranges::count(aliases, older) == 0) aliases.push_back(older);
    }
  }
}

// Once per tile, so that the user's function need not be fast, or outlive the call.
std::vector<int> Storage::tabulate(const std::function<int(Index, Index)>& rank_of) const {
  const int ranks = engine->machine().ranks;
  std::vector<int> table;
  table.reserve(mt() * nt());
  for (Index j = 0; j < nt(); ++j) {
    for (Index i = 0; i < mt(); ++i) {
      const int rank = table.emplace_back(rank_of(i, j));
      require(0 <= rank && rank < ranks,
              "tile ({}, {}) is given to rank {}, but there are {} ranks", i, j, rank, ranks);
    }
  }
  return table;
}

// An existing table stays where it is: the user's running callbacks may be reading it.
void Storage::set_owners(const std::vector<int>& table) {
  if (owners_.empty()) owner = [this, mt = mt()](Index i, Index j) { return owners_[i + j * mt]; };
  owners_.assign(table.begin(), table.end());
}

void Storage::reserve_disk(const std::function<int(Index, Index)>& rank_of) {
  const int me = engine->communicator().rank();
  double bytes = 0;
  for (Index j = 0; j < nt(); ++j) {
    for (Index i = 0; i < mt(); ++i) {
      if (rank_of(i, j) == me) bytes += static_cast<double>(runtime::TileRef{this, i, j}.bytes());
    }
  }
  bool reserved = false;
  engine->on_all_ranks([&] { reserved = engine->backend().reserve_disk(*this, bytes); });
  on_disk = !engine->communicator().any(!reserved);
}

std::string describe_owners(const std::vector<int>& table) {
  const std::string_view bytes(reinterpret_cast<const char*>(table.data()),
                               table.size() * sizeof(int));
  return fmt::format("the distribution with the hash {:x}", std::hash<std::string_view>{}(bytes));
}

void check_stride(Index ld, Index element) {
  if (ld > most_tile_bytes / element) {
    fail(Code::InternalLimit, "the leading dimension {} exceeds the limit of 2 GiB per column", ld);
  }
}

}  // namespace anole::detail
