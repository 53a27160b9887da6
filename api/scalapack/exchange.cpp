// What a process has of a tile is one block of its array, and a lattice within the tile. MPI and
// the kernel can both be told so, and nothing is packed here.
#include "api/scalapack/exchange.hpp"

#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <atomic>
#include <climits>
#include <future>

#include "runtime/environment.hpp"
#include "runtime/mpi/library.hpp"
#include "runtime/report.hpp"

namespace anole::dropin {
namespace {

// Those of `count` indices from `first` on that one place has.
struct Runs {
  Runs(const Cyclic& side, Index first, Index count, int place) : local(side.local(first, place)) {
    for (Index k = 0, end = 0; k < count; k = end) {
      end = std::min(side.block_end(first + k) - first, count);
      if (side.owner(first + k) != place) continue;
      starts.push_back(static_cast<int>(k));
      lengths.push_back(static_cast<int>(end - k));
      total += lengths.back();
    }
  }

  std::vector<int> starts, lengths;  // counted from `first`
  Index local;                       // where they start in the place's array
  int total = 0;
};

struct Piece {
  Piece(runtime::TileRef tile, const Descriptor& d, int row, int col)
      : tile(tile),
        rows(d.rows, tile.i * tile.array->tile_rows, tile.rows(), row),
        cols(d.cols, tile.j * tile.array->tile_cols, tile.cols(), col) {}

  [[nodiscard]] bool empty() const { return rows.total == 0 || cols.total == 0; }
  [[nodiscard]] char* in_array(void* data, Index ld) const {
    return static_cast<char*>(data) + (rows.local + cols.local * ld) * tile.array->element;
  }

  runtime::TileRef tile;
  Runs rows, cols;
};

class Datatype {
 public:
  /// `make` is one of MPI's constructors, and takes these arguments before its result.
  explicit Datatype(auto make, auto... arguments) {
    make(arguments..., &type_);
    MPI_Type_commit(&type_);
  }
  Datatype(const Runs& runs, const Datatype& item)
      : Datatype(MPI_Type_indexed, static_cast<int>(runs.starts.size()), runs.lengths.data(),
                 runs.starts.data(), item.get()) {}
  ~Datatype() { MPI_Type_free(&type_); }  // messages in flight keep it alive
  Datatype(const Datatype&) = delete;
  Datatype& operator=(const Datatype&) = delete;

  [[nodiscard]] MPI_Datatype get() const { return type_; }

 private:
  MPI_Datatype type_ = MPI_DATATYPE_NULL;
};

// A process on this host, and its array.
struct Neighbour {
  ino_t pid_namespace;
  pid_t pid;
  void* data;
  Index ld;
};

// Returns false if the kernel refuses.
bool copy_piece(Towards towards, const Piece& piece, const Neighbour& other) {
  const Index element = piece.tile.array->element;
  const runtime::Location home = piece.tile.home();
  std::vector<iovec> here;
  std::vector<iovec> there;
  ssize_t bytes = 0;
  const auto flush = [&] {
    const auto copy = towards == Towards::Tiles ? process_vm_readv : process_vm_writev;
    const ssize_t copied = copy(other.pid, here.data(), here.size(), there.data(), there.size(), 0);
    here.clear();
    there.clear();
    return copied == std::exchange(bytes, 0);
  };
  char* column = piece.in_array(other.data, other.ld);
  for (std::size_t c = 0; c < piece.cols.starts.size(); ++c) {
    for (Index j = piece.cols.starts[c], end = j + piece.cols.lengths[c]; j < end; ++j) {
      char* next = std::exchange(column, column + other.ld * element);
      for (std::size_t r = 0; r < piece.rows.starts.size(); ++r) {
        const std::size_t length = piece.rows.lengths[r] * element;
        const Index offset = (piece.rows.starts[r] + j * home.ld) * element;
        here.push_back({static_cast<char*>(home.address) + offset, length});
        if (r == 0 || there.empty()) there.push_back({next, 0});
        there.back().iov_len += length;
        next += length;
        bytes += static_cast<ssize_t>(length);
        if (here.size() == IOV_MAX && !flush()) return false;
      }
    }
  }
  return flush();
}

struct Exchange {
  bool copy_directly() const;
  void copy_by_messages() const;

  Towards towards;
  const Operand& x;
  const ProcessGrid& grid;
  std::span<const int> ranks;
  const detail::Storage& storage;
  Descriptor d = describe(x, grid);
  const runtime::Communicator& communicator = storage.engine->communicator();
};

// MPI copies twice, on one core. Within a host, all cores of a tile's owner can reach the other
// processes' arrays, by the calls that MPI itself uses for long messages. False if they cannot.
bool Exchange::copy_directly() const {
  const bool unwanted = environment::word("OMPI_MCA_btl_vader_single_copy_mechanism") == "none";
  const auto on_host = communicator.gather_bytes("", runtime::Communicator::Among::Host).bytes;
  const bool one_host = std::ssize(on_host) == communicator.size();
  struct stat space {};
  if (unwanted || !one_host || stat("/proc/self/ns/pid", &space) != 0) space.st_ino = 0;
  const auto all = communicator.gather(Neighbour{space.st_ino, getpid(), x.data, x.ld});
  const auto within_reach = [&](const Neighbour& other) {
    return other.pid_namespace != 0 && other.pid_namespace == space.st_ino;
  };
  if (!std::ranges::all_of(all, within_reach)) return false;

  std::vector<runtime::TileRef> mine = tiles_of(x.uplo, storage);
  std::erase_if(mine, [&](runtime::TileRef tile) { return tile.owner() != communicator.rank(); });
  std::atomic<std::size_t> next = 0;
  std::atomic<bool> refused = false;
  const auto work = [&] {
    for (std::size_t k = 0; !refused && (k = next++) < mine.size() * ranks.size();) {
      const int place = static_cast<int>(k % ranks.size());
      const Piece piece(mine[k / ranks.size()], d, place / grid.cols, place % grid.cols);
      if (!piece.empty() && !copy_piece(towards, piece, all[ranks[place]])) refused = true;
    }
  };
  // Where no thread can be had, this policy runs the work in `get`.
  std::vector<std::future<void>> helpers(storage.engine->share().capacity - 1);
  for (auto& helper : helpers)
    helper = std::async(std::launch::async | std::launch::deferred, work);
  work();
  for (auto& helper : helpers) helper.get();
  if (refused) remark("the kernel refuses copies between processes, so they go through MPI");
  return !communicator.any(refused);
}

void Exchange::copy_by_messages() const {
  constexpr int tag = 9;  // not one of StarPU's
  constexpr int tiles_in_flight = 256;
  MPI_Comm comm = *static_cast<const MPI_Comm*>(communicator.native());
  const Datatype element(MPI_Type_contiguous, static_cast<int>(storage.element), MPI_BYTE);
  std::vector<MPI_Request> requests;
  const auto post = [&](Towards side, void* data, const Datatype& type, int rank) {
    MPI_Request* const request = &requests.emplace_back();
    if (side == towards) {
      runtime::mpi::check(MPI_Irecv(data, 1, type.get(), rank, tag, comm, request), "MPI_Irecv");
    } else {
      runtime::mpi::check(MPI_Isend(data, 1, type.get(), rank, tag, comm, request), "MPI_Isend");
    }
  };
  const auto finish = [&] {
    runtime::mpi::check(
        MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE),
        "MPI_Waitall");
    requests.clear();
  };

  int count = 0;
  for (const runtime::TileRef tile : tiles_of(x.uplo, storage)) {
    for (int place = 0; tile.owner() == communicator.rank() && place < std::ssize(ranks); ++place) {
      const Piece piece(tile, d, place / grid.cols, place % grid.cols);
      if (piece.empty()) continue;
      const Datatype column(MPI_Type_create_resized, Datatype(piece.rows, element).get(),
                            MPI_Aint{0}, MPI_Aint{tile.rows() * storage.element});
      post(Towards::Tiles, tile.home().address, Datatype(piece.cols, column), ranks[place]);
    }
    if (const Piece mine(tile, d, grid.row, grid.col); !mine.empty()) {
      const Datatype block(MPI_Type_vector, mine.cols.total, mine.rows.total, x.ld, element.get());
      post(Towards::Arrays, mine.in_array(x.data, x.ld), block, tile.owner());
    }
    if (++count % tiles_in_flight == 0) finish();
  }
  finish();
}

}  // namespace

std::vector<runtime::TileRef> tiles_of(Uplo uplo, const detail::Storage& storage) {
  std::vector<runtime::TileRef> tiles;
  for (Index j = 0; j < storage.nt(); ++j) {
    for (Index i = 0; i < storage.mt(); ++i) {
      if (uplo == Uplo::General || (uplo == Uplo::Lower ? i >= j : i <= j)) {
        tiles.push_back({&storage, i, j});
      }
    }
  }
  return tiles;
}

void exchange(Towards towards, const Operand& x, const ProcessGrid& grid,
              std::span<const int> ranks, const detail::Storage& storage) {
  const Exchange job{towards, x, grid, ranks, storage};
  if (!job.copy_directly()) job.copy_by_messages();
}

}  // namespace anole::dropin
