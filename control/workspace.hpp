// The matrices that routines make for themselves. Only the tiles that are used take memory.
#pragma once

#include "control/tiling.hpp"

namespace anole::detail {

using Owner = std::function<int(Index, Index)>;

inline Owner only_rank(int rank) {
  return [rank](Index /*i*/, Index /*j*/) { return rank; };
}

/// A side of one tile.
inline Axis uncut(Index size) { return {0, size, size}; }

/// A new matrix of `Element` that is cut as `rows` and `cols` are, and distributed by `layout`.
template <class Element>
auto new_matrix(const std::shared_ptr<Engine>& engine, const Axis& rows, const Axis& cols,
                Layout layout) {
  const auto stored = [&](const Axis& side) {
    return side.tile != merged_side
               ? Axis{side.offset % side.tile, side.size, side.tile}
               : Axis{0, side.size, engine->tile_size(std::max(rows.size, cols.size))};
  };
  const Axis down = stored(rows);
  const Axis across = stored(cols);
  layout.tile = down.tile;
  layout.tile_cols = across.tile;
  MatrixBase w = Internals::view(
      Internals::untyped(std::make_shared<Storage>(
          engine, down.offset + rows.size, across.offset + cols.size, sizeof(Element), layout)),
      down.offset, across.offset, rows.size, cols.size);
  Internals::merge(w, rows.tile == merged_side, cols.tile == merged_side);
  if constexpr (Scalar<Element>) {
    return Internals::typed<Element>(w);
  } else {
    return w;
  }
}

/// The same, with tile (i, j) on rank `owner(i, j)`. Without a `device` for it, it lives on that of
/// the first task to write it.
template <class Element>
auto workspace_on(const Sequence& sequence, const Axis& rows, const Axis& cols, Owner owner,
                  Owner device = {}) {
  auto w = new_matrix<Element>(Internals::engine(sequence), rows, cols, {});
  Internals::storage(w).owner = std::move(owner);
  Internals::storage(w).device = std::move(device);
  return w;
}

/// The same, with each tile beside that of `model`, which is a whole matrix.
template <class Element>
auto workspace_beside(const Sequence& sequence, const MatrixBase& model, const Axis& cols) {
  const Storage& storage = Internals::storage(model);
  return workspace_on<Element>(sequence, rows_of(model), cols, storage.owner, storage.device);
}

/// The same, with the grid and the two bits of `like`.
template <Scalar T>
Matrix<T> workspace(Axis rows, Axis cols, const MatrixBase& like) {
  const Storage& model = Internals::storage(like);
  if (like.transposed()) std::swap(rows, cols);
  Matrix<T> w = new_matrix<T>(model.engine, rows, cols, {.grid = model.grid});
  if (like.transposed()) w = transpose(w);
  return like.conjugated() ? conjugate(w) : w;
}

/// A new column that is cut as `rows` is, on the grid of `like`.
template <Scalar T>
Matrix<T> vector_like(const Axis& rows, const Matrix<T>& like) {
  return workspace<T>(rows, uncut(1), as_stored(like));
}

/// A new tile of zeros on `rank`, with the two bits of `like`.
template <Scalar T>
Matrix<T> new_block(int rank, Index rows, Index cols, const MatrixBase& like) {
  Matrix<T> block = workspace<T>(uncut(rows), uncut(cols), like);
  Internals::storage(block).owner = only_rank(rank);
  return block;
}

/// Rank 0's array, in place.
template <Scalar T>
Matrix<T> on_first_rank(const std::shared_ptr<Engine>& engine, Tile<T> array, Index tile_rows,
                        Index tile_cols) {
  const auto storage = std::make_shared<Storage>(engine, array.rows, array.cols, sizeof(T),
                                                 Layout{tile_rows, tile_cols, {1, 1}});
  storage->alias({array.data, array.ld});
  return Internals::matrix<T>(storage);
}

/// The same, in the context and the tile size of `like`.
template <Scalar T>
Matrix<T> on_first_rank(Tile<T> array, const MatrixBase& like) {
  return on_first_rank(Internals::storage(like).engine, array, rows_of(like).tile,
                       cols_of(like).tile);
}

/// The array that each rank holds at the same place in the program, as tiles of that rank.
template <Scalar T>
class Replica {
 public:
  /// If the array has several tile rows, the last must be whole.
  Replica(const std::shared_ptr<Engine>& engine, Tile<T> array, Index tile_rows, Index tile_cols)
      : rows_(array.rows),
        all_(new_matrix<T>(engine, {0, rows_ * engine->machine().ranks, tile_rows},
                           {0, array.cols, tile_cols}, {})) {
    const Index mt = rows_ / tile_rows;
    Storage& storage = Internals::storage(all_);
    storage.owner = [mt](Index i, Index /*j*/) { return static_cast<int>(i / mt); };
    storage.home = [=](Index i, Index j) {
      return runtime::Location{&array(i % mt * tile_rows, j * tile_cols), array.ld};
    };
  }

  /// `count` columns from `first` on.
  [[nodiscard]] Matrix<T> on(int rank, Index first, Index count) const {
    return all_.view(rank * rows_, first, rows_, count);
  }

 private:
  Index rows_;
  Matrix<T> all_;
};

/// The side of the square tiles that suit A.
inline Index square_tile(const MatrixBase& a) {
  const bool square = rows_of(a).tile == cols_of(a).tile;
  return square ? rows_of(a).tile
                : Internals::storage(a).engine->tile_size(std::max(a.rows(), a.cols()));
}

/// A new matrix on the grid of `like`.
template <Scalar T>
Matrix<T> in_square_tiles(const Matrix<T>& like, Index rows, Index cols, Index tile = 0) {
  if (tile == 0) tile = square_tile(like);
  return workspace<T>({0, rows, tile}, {0, cols, tile}, as_stored(like));
}

}  // namespace anole::detail
