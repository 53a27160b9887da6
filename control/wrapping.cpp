#include "control/wrapping.hpp"

#include <map>

#include "control/records.hpp"
#include "control/workspace.hpp"
#include "runtime/report.hpp"

namespace anole {
namespace detail {
namespace {

using runtime::Location;

// A block of a matrix, in stored rows and columns. Only its own rank uses `memory`.
struct WrappedBlock {
  Index row, col, rows, cols;
  Location memory;
  int rank;
  int device;  // among that rank's GPUs, or -1

  [[nodiscard]] bool meets(const WrappedBlock& other) const {
    return std::max(row, other.row) < std::min(row + rows, other.row + other.rows) &&
           std::max(col, other.col) < std::min(col + cols, other.col + other.cols);
  }
};

// Checks an array of this rank, and finds out what memory it is in.
WrappedBlock examine(const Engine& engine, const Submatrix<void>& block, Index element,
                     const char* lines = "rows") {
  const auto [data, rows, cols, ld] = block.array;
  require(rows >= 0 && cols >= 0, "an array's sizes must not be negative");
  require(data != nullptr || rows == 0 || cols == 0, "the array is null");
  require(ld >= rows, "the leading dimension {} is less than the {} {}", ld, rows, lines);
  check_stride(ld, element);
  const int me = engine.communicator().rank();
  WrappedBlock found{block.row, block.col, rows, cols, {data, ld}, me, -1};
  const auto& gpus = engine.topology().gpus;
  if (rows == 0 || cols == 0 || engine.is_plan()) return found;
  const int gpu = gpus.empty() ? -1 : cudablas::gpu_of(gpus[0].index, data);
  if (gpu < 0) {
    require(block.stream == nullptr, "the array has a stream, but {}",
            gpus.empty() ? fmt::format("rank {} has no GPU", me) : "is in host memory");
    return found;
  }
  const auto device = std::ranges::find(gpus, gpu, &cudablas::Device::index);
  require(device != gpus.end(), "the array is on GPU {}, which rank {} does not use", gpu, me);
  require(reinterpret_cast<std::uintptr_t>(data) % element == 0,
          "the array's address is no multiple of {}, as a GPU needs it", element);
  found.memory = {data, ld, gpu, block.stream};
  found.device = static_cast<int>(device - gpus.begin());
  return found;
}

// The first block that each tile meets, and all of those for a tile that spans several.
struct Cover {
  std::vector<int> first;
  std::map<Index, std::vector<int>> spanning;
};

// Throws unless the blocks cover the matrix once.
Cover cover(const Storage& storage, const std::vector<WrappedBlock>& blocks) {
  Cover found{std::vector<int>(storage.mt() * storage.nt(), -1), {}};
  __extension__ __int128 missing = storage.rows;
  missing *= storage.cols;
  for (int k = 0; k < std::ssize(blocks); ++k) {
    const WrappedBlock& b = blocks[k];
    require(b.row >= 0 && b.col >= 0 && b.rows <= storage.rows - b.row &&
                b.cols <= storage.cols - b.col,
            "a block of rank {} does not fit in the matrix", b.rank);
    missing -= decltype(missing){b.rows} * b.cols;
    for (Index j = b.col / storage.tile_cols; j * storage.tile_cols < b.col + b.cols; ++j) {
      for (Index i = b.row / storage.tile_rows; i * storage.tile_rows < b.row + b.rows; ++i) {
        int& first = found.first[i + j * storage.mt()];
        if (first < 0) first = k;
        if (first == k) continue;
        std::vector<int>& all =
            found.spanning.try_emplace(i + j * storage.mt(), 1, first).first->second;
        for (const int other : all) {
          require(!b.meets(blocks[other]), "a block of rank {} overlaps one of rank {}", b.rank,
                  blocks[other].rank);
        }
        all.push_back(k);
      }
    }
  }
  require(missing == 0, "the blocks leave {} elements of the matrix uncovered",
          static_cast<double>(missing));
  return found;
}

// Cuts `size` indices from `first` on into those before the first whole tile, those in whole tiles,
// and the rest. The side's last tile is whole, however short.
std::array<Index, 4> cuts(Index first, Index size, Index tile, Index side) {
  const Index end = first + size;
  const Index whole = std::min((first + tile - 1) / tile * tile, end);
  return {first, whole, std::max(whole, end == side ? end : end / tile * tile), end};
}

void add_fragments(Storage& storage, const WrappedBlock& block) {
  const auto rows = cuts(block.row, block.rows, storage.tile_rows, storage.rows);
  const auto cols = cuts(block.col, block.cols, storage.tile_cols, storage.cols);
  for (int j = 0; j < 3; ++j) {
    for (int i = 0; i < 3; ++i) {
      if ((i == 1 && j == 1) || rows[i] == rows[i + 1] || cols[j] == cols[j + 1]) continue;
      const auto part =
          std::make_shared<Storage>(storage.engine, rows[i + 1] - rows[i], cols[j + 1] - cols[j],
                                    storage.element, Layout{storage.tile_rows, storage.tile_cols});
      part->owner = only_rank(block.rank);
      part->device = part->device && block.device >= 0 ? only_rank(block.device) : nullptr;
      part->alias(block.memory.at(rows[i] - block.row, cols[j] - block.col, storage.element));
      storage.fragments.push_back({Internals::untyped(part), rows[i], cols[j]});
    }
  }
}

// Gives each tile the rank, the device and the memory of its block.
void lay_over(Storage& storage, const std::vector<WrappedBlock>& all) {
  struct Shared {
    std::vector<WrappedBlock> blocks;
    Cover cover;
  };
  const auto shared = std::make_shared<const Shared>(Shared{all, cover(storage, all)});
  const auto block_of = [shared, mt = storage.mt()](Index i, Index j) -> const WrappedBlock& {
    return shared->blocks[shared->cover.first[i + j * mt]];
  };
  storage.home = [&storage, shared, block_of](Index i, Index j) {
    if (shared->cover.spanning.contains(i + j * storage.mt())) return Location{};
    const WrappedBlock& b = block_of(i, j);
    return b.memory.at(i * storage.tile_rows - b.row, j * storage.tile_cols - b.col,
                       storage.element);
  };
  if (std::ranges::any_of(all, &WrappedBlock::rank)) {
    storage.set_owners(storage.tabulate([&](Index i, Index j) { return block_of(i, j).rank; }));
  }
  const bool on_gpus = std::ranges::any_of(all, [](const auto& b) { return b.device >= 0; });
  if (on_gpus && storage.engine->machine().devices_per_rank > 1) {
    storage.device = [block_of](Index i, Index j) { return std::max(block_of(i, j).device, 0); };
  }
  storage.on_gpu = on_gpus;
  for (const WrappedBlock& block : all) add_fragments(storage, block);
}

// How many of `size` indices, dealt in blocks over `places`, fall to the one that comes `turn`-th.
Index dealt(Index size, Index block, int turn, int places) {
  const Index round = block * places;
  return size / round * block + std::clamp<Index>(size % round - turn * block, 0, block);
}

}  // namespace

std::shared_ptr<Storage> wrap_storage(const std::shared_ptr<Engine>& engine, Index rows, Index cols,
                                      Index element, std::vector<Submatrix<void>> blocks,
                                      const Wrapping& wrapping) {
  const bool by_rows = wrapping.order == Order::RowMajor;
  if (by_rows) std::swap(rows, cols);
  if (by_rows) engine->check_collective([] { return "wraps row-major memory"; });
  std::vector<WrappedBlock> mine;
  engine->on_all_ranks([&] {
    for (Submatrix<void>& block : blocks) {
      if (by_rows) std::swap(block.array.rows, block.array.cols);
      if (by_rows) std::swap(block.row, block.col);
      if (block.stream == nullptr) block.stream = wrapping.stream;
      const WrappedBlock found = examine(*engine, block, element, by_rows ? "columns" : "rows");
      if (found.rows > 0 && found.cols > 0) mine.push_back(found);
    }
  });
  std::vector<WrappedBlock> all;
  for (const std::vector<WrappedBlock>& list : gather_lists(engine->communicator(), mine)) {
    all.insert(all.end(), list.begin(), list.end());
  }

  const Grid grid = std::ranges::any_of(all, &WrappedBlock::rank) ? Grid{} : Grid{1, 1};
  const auto storage = std::make_shared<Storage>(engine, rows, cols, element,
                                                 Layout{.tile = wrapping.tile, .grid = grid});
  storage->announce();
  storage->contiguous = all.size() == 1 && wrapping.tile == 0 && engine->settings.tile_size == 0;
  storage->stageable =
      all.size() == 1 && all[0].device < 0 && engine->machine().ranks == 1 && !engine->is_plan();
  engine->on_all_ranks([&] { lay_over(*storage, all); });
  storage->find_aliases();
  return storage;
}

}  // namespace detail

using detail::Internals;

MatrixBase MatrixBase::wrap_blocks(const Context& context, Index rows, Index cols, Index element,
                                   std::vector<Submatrix<void>> blocks, const Wrapping& wrapping) {
  const detail::Caller caller("wrap");
  MatrixBase matrix(detail::wrap_storage(Internals::engine(context), rows, cols, element,
                                         std::move(blocks), wrapping));
  if (wrapping.order == Order::RowMajor) matrix.toggle_transposed();
  return matrix;
}

MatrixBase MatrixBase::wrap_rows(const Context& context, Tile<void> array, Index element,
                                 const Wrapping& wrapping) {
  const detail::Caller caller("wrap");
  static_cast<void>(Internals::engine(context)->backend());  // takes this thread's turn
  const auto arrays = Internals::engine(context)->communicator().gather(array);
  Index rows = 0;
  Index first = 0;
  for (int rank = 0; rank < std::ssize(arrays); ++rank) {
    require(arrays[rank].cols == arrays[0].cols, "rank 0 has {} columns, but rank {} has {}",
            arrays[0].cols, rank, arrays[rank].cols);
    require(0 <= arrays[rank].rows && arrays[rank].rows <= detail::merged_side,
            "rank {} has {} rows", rank, arrays[rank].rows);
    if (rank == context.rank()) first = rows;
    rows += arrays[rank].rows;
  }
  return wrap_blocks(context, rows, array.cols, element, {{array, first}}, wrapping);
}

MatrixBase MatrixBase::wrap_block_cyclic(const Context& context, const BlockCyclic& layout,
                                         Index element, void* local, Index ld,
                                         CUstream_st* stream) {
  const detail::Caller caller("wrap");
  const int p = layout.grid.p;
  const int q = layout.grid.q;
  require(layout.block_rows > 0 && layout.block_cols > 0,
          "the blocks are {} x {}; both sides must be positive", layout.block_rows,
          layout.block_cols);
  require(0 <= layout.source_row && layout.source_row < p && 0 <= layout.source_col &&
              layout.source_col < q,
          "the {} x {} grid has no place ({}, {}) for the first block", p, q, layout.source_row,
          layout.source_col);
  const auto owner = [=](Index i, Index j) {
    const auto row = static_cast<int>((i + layout.source_row) % p);
    const auto col = static_cast<int>((j + layout.source_col) % q);
    return layout.ranks == Order::RowMajor ? row * q + col : row + col * p;
  };
  Layout tiles{layout.block_rows, layout.block_cols, layout.grid};
  if (owner(0, 0) != 0 || owner(0, 1) != 1 % q) tiles.owner = owner;
  MatrixBase matrix(context, layout.rows, layout.cols, element, tiles);
  detail::Storage& storage = *matrix.storage_;

  Tile<void> array{nullptr, 0, 0, 0};  // of a rank outside the grid
  for (int k = 0; k < p * q; ++k) {
    if (owner(k % p, k / p) != context.rank()) continue;
    array = {local, detail::dealt(layout.rows, layout.block_rows, k % p, p),
             detail::dealt(layout.cols, layout.block_cols, k / p, q), ld};
  }
  detail::WrappedBlock mine{};
  storage.engine->on_all_ranks([&] {
    mine = detail::examine(*storage.engine, {array, 0, 0, stream}, element);
  });
  storage.home = [=](Index i, Index j) {
    return mine.memory.at(i / p * layout.block_rows, j / q * layout.block_cols, element);
  };
  if (storage.engine->machine().devices_per_rank > 1) {
    const std::vector<int> devices = storage.engine->communicator().gather(mine.device);
    if (std::ranges::max(devices) >= 0) {
      storage.device = [=](Index i, Index j) { return std::max(devices[owner(i, j)], 0); };
    }
  }
  storage.find_aliases();
  return matrix;
}

}  // namespace anole
