// Pivots, to and from LAPACK's form.
#include <cstring>

#include "compute/core/checks.hpp"
#include "compute/lu/interchanges.hpp"

namespace anole {
namespace detail {
namespace {

struct WritePivots {
  static constexpr auto name = "write_pivots";
  std::vector<int> distances;
  void cpu(Tile<int> tile) const { std::copy(distances.begin(), distances.end(), tile.data); }
};

struct ReadPivots {
  static constexpr auto name = "read_pivots";
  double* distances;
  void cpu(Tile<const int> tile) const { std::copy_n(tile.data, tile.rows, distances); }
};

}  // namespace

void require_fit(const Sequence& sequence, const Pivots& pivots, Index rows, const char* what) {
  const PivotTiles* list = PivotTiles::of(pivots);
  if (list == nullptr) return;
  require(Internals::storage(list->distances).engine == Internals::engine(sequence),
          "the pivots belong to another context");
  require(list->rows <= rows, "the pivots are for {} {}, but the matrix has {}", list->rows, what,
          rows);
}

}  // namespace detail

using namespace detail;

Pivots detail::pivots_from_lapack(Sequence sequence, std::span<const int> ipiv) {
  Engine& engine = *Internals::engine(sequence);
  const runtime::Communicator& ranks = engine.communicator();
  engine.check_collective([] { return "makes pivots"; });
  const std::string mine(reinterpret_cast<const char*>(ipiv.data()),
                         ranks.rank() == 0 ? ipiv.size_bytes() : 0);
  const std::string bytes = ranks.gather_bytes(mine).bytes[0];
  if (bytes.empty()) return {};
  std::vector<int> distances(bytes.size() / sizeof(int));
  std::memcpy(distances.data(), bytes.data(), bytes.size());
  const Index count = std::ssize(distances);
  const Index rows = std::max<Index>(count, std::ranges::max(distances));
  for (int k = 0; k < count; ++k) {
    require(distances[k] >= 1, "ipiv[{}] is {}, but rows are counted from 1", k, distances[k]);
    distances[k] -= k + 1;
  }

  const bool busy = engine.busy();
  if (!busy) sequence = blocking(sequence);
  const MatrixBase tile = workspace_on<int>(sequence, uncut(count), uncut(1), only_rank(0));
  Internals::storage(tile).contiguous = engine.machine().gpus == 0;
  {
    Tasks tasks(sequence, "pivots", {});
    MatrixBase whole = tile;
    tasks.go_direct(0, whole);
    tasks.submit_over(0, WritePivots{distances}, 0, {{whole, Write}});
  }
  if (!busy) sequence.wait();  // or the workers would spin until the program's next call
  return PivotTiles{tile, 0, rows, std::ranges::min(distances) >= 0};
}

Pivots::Pivots(const Context& context, std::span<const int> ipiv) {
  const Caller caller(__func__);
  *this = pivots_from_lapack(Sequence(context), ipiv);
}

Index Pivots::size() const { return tiles_ ? tiles_->first + tiles_->distances.rows() : 0; }

Pivots Pivots::only(Index first, Index last) const {
  require(0 <= first && first <= last && last <= size(),
          "the interchanges from {} up to {} are not among the {} of the pivots", first, last,
          size());
  if (!tiles_) return {};
  first = std::max(first, tiles_->first);
  if (last <= first) return PivotTiles{tiles_->at(tiles_->first, 0), last, tiles_->rows, true};
  return PivotTiles{tiles_->at(first, last - first), first, tiles_->rows, tiles_->downward};
}

std::vector<int> Pivots::to_lapack() const {
  const Caller caller(__func__);
  if (!tiles_) return {};
  MatrixBase column = tiles_->distances;
  std::vector<double> distances(size());  // each rank reads its own tiles
  detail::blocking(column, [&](Sequence& sequence) {
    Tasks tasks(sequence, {"ipiv", size()}, {});
    tasks.go_direct(0, column);
    for (Index i = 0; i < column.mt(); ++i) {
      const Index row = column.row_start(i);
      const MatrixBase tile = Internals::view(column, row, 0, column.row_start(i + 1) - row, 1);
      tasks.submit_over(at_output, ReadPivots{&distances[tiles_->first + row]}, 0, {{tile, Read}});
    }
  });
  Internals::storage(column).engine->communicator().sum(distances);
  std::vector<int> ipiv(size());
  for (int k = 0; k < size(); ++k) ipiv[k] = k + 1 + static_cast<int>(distances[k]);
  return ipiv;
}

}  // namespace anole
