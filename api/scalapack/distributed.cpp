#include "api/scalapack/distributed.hpp"

#include <fstream>
#include <unordered_map>

#include "control/tiling.hpp"
#include "runtime/report.hpp"

namespace anole::dropin {
namespace {

using detail::Internals;
using detail::Storage;

// Bytes of this host that can be had without swapping.
double available_memory() {
  std::ifstream file("/proc/meminfo");
  double kilobytes = HUGE_VAL;
  for (std::string word; file >> word;) {
    if (word == "MemAvailable:" && file >> kilobytes) break;
  }
  return 1024 * kilobytes;
}

void for_each_tile_in(Uplo uplo, const Storage& storage, auto visit) {
  for (Index j = 0; j < storage.nt(); ++j) {
    for (Index i = 0; i < storage.mt(); ++i) {
      const bool needed = uplo == Uplo::General || (uplo == Uplo::Lower ? i >= j : i <= j);
      if (needed) visit(runtime::TileRef{&storage, i, j});
    }
  }
}

class Datatype {
 public:
  /// `make` is one of MPI's constructors, and takes these arguments before its result.
  explicit Datatype(auto make, auto... arguments) {
    make(arguments..., &type_);
    MPI_Type_commit(&type_);
  }
  ~Datatype() { MPI_Type_free(&type_); }  // messages in flight keep it alive
  Datatype(const Datatype&) = delete;
  Datatype& operator=(const Datatype&) = delete;

  [[nodiscard]] MPI_Datatype get() const { return type_; }

 private:
  MPI_Datatype type_ = MPI_DATATYPE_NULL;
};

// The runs of `count` indices from `first` on that one place has, counted from `first`.
struct Runs {
  Runs(const Cyclic& side, Index first, Index count, int place) {
    for (Index k = 0, end = 0; k < count; k = end) {
      end = std::min(side.block_end(first + k) - first, count);
      if (side.owner(first + k) != place) continue;
      starts.push_back(static_cast<int>(k));
      lengths.push_back(static_cast<int>(end - k));
    }
  }
  [[nodiscard]] Datatype of(const Datatype& item) const {
    return Datatype(MPI_Type_indexed, static_cast<int>(starts.size()), lengths.data(),
                    starts.data(), item.get());
  }

  std::vector<int> starts, lengths;
};

}  // namespace

Distributed::Distributed(detail::Guest& guest, const Problem& problem, const ProcessGrid& grid,
                         std::vector<int> ranks)
    : guest_(guest),
      engine_(Internals::engine(*guest.context)),
      problem_(problem),
      grid_(grid),
      ranks_(std::move(ranks)) {
  const Index tile = engine_->tile_size(std::max({problem.call.m, problem.call.n, problem.call.k}));
  // Down to a third of the best size, small tiles cost less than the copies.
  const Index least = engine_->settings.tile_size != 0 ? tile : tile / 3;
  const Index block = describe(problem.call.a, grid).rows.block;
  in_place_ = block >= least && std::ranges::all_of(problem.operands, [&](const Operand& x) {
                const Descriptor d = describe(x, grid);
                return d.rows.block == block && d.cols.block == block && d.rows.starts_whole() &&
                       d.cols.starts_whole();
              });
  in_place_ ? alias() : allocate(tile);
  if (guest.context->rank() == 0) {
    remark("{} works {} tiles of {}", problem.call.name, in_place_ ? "in place, on" : "on copies, in",
           in_place_ ? block : tile);
  }
}

// Fresh memory costs as much as the copy into it, above all if it is pinned. So a block is kept,
// unless the program would miss it.
Distributed::~Distributed() {
  matrices_.clear();
  if (guest_.block && static_cast<double>(guest_.block->size()) > engine_->share().memory / 8) {
    guest_.block.reset();
  }
}

void Distributed::alias() {
  std::vector<std::span<char>> extents;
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
      return runtime::Home{address(i * block, j * block), ld};
    };
    matrices_.push_back(Internals::untyped(storage));
    char* const end = address(x.rows, x.cols) - x.ld * problem_.element;
    if (end > address(0, 0)) extents.emplace_back(address(0, 0), end);
  }
  const auto& gpus = engine_->backend().topology().gpus;
  if (gpus.empty()) return;
  std::erase_if(extents, [&](auto x) { return cudablas::is_pinned(gpus[0].index, x.data()); });
  pins_.emplace(gpus[0].index, extents);
}

void Distributed::allocate(Index tile) {
  const int me = guest_.context->rank();
  Index bytes = 0;
  for (const Operand& x : problem_.operands) {
    const auto storage =
        std::make_shared<Storage>(engine_, x.rows, x.cols, problem_.element, Layout{tile});
    std::unordered_map<Index, Index> offsets;
    for_each_tile_in(x.uplo, *storage, [&](runtime::TileRef t) {
      if (t.owner() == me) offsets[t.id()] = std::exchange(bytes, bytes + t.bytes());
    });
    storage->home = [this, array = storage.get(), offsets = std::move(offsets)](Index i, Index j) {
      const runtime::TileRef t{array, i, j};
      const auto found = offsets.find(t.id());
      if (found == offsets.end()) return runtime::Home{};
      return runtime::Home{guest_.block->data() + found->second, t.rows()};
    };
    matrices_.push_back(Internals::untyped(storage));
  }

  const bool grows = !guest_.block || static_cast<Index>(guest_.block->size()) < bytes;
  if (!engine_->communicator().any(grows)) return;
  if (grows) guest_.block.reset();
  // All ranks look before any takes its part.
  engine_->on_all_ranks([&] {
    const runtime::Share& share = engine_->share();
    const double room = available_memory() * share.memory / share.host_memory;
    if (grows && static_cast<double>(bytes) > room) {
      fail(Code::OutOfResources, "rank {} needs {:.1f} GiB for copies in larger tiles, and has {:.1f}",
           me, static_cast<double>(bytes) / 0x1p30, room / 0x1p30);
    }
  });
  engine_->on_all_ranks([&] {
    if (grows) guest_.block = std::make_unique<detail::HostBlock>(*engine_, bytes);
  });
}

// What a process has of a tile is one block of its array, and a lattice within the tile. MPI's
// datatypes say both, so nothing is packed here. Tiles on a diagonal travel whole.
void Distributed::exchange(const Operand& x, const MatrixBase& tiles, bool in) const {
  constexpr int tag = 9;  // not one of StarPU's
  constexpr int tiles_in_flight = 256;
  MPI_Comm comm = *static_cast<const MPI_Comm*>(engine_->communicator().native());
  const Storage& storage = Internals::storage(tiles);
  const Descriptor d = describe(x, grid_);
  const Datatype element(MPI_Type_contiguous, static_cast<int>(problem_.element), MPI_BYTE);

  std::vector<MPI_Request> requests;
  const auto post = [&](bool send, void* data, const Datatype& type, int rank) {
    MPI_Request* const request = &requests.emplace_back();
    send ? MPI_Isend(data, 1, type.get(), rank, tag, comm, request)
         : MPI_Irecv(data, 1, type.get(), rank, tag, comm, request);
  };
  const auto finish = [&] {
    MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
    requests.clear();
  };

  int count = 0;
  for_each_tile_in(x.uplo, storage, [&](runtime::TileRef tile) {
    const Index row = tile.i * storage.tile_rows;
    const Index col = tile.j * storage.tile_cols;
    for (int p = 0; tile.owner() == guest_.context->rank() && p < grid_.rows; ++p) {
      const Runs rows(d.rows, row, tile.rows(), p);
      if (rows.starts.empty()) continue;
      const Datatype column(MPI_Type_create_resized, rows.of(element).get(), MPI_Aint{0},
                            MPI_Aint{tile.rows() * problem_.element});
      for (int q = 0; q < grid_.cols; ++q) {
        const Runs cols(d.cols, col, tile.cols(), q);
        if (cols.starts.empty()) continue;
        post(!in, tile.home().address, cols.of(column), ranks_[p * grid_.cols + q]);
      }
    }
    const Index top = d.rows.local(row, grid_.row);
    const Index left = d.cols.local(col, grid_.col);
    const int height = static_cast<int>(d.rows.local(row + tile.rows(), grid_.row) - top);
    const int width = static_cast<int>(d.cols.local(col + tile.cols(), grid_.col) - left);
    if (height > 0 && width > 0) {
      post(in, problem_.address(x, top, left),
           Datatype(MPI_Type_vector, width, height, x.ld, element.get()), tile.owner());
    }
    if (++count % tiles_in_flight == 0) finish();
  });
  finish();
}

void Distributed::copy_in() const {
  for (std::size_t k = 0; !in_place_ && k < matrices_.size(); ++k) {
    const Operand& x = problem_.operands[k];
    // The other half of a diagonal tile must come back as it was.
    if (x.read || (x.written && x.uplo != Uplo::General)) exchange(x, matrices_[k], true);
  }
}

void Distributed::copy_back() const {
  for (std::size_t k = 0; !in_place_ && k < matrices_.size(); ++k) {
    if (problem_.operands[k].written) exchange(problem_.operands[k], matrices_[k], false);
  }
}

}  // namespace anole::dropin
