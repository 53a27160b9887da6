#include "api/scalapack/distributed.hpp"

#include <unordered_map>

#include "runtime/memory.hpp"
#include "runtime/report.hpp"

namespace anole::dropin {

using detail::Internals;
using detail::Storage;

Distributed::Distributed(detail::DropInContext& shared, const Problem& problem,
                         const ProcessGrid& grid, std::vector<int> ranks)
    : shared_(shared),
      engine_(Internals::engine(*shared.context)),
      problem_(problem),
      grid_(grid),
      ranks_(std::move(ranks)) {
  const routines::Values& v = problem.values;
  const Index tile = engine_->tile_size(std::max({v.m, v.n, v.k, v.nrhs}));
  // Tiles well below the best size still cost less than the copies.
  const Index least = engine_->settings.tile_size != 0 ? tile : std::max<Index>(tile / 3, 128);
  const Index block = describe(problem.a(), grid).rows.block;
  in_place_ = block >= least && std::ranges::all_of(problem.operands, [&](const Operand& x) {
                const Descriptor d = describe(x, grid);
                return d.rows.block == block && d.cols.block == block && d.rows.starts_whole() &&
                       d.cols.starts_whole();
              });
  if (in_place_) {
    alias();
  } else {
    allocate(tile);
  }
  if (shared.context->rank() == 0) {
    remark("{} works {} tiles of {}", problem.call.name,
           in_place_ ? "in place, on" : "on copies, in", in_place_ ? block : tile);
  }
}

// Fresh memory costs as much as the copy into it, above all if it is pinned. So a block is kept,
// unless the program would miss it.
Distributed::~Distributed() {
  matrices_.clear();
  if (shared_.block && static_cast<double>(shared_.block->size()) > engine_->share().memory / 8) {
    shared_.block.reset();
  }
}

void Distributed::alias() {
  std::vector<std::span<char>> extents;
  Index spanned = 0;
  Index used = 0;
  for (const Operand& x : problem_.operands) {
    const Descriptor d = describe(x, grid_);
    const Index block = d.rows.block;
    const auto owner = [&](Index i, Index j) {
      return ranks_[d.rows.owner(i * block) * grid_.cols + d.cols.owner(j * block)];
    };
    const auto address = [this, x, d](Index i, Index j) {
      return problem_.address(x, d.rows.local(i, grid_.row), d.cols.local(j, grid_.col));
    };
    engine_->on_all_ranks([&] { detail::check_stride(x.ld, problem_.element); });
    const auto storage = std::make_shared<Storage>(
        engine_, x.rows, x.cols, problem_.element,
        Layout{.tile = block, .grid = {grid_.rows, grid_.cols}, .owner = owner});
    storage->home = [address, block, ld = x.ld](Index i, Index j) {
      return runtime::Location{address(i * block, j * block), ld};
    };
    matrices_.push_back(Internals::untyped(storage));
    char* const end = address(x.rows, x.cols) - x.ld * problem_.element;
    if (end <= address(0, 0)) continue;
    spanned += std::ssize(extents.emplace_back(address(0, 0), end));
    used += problem_.element * (d.rows.local(x.rows, grid_.row) - d.rows.local(0, grid_.row)) *
            (d.cols.local(x.cols, grid_.col) - d.cols.local(0, grid_.col));
  }
  const auto& gpus = engine_->backend().topology().gpus;
  // Pinning a few rows of a tall array would take all that lies between their columns too.
  if (gpus.empty() || spanned > 4 * used) return;
  std::erase_if(extents, [&](auto x) { return cudablas::is_pinned(gpus[0].index, x.data()); });
  pins_.emplace(gpus[0].index, extents);
}

void Distributed::allocate(Index tile) {
  const int me = shared_.context->rank();
  Index bytes = 0;
  for (const Operand& x : problem_.operands) {
    const auto storage =
        std::make_shared<Storage>(engine_, x.rows, x.cols, problem_.element, Layout{tile});
    std::unordered_map<Index, Index> offsets;
    for (const runtime::TileRef t : tiles_of(x.uplo, *storage)) {
      if (t.owner() == me) offsets[t.id()] = std::exchange(bytes, bytes + t.bytes());
    }
    storage->home = [this, array = storage.get(), offsets = std::move(offsets)](Index i, Index j) {
      const runtime::TileRef t{array, i, j};
      const auto found = offsets.find(t.id());
      if (found == offsets.end()) return runtime::Location{};
      return runtime::Location{shared_.block->data() + found->second, t.rows()};
    };
    matrices_.push_back(Internals::untyped(storage));
  }

  const bool grows = !shared_.block || static_cast<Index>(shared_.block->size()) < bytes;
  if (!engine_->communicator().any(grows)) return;
  if (grows) shared_.block.reset();
  // All ranks look before any takes its part.
  engine_->on_all_ranks([&] {
    const runtime::RankResources& share = engine_->share();
    const double room = std::min(runtime::available_memory() / share.ranks_on_host, share.memory);
    if (grows && static_cast<double>(bytes) > room) {
      fail(Code::OutOfResources,
           "rank {} needs {:.1f} GiB for copies in larger tiles, and has {:.1f}", me,
           static_cast<double>(bytes) / 0x1p30, room / 0x1p30);
    }
  });
  engine_->on_all_ranks([&] {
    if (grows) shared_.block = std::make_unique<detail::HostBlock>(*engine_, bytes);
  });
}

void Distributed::copy_in() const {
  for (std::size_t k = 0; !in_place_ && k < matrices_.size(); ++k) {
    const Operand& x = problem_.operands[k];
    // The other half of a diagonal tile must come back as it was.
    if (x.read || (x.written && x.uplo != Uplo::General)) {
      exchange(Towards::Tiles, x, grid_, ranks_, Internals::storage(matrices_[k]));
    }
  }
}

void Distributed::copy_back() const {
  for (std::size_t k = 0; !in_place_ && k < matrices_.size(); ++k) {
    const Operand& x = problem_.operands[k];
    if (x.written) exchange(Towards::Arrays, x, grid_, ranks_, Internals::storage(matrices_[k]));
  }
}

}  // namespace anole::dropin
