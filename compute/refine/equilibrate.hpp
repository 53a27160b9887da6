// Scaling the rows and columns of a copy in single precision by powers of two, so that its factors
// fit the narrow range of half precision, and LU's pivots do not follow the rows' units.
#pragma once

#include <anole/anole.hpp>

#include "control/workspace.hpp"

namespace anole::detail {

/// The values that `fill(vector)` puts in a new column like `a`'s, on every rank.
template <Scalar R>
std::vector<double> sizes_from(const MatrixBase& a, auto fill) {
  const Matrix<R> vector = new_matrix<R>(Internals::storage(a).engine, rows_of(a), uncut(1),
                                         {.grid = Internals::storage(a).grid});
  fill(vector);
  std::vector<double> sizes;
  for (const R x : all_gather(vector)) sizes.push_back(std::real(x));
  return sizes;
}

/// Dr A Dc, for an A with neither bit.
template <Scalar T>
class Equilibration {
 public:
  /// `sizes` are the norms of a general A's rows, or the diagonal of a Hermitian one, which is
  /// given by its upper triangle. Only their ratios count.
  Equilibration(Sequence& s, Uplo uplo, const Matrix<T>& a, const std::vector<double>& sizes) {
    if (uplo == Uplo::General) {
      if ((rows_ = factors(a, sizes, 1))) async::scale_rows(s, *rows_, a);
      const auto largest = [&](const auto& norms) { column_norms(Norm::Max, a, norms); };
      if ((cols_ = factors(a, sizes_from<Real<T>>(a, largest), 1)))
        async::scale_columns(s, *cols_, a);
      return;
    }
    rows_ = cols_ = factors(a, sizes, 2);
    for (Index k = 0; rows_ && k < a.nt(); ++k) {
      async::scale_rows(s, (*rows_)(k, 0), tile_cols(tile_rows(a, k, k + 1), k, a.nt()));
      async::scale_columns(s, (*rows_)(k, 0), tile_cols(tile_rows(a, 0, k + 1), k, k + 1));
    }
  }

  /// Makes a solve with the scaled matrix one with A.
  void around(Sequence& s, const Matrix<T>& v, auto solve) const {
    if (rows_) async::scale_rows(s, *rows_, v);
    solve();
    if (cols_) async::scale_rows(s, *cols_, v);
  }

 private:
  // They raise each size to about the largest, when applied so many times. Nothing if the sizes are
  // close already.
  static std::optional<Matrix<T>> factors(const Matrix<T>& a, const std::vector<double>& sizes,
                                          int times) {
    constexpr double close = 16;
    constexpr int most_bits = 40;  // which leaves a solve its range
    const auto [least, most] = std::ranges::minmax(sizes);
    if (!(least > 0 && least * close < most)) return std::nullopt;
    const Matrix<T> d = vector_like(rows_of(a), a);
    const auto fill = [&, most = most](Tile<T> part, Index first, Index /*col*/) {
      for (Index i = 0; i < part.rows; ++i) {
        const int bits = (std::ilogb(most) - std::ilogb(sizes[first + i])) / times;
        part(i, 0) = std::ldexp(Real<T>{1}, std::min(bits, most_bits));
      }
    };
    map(Uplo::General, fill, writes(d));
    return d;
  }

  std::optional<Matrix<T>> rows_, cols_;
};

}  // namespace anole::detail
