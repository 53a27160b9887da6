// How views are cut into tiles.
#pragma once

#include <algorithm>

#include "control/storage.hpp"
#include "coreblas/options.hpp"

namespace anole::detail {

inline const Axis& rows_of(const MatrixBase& a) { return Internals::rows(a); }
inline const Axis& cols_of(const MatrixBase& a) { return Internals::cols(a); }

/// The same elements, without either bit.
template <Scalar T>
Matrix<T> as_stored(Matrix<T> a) {
  if (a.transposed()) a = transpose(a);
  return a.conjugated() ? conjugate(a) : a;
}

/// After how many tile rows, and tile columns, the owners of a view's tiles repeat.
inline std::pair<Index, Index> owner_period(const MatrixBase& a) {
  const auto* cycle = Internals::storage(a).owner.target<runtime::Cycle>();
  if (cycle == nullptr) return {a.mt(), a.nt()};
  return a.transposed() ? std::pair(cycle->q, cycle->p) : std::pair(cycle->p, cycle->q);
}

/// A rank, and one of its devices.
struct Holder {
  int rank, device;

  auto operator<=>(const Holder&) const = default;
};

/// Where tile (i, j) of a view lives. The device is 0 for a tile that follows its tasks.
inline Holder holder(const MatrixBase& a, Index i, Index j) {
  const int rank = a.owner(i, j);
  const auto& device = Internals::storage(a).device;
  if (!device) return {rank, 0};
  i += rows_of(a).offset / rows_of(a).tile;
  j += cols_of(a).offset / cols_of(a).tile;
  return {rank, a.transposed() ? device(j, i) : device(i, j)};
}

/// Whether two sides of equal length are cut at the same places.
inline bool aligned(const Axis& a, const Axis& b) {
  return a.start(1) == b.start(1) && a.start(2) == b.start(2);
}

/// Whether some tile holds elements of both views, or their matrices share memory. Merged views
/// must overlap.
inline bool share_tiles(const MatrixBase& a, const MatrixBase& b) {
  const auto meet = [](Axis x, Axis y) {
    if (x.tile == merged_side || y.tile == merged_side) x.tile = y.tile = 1;
    const Index x0 = x.offset / x.tile;
    const Index y0 = y.offset / y.tile;
    return std::max(x0, y0) < std::min(x0 + x.tiles(), y0 + y.tiles());
  };
  const Storage& first = Internals::storage(a);
  const Storage& second = Internals::storage(b);
  if (&first != &second) {
    return std::ranges::count(first.aliases, second.first_id) != 0 ||
           std::ranges::count(second.aliases, first.first_id) != 0;
  }
  const bool crossed = a.transposed() != b.transposed();
  return meet(rows_of(a), crossed ? cols_of(b) : rows_of(b)) &&
         meet(cols_of(a), crossed ? rows_of(b) : cols_of(b));
}

/// The `uplo` part of the block at (row, col): General if that is all of it, nothing if none.
inline std::optional<Part> part_of(Uplo uplo, Index row, Index col, Index rows, Index cols) {
  const Part part{uplo, row - col};
  const int corners = (part.holds(rows - 1, 0) ? 1 : 0) + (part.holds(0, cols - 1) ? 1 : 0);
  if (corners == 0) return std::nullopt;
  return corners == 2 ? Part{Uplo::General, part.shift} : part;
}

/// Calls `visit(tile, part, row, col)` for each tile that meets the `uplo` part of A.
template <Scalar T>
void for_each_tile(Uplo uplo, const Matrix<T>& a, auto visit) {
  for (Index j = 0; j < a.nt(); ++j) {
    for (Index i = 0; i < a.mt(); ++i) {
      const Matrix<T> tile = a(i, j);
      const Index row = a.row_start(i);
      const Index col = a.col_start(j);
      if (const auto part = part_of(uplo, row, col, tile.rows(), tile.cols())) {
        visit(tile, *part, row, col);
      }
    }
  }
}

/// Likewise `visit(TileRef)`, for the whole stored tiles of a view of any type.
void for_each_stored(Uplo uplo, const MatrixBase& a, auto visit) {
  const Axis& rows = a.transposed() ? cols_of(a) : rows_of(a);
  const Axis& cols = a.transposed() ? rows_of(a) : cols_of(a);
  if (a.transposed()) uplo = flip(uplo);
  for (Index j = 0; j < cols.tiles(); ++j) {
    for (Index i = 0; i < rows.tiles(); ++i) {
      const Index row = rows.start(i);
      const Index col = cols.start(j);
      if (!part_of(uplo, row, col, rows.start(i + 1) - row, cols.start(j + 1) - col)) continue;
      visit(runtime::TileRef{&Internals::storage(a), rows.offset / rows.tile + i,
                             cols.offset / cols.tile + j});
    }
  }
}

/// Tile rows [first, last) of A, and likewise tile columns.
template <Scalar T>
Matrix<T> tile_rows(const Matrix<T>& a, Index first, Index last) {
  return a.view(a.row_start(first), 0, a.row_start(last) - a.row_start(first), a.cols());
}
template <Scalar T>
Matrix<T> tile_cols(const Matrix<T>& a, Index first, Index last) {
  return a.view(0, a.col_start(first), a.rows(), a.col_start(last) - a.col_start(first));
}

}  // namespace anole::detail
