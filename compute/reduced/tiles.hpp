// What a Reduced object holds. An upper triangle is kept as its adjoint.
#pragma once

#include <anole/anole.hpp>

#include "compute/core/tasks.hpp"
#include "compute/reduced/codelets.hpp"

namespace anole::detail {

/// A smaller norm counts as this one, so that the reciprocal of its unit is finite.
inline constexpr double least_norm = 0x1p-1000;

/// The power of two that brings a norm to just below 2^15, near the top of half precision's range.
inline double unit_for(double norm) {
  return std::ldexp(1.0, std::ilogb(std::max(norm, least_norm)) - 14);
}

template <DoublePrecision T>
class ReducedTiles {
 public:
  /// Each is a matrix of its own, so that its memory goes when another takes its place.
  struct Entry {
    MatrixBase tile;
    Format format;
    double norm;  ///< Frobenius.
  };

  /// `norm` is that of the `uplo` part, or of the matrix that it stands for.
  static Reduced<T> reduce(Uplo uplo, double tolerance, double norm, const Matrix<T>& a);
  static ReducedTiles& of(const Reduced<T>& reduced) { return *reduced.tiles_; }
  ReducedTiles(Uplo uplo, double tolerance, double norm, const Matrix<T>& a);

  /// The first tile row of a tile column.
  [[nodiscard]] Index top(Index j) const {
    return uplo == Uplo::General ? 0 : std::min(j, rows.tiles());
  }
  const Entry& operator()(Index i, Index j) const { return columns_[j][i - top(j)]; }

  /// A new matrix for tile column j, from its top, with the same owners.
  [[nodiscard]] Matrix<T> new_column(const Sequence& sequence, Index j) const;
  /// Such a matrix with the column's values.
  Matrix<T> load_column(Tasks& tasks, Index j) const;
  /// The tile itself if it is in double precision, and otherwise a copy that is.
  Matrix<T> in_double(Tasks& tasks, Index i, Index j) const;
  /// Makes that the column. Each tile gets the least precision whose error is within `share`, if
  /// `weighted` after division by the diagonal tile's norm. The diagonal stays in double precision.
  void store_column(Sequence& sequence, Index j, const Matrix<T>& column, bool weighted);

  std::shared_ptr<Engine> engine;
  Uplo uplo;
  Axis rows, cols;
  /// The error that each tile may add in one stage: as it is reduced, in Cholesky's products, and
  /// as its factor is stored.
  double share;
  enum { Unfactored, Failed, Factored } state = Unfactored;

 private:
  std::vector<Holder> holders_;  // of all tiles, by columns
  std::vector<std::vector<Entry>> columns_;
};

}  // namespace anole::detail
