#include "compute/core/pinned_staging.hpp"

#include <bit>

#include "compute/auxiliary/elementwise_codelets.hpp"
#include "compute/core/tasks.hpp"

namespace anole::detail {
namespace {

constexpr Index piece_bytes = Index{8} << 20;

// Enough pieces in flight, each way, to keep all cores and the link busy. A GPU has a copy of each,
// and spares an eighth of its memory for those.
Index most_slots_on(const Machine& machine) {
  return static_cast<Index>(std::clamp(machine.working_memory / 16 / piece_bytes, 2.0, 32.0));
}

// Without a CUDA body, so that no GPU ever touches the array.
template <Scalar T>
struct HostCopy {
  static constexpr auto name = "host_copy";
  Part part;

  auto access() const { return std::array{Read, part.uplo == Uplo::General ? Write : Update}; }
  void cpu(Tile<const T> a, Tile<T> b) const {
    for (Index j = 0; j < a.cols; ++j) {
      const Index first = part.uplo == Uplo::Lower ? std::max<Index>(j - part.shift, 0) : 0;
      const Index end = part.uplo == Uplo::Upper ? std::min(j - part.shift + 1, a.rows) : a.rows;
      if (first < end) std::copy_n(&a(first, j), end - first, &b(first, j));
    }
  }
};

// Its flops send it to a GPU, wherever the tiles are.
template <Scalar T>
struct DeviceCopy : Geadd<T> {
  static constexpr auto name = "device_copy";
  double flops(Shape a, Shape /*b*/) const { return 32 * flops_per_fma<T> * a.rows * a.cols; }
};

}  // namespace

template <Scalar T>
Index PinnedStaging<T>::piece_width(Index tile) {
  Index width = tile;
  while (width % 2 == 0 && tile * width > piece_bytes / Index{sizeof(T)}) width /= 2;
  return width;
}

template <Scalar T>
bool PinnedStaging<T>::serves(Index tile) {
  return tile * piece_width(tile) <= 2 * piece_bytes / Index{sizeof(T)};
}

template <Scalar T>
PinnedStaging<T>::PinnedStaging(const Sequence& sequence, Index tile, double bytes)
    : sequence_(sequence),
      tile_(tile),
      width_(piece_width(tile)),
      slots_each_way_(std::min<Index>(
          std::bit_ceil(static_cast<std::size_t>(bytes) / (tile * width_ * sizeof(T))),
          most_slots_on(Internals::engine(sequence)->machine()))),
      slots_([this] {
        const Index cols = 2 * slots_each_way_ * width_;
        Engine& engine = *Internals::engine(sequence_);
        std::unique_ptr<HostBlock>& memory = engine.staging_memory;
        const std::size_t needed = tile_ * cols * sizeof(T);
        if (!memory || memory->size() < needed)
          memory = std::make_unique<HostBlock>(engine, needed);
        return alias({reinterpret_cast<T*>(memory->data()), tile_, cols, tile_});
      }()) {}

template <Scalar T>
Matrix<T> PinnedStaging<T>::alias(Tile<T> array) const {
  return on_first_rank(Internals::engine(sequence_), array, tile_, width_);
}

template <Scalar T>
Matrix<T> PinnedStaging<T>::add(Tile<T> array, Uplo uplo, bool read, bool written) {
  const Matrix<T> tiles = Internals::matrix<T>(std::make_shared<Storage>(
      Internals::engine(sequence_), array.rows, array.cols, sizeof(T), Layout{tile_}));
  return arrays_.emplace_back(StagedArray{alias(array), tiles, uplo, read, written}).tiles;
}

// A slot's pieces wait for each other, so the order of submission is that of delivery.
template <Scalar T>
void PinnedStaging<T>::copy_tile(Tasks& tasks, std::size_t which, Index i, Index j, bool in) {
  const auto& [array, tiles, uplo, read, written] = arrays_[which];
  const Index row = i * tile_;
  for (Index col = j * tile_; col < tiles.col_start(j + 1); col += width_) {
    const Matrix<T> piece = array(i, col / width_);
    const auto part = part_of(uplo, row, col, piece.rows(), piece.cols());
    if (!part) continue;
    const Index turn = (in ? pieces_in_ : pieces_out_)++ % slots_each_way_;
    const Matrix<T> slot =
        slots_(0, in ? turn : slots_each_way_ + turn).view(0, 0, piece.rows(), piece.cols());
    const Matrix<T> place = tiles.view(row, col, piece.rows(), piece.cols());
    const DeviceCopy<T> copy{{*part, {}, 1, 0}};
    if (in) tasks.submit(HostCopy<T>{*part}, piece, slot);
    tasks.submit(copy, in ? slot : place, in ? place : slot);
    if (!in) tasks.submit(HostCopy<T>{*part}, slot, piece);
  }
}

// By tile columns, or by tile rows for an upper triangle, of all arrays in turn.
template <Scalar T>
void PinnedStaging<T>::copy_all(bool in) {
  Tasks tasks(sequence_, "copy", {});
  Index steps = 0;
  for (const StagedArray& p : arrays_) steps = std::max({steps, p.tiles.mt(), p.tiles.nt()});
  for (Index k = 0; k < steps; ++k) {
    for (std::size_t which = 0; which < arrays_.size(); ++which) {
      const StagedArray& staged = arrays_[which];
      const bool by_rows = staged.uplo == Uplo::Upper;
      const Matrix<T> lines = by_rows ? transpose(staged.tiles) : staged.tiles;
      if (!(in ? staged.read : staged.written) || k >= lines.nt()) continue;
      for (Index i = 0; i < lines.mt(); ++i) {
        copy_tile(tasks, which, by_rows ? k : i, by_rows ? i : k, in);
      }
    }
  }
}

ANOLE_INSTANTIATE_CLASS(PinnedStaging);

}  // namespace anole::detail
