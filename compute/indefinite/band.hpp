// Block-banded matrices, and LU with partial pivoting for a block tridiagonal one.
#pragma once

#include <anole/anole.hpp>

#include "compute/core/zero_diagonal.hpp"

namespace anole::detail {

/// The blocks `first` to `end` - 1 of A's rows, and likewise of its columns, as far as it has them.
template <Scalar T>
Matrix<T> blocks(const Matrix<T>& a, Index first, Index end, Index first_col, Index end_col) {
  return tile_cols(tile_rows(a, first, end), first_col, end_col);
}

/// A square matrix, with one block below the diagonal and some above. It starts as zeros.
template <Scalar T>
class Band {
 public:
  /// It has the order and the tiles of `like`.
  Band(const Matrix<T>& like, Index above)
      : above_(above),
        side_(rows_of(like)),
        stored_(in_square_tiles(like, (above + 2) * side_.tile, side_.size, side_.tile)) {}

  [[nodiscard]] Index nt() const { return stored_.nt(); }
  /// The blocks `first` to `end` - 1 of column j, as far as the matrix has them.
  [[nodiscard]] Matrix<T> column(Index j, Index first, Index end) const {
    first = std::max<Index>(first, 0);
    return stored_.view((first - j + above_) * side_.tile, side_.start(j),
                        side_.start(end) - side_.start(first), side_.start(j + 1) - side_.start(j));
  }
  Matrix<T> operator()(Index i, Index j) const { return column(j, i, i + 1); }
  [[nodiscard]] const Matrix<T>& stored() const { return stored_; }

 private:
  Index above_;
  Axis side_;
  Matrix<T> stored_;
};

/// The interchanges of a step are not applied to the steps before it, so the band keeps its shape.
template <Scalar T>
class BandLu {
 public:
  /// A zero pivot goes to the sequence, but with its place in a panel.
  BandLu(Sequence& s, const Band<T>& t, const Matrix<T>& like) : lu_(like, 2), pivots_(t.nt()) {
    const Index nt = t.nt();
    for (Index j = 0; j < nt; ++j) {
      async::lacpy(s, Uplo::General, t.column(j, j - 1, j + 2), lu_.column(j, j - 1, j + 2));
    }
    for (Index k = 0; k < nt; ++k) {
      async::getrf(s, lu_.column(k, k, k + 2), pivots_[k]);
      for (Index j = k + 1; j < std::min(k + 3, nt); ++j) eliminate(s, k, lu_.column(j, k, k + 2));
    }
  }

  /// The place of the first zero on U's diagonal, or 0. Blocks.
  [[nodiscard]] Index info() const {
    Sequence s(lu_.stored());
    {
      Tasks tasks(s, "check diagonal", {lu_.stored()});
      for (Index k = 0; k < lu_.nt(); ++k) {
        tasks.submit(ZeroOnDiagonal<T>{lu_.stored().col_start(k)}, lu_(k, k));
      }
    }
    return s.wait();
  }

  /// X is cut as the rows are.
  void solve(Sequence& s, const Matrix<T>& x) const {
    const auto rows = [&](Index first, Index end) {
      return tile_rows(x, std::max<Index>(first, 0), end);
    };
    for (Index k = 0; k < lu_.nt(); ++k) eliminate(s, k, rows(k, k + 2));
    for (Index k = lu_.nt() - 1; k >= 0; --k) {
      async::trsm(s, Side::Left, Uplo::Upper, Diag::NonUnit, 1, lu_(k, k), rows(k, k + 1));
      async::gemm(s, -1, lu_.column(k, k - 2, k), rows(k, k + 1), 1, rows(k - 2, k));
    }
  }

 private:
  // Step k, on the two block rows that it concerns.
  void eliminate(Sequence& s, Index k, const Matrix<T>& x) const {
    const Matrix<T> top = tile_rows(x, 0, 1);
    async::laswp(s, Side::Left, Direction::Forward, x, pivots_[k]);
    async::trsm(s, Side::Left, Uplo::Lower, Diag::Unit, 1, lu_(k, k), top);
    async::gemm(s, -1, lu_(k + 1, k), top, 1, tile_rows(x, 1, x.mt()));
  }

  Band<T> lu_;
  std::vector<Pivots> pivots_;
};

}  // namespace anole::detail
