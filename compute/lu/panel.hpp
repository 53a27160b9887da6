// A step of LU, and its panel with partial pivoting.
#pragma once

#include "compute/auxiliary/elementwise_codelets.hpp"
#include "compute/blas/trsm.hpp"
#include "compute/core/product.hpp"
#include "compute/lu/codelets.hpp"
#include "compute/lu/interchanges.hpp"
#include "compute/lu/policy.hpp"

namespace anole::detail::lu {

/// The step that eliminates below the diagonal of tile column k. That diagonal lies in one tile.
template <Scalar T>
struct Step {
  Step(const Matrix<T>& a, Index k)
      : a(a), k(k), first(a.col_start(k)), count(std::min(a.col_start(k + 1), a.rows()) - first) {}

  const Matrix<T>& a;
  Index k, first, count;

  /// Tile column j from `row` down.
  [[nodiscard]] Matrix<T> from(Index row, Index j) const {
    return a.view(row, a.col_start(j), a.rows() - row, a.col_start(j + 1) - a.col_start(j));
  }
  [[nodiscard]] Matrix<T> panel() const { return from(first, k); }
  [[nodiscard]] Matrix<T> diagonal() const { return a.view(first, first, count, count); }
  [[nodiscard]] Matrix<T> upper(Index j) const {
    return a.view(first, a.col_start(j), count, a.col_start(j + 1) - a.col_start(j));
  }

  void solve(Tasks& tasks, Index j) const {
    tile::trsm(tasks, Side::Left, Uplo::Lower, Diag::Unit, 1, diagonal(), upper(j));
  }

  /// Upwards, since the first tile may also hold U, and the others would wait to read that.
  void update(Tasks& tasks, Index j) const {
    const Matrix<T> lower = from(first + count, k);
    const Matrix<T> rest = from(first + count, j);
    const Matrix<T> u = upper(j);
    for (Index i = rest.mt() - 1; i >= 0; --i) multiply(tasks, -1, lower(i, 0), u, 1, rest(i, 0));
  }
};

template <Scalar T>
Matrix<T> square_part(const Matrix<T>& a) {
  const Index side = std::min(a.rows(), a.cols());
  return a.view(0, 0, side, side);
}

/// Unlike `add`, this ends no step, which would use up the lookahead. One side is not transposed.
template <Scalar T>
void copy_pieces(Tasks& tasks, const Matrix<T>& pieces, const Matrix<T>& from,
                 const Matrix<T>& to) {
  const Geadd<T> copy{{}, {from.transposed() != to.transposed(), false}, 1, 0};
  for_each_tile(Uplo::General, pieces, [&](const Matrix<T>& piece, Part, Index row, Index col) {
    tasks.submit(copy, from.view(row, col, piece.rows(), piece.cols()),
                 to.view(row, col, piece.rows(), piece.cols()));
  });
}

/// Factors a column of tiles that starts at row `offset` of the matrix, on the rank of its top
/// tile.
template <Scalar T, class Codelet = Getrf<T>>
void eliminate_panel(Tasks& tasks, const Matrix<T>& panel, const MatrixBase& distances,
                     Index offset) {
  const int rank = panel.owner(0, 0);
  const auto in_one_task = [&](const Matrix<T>& tiles, const MatrixBase& output, Index row) {
    tasks.submit_over(rank, Codelet{offset + row, tasks.rounding != Rounding::None},
                      getrf_flops<T>(tiles.rows(), tiles.cols()),
                      {{output, Write}, {tiles, Update}});
  };
  const Index width = lu_policy::strip_width(tasks, panel);
  bool in_place = width == panel.cols() && !panel.transposed();
  for (Index i = 1; i < panel.mt(); ++i) in_place = in_place && panel.owner(i, 0) == rank;
  if (in_place) return in_one_task(panel, distances, 0);

  const Matrix<T> strips =
      workspace_on<T>(tasks.sequence(), rows_of(panel), {0, panel.cols(), width}, only_rank(rank));
  const PivotTiles pivots{distances, 0, panel.rows(), true};
  copy_pieces(tasks, strips, panel, strips);
  for (Index k = 0; k < square_part(strips).nt(); ++k) {
    const Step<T> step(strips, k);
    in_one_task(step.panel(), pivots.at(step.first, step.count), step.first);
    if (strips.nt() == 1) break;
    const Interchanges<T> swaps(tasks, pivots, step.first, step.count, Direction::Forward, strips);
    for (Index j = k + 1; j < strips.nt(); ++j) {
      swaps.apply(j);
      step.solve(tasks, j);
      step.update(tasks, j);
    }
    for (Index j = 0; j < k; ++j) swaps.apply(j);
  }
  copy_pieces(tasks, strips, strips, panel);
}

}  // namespace anole::detail::lu
