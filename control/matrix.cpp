#include <anole/matrix.hpp>
#include <unordered_map>

#include "control/host_block.hpp"
#include "control/storage.hpp"
#include "runtime/report.hpp"

namespace anole {
namespace {

using detail::Internals;
using detail::Storage;

// Puts this rank's tiles one after the other in a new block.
void allocate_block(Storage& storage) {
  const int me = storage.engine->communicator().rank();
  std::unordered_map<Index, Index> offsets;
  Index bytes = 0;
  for (Index j = 0; j < storage.nt(); ++j) {
    for (Index i = 0; i < storage.mt(); ++i) {
      const runtime::TileRef tile{&storage, i, j};
      if (tile.owner() == me) offsets[tile.id()] = std::exchange(bytes, bytes + tile.bytes());
    }
  }
  storage.home = [&storage, offsets = std::move(offsets),
                  block = std::make_shared<detail::HostBlock>(*storage.engine, bytes)](Index i,
                                                                                       Index j) {
    const runtime::TileRef tile{&storage, i, j};
    return runtime::Location{block->data() + offsets.at(tile.id()), tile.rows()};
  };
}

std::shared_ptr<Storage> make_storage(const std::shared_ptr<detail::Engine>& engine, Index rows,
                                      Index cols, Index element, const Layout& layout) {
  const detail::Caller caller("Matrix");
  std::shared_ptr<Storage> storage;
  const auto make = [&] {
    storage = std::make_shared<Storage>(engine, rows, cols, element, layout);
  };
  static_cast<void>(engine->backend());  // throws if the context has ended
  if (layout.owner) {
    engine->on_all_ranks(make);  // the function may fail on one rank alone
  } else {
    make();
  }
  return storage;
}

}  // namespace

MatrixBase::MatrixBase(std::shared_ptr<Storage> storage)
    : storage_(std::move(storage)),
      rows_{0, storage_->rows, storage_->tile_rows},
      cols_{0, storage_->cols, storage_->tile_cols} {}

MatrixBase::MatrixBase(const Context& context, Index rows, Index cols, Index element,
                       const Layout& layout)
    : MatrixBase(make_storage(Internals::engine(context), rows, cols, element, layout)) {
  const detail::Caller caller("Matrix");
  storage_->announce();
  if (layout.memory == Memory::Block) {
    storage_->engine->on_all_ranks([this] { allocate_block(*storage_); });
  }
  storage_->contiguous = layout.memory == Memory::PerTile && layout.tile == 0 &&
                         layout.tile_cols == 0 && storage_->engine->settings.tile_size == 0;
  if (layout.memory == Memory::OutOfCore) storage_->reserve_disk(storage_->owner);
  if (context.rank() == 0) {
    remark("a {} x {} matrix has tiles of {} x {} on a {} x {} grid", rows, cols, rows_.tile,
           cols_.tile, storage_->grid.p, storage_->grid.q);
  }
}

int MatrixBase::owner(Index i, Index j) const {
  require(0 <= i && i < mt() && 0 <= j && j < nt(), "there is no tile ({}, {}) among {} x {}", i, j,
          mt(), nt());
  i += rows_.offset / rows_.tile;
  j += cols_.offset / cols_.tile;
  return transposed_ ? storage_->owner(j, i) : storage_->owner(i, j);
}

void MatrixBase::narrow(Index row, Index col, Index rows, Index cols) {
  require(row >= 0 && col >= 0 && rows >= 0 && cols >= 0 && rows <= rows_.size - row &&
              cols <= cols_.size - col,
          "a {} x {} view at ({}, {}) does not fit in a {} x {} matrix", rows, cols, row, col,
          rows_.size, cols_.size);
  rows_ = {rows_.offset + row, rows, rows_.tile};
  cols_ = {cols_.offset + col, cols, cols_.tile};
}

}  // namespace anole
