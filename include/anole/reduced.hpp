// A precision for each tile: those of small norm are stored, sent and multiplied in single or half
// precision, as far as a tolerance allows. That suits covariance matrices of ordered points. These
// routines decide on the host, so they block. docs/design/linear-solvers.md has the rules.
//
// <anole/anole.hpp> says what is collective and what is thrown.
#pragma once

#include <anole/mixed.hpp>

namespace anole {

namespace detail {
template <DoublePrecision T>
class ReducedTiles;
}

/// A copy of a matrix, or of a triangle, with the same owners. It is a cheap handle.
template <DoublePrecision T>
class ANOLE_API Reduced {
 public:
  /// Of the tile that holds an element. Throws for a tile of the other triangle.
  [[nodiscard]] Precision precision(Index row, Index col) const;
  /// Of all its tiles, on all ranks.
  [[nodiscard]] double bytes() const;

 private:
  friend detail::ReducedTiles<T>;
  explicit Reduced(std::shared_ptr<detail::ReducedTiles<T>> tiles) : tiles_(std::move(tiles)) {}
  std::shared_ptr<detail::ReducedTiles<T>> tiles_;
};

/// A copy of the `uplo` part of A that differs from it by at most a third of `tolerance`, relative
/// to that part's Frobenius norm. Inf or NaN leaves all tiles in double precision.
///
/// Reads A (m x n).
template <DoublePrecision T>
ANOLE_API Reduced<T> gered(Uplo uplo, double tolerance, const Matrix<T>& a);

/// The same for the Hermitian matrix that a triangle stands for.
template <DoublePrecision T>
ANOLE_API Reduced<T> hered(Uplo uplo, double tolerance, const Matrix<T>& a);

/// Copies the values back, and leaves the other triangle alone.
///
/// Reads `reduced`. Updates A (m x n).
template <DoublePrecision T>
ANOLE_API void gerst(const Reduced<T>& reduced, const Matrix<T>& a);

/// Replaces a reduced triangle by its Cholesky factor, whose tiles get precisions of their own.
/// The factor's backward error in the Frobenius norm, from the matrix that was reduced, is within
/// the tolerance, or that of double precision if it is larger. A positive result is LAPACK's info;
/// it can also mean that the smallest eigenvalue is below the tolerance.
template <DoublePrecision T>
ANOLE_API Index potrf(const Reduced<T>& a);

/// Solves A X = B with that factor. X replaces B.
///
/// Reads `factor`. Updates B (n x nrhs).
template <DoublePrecision T>
ANOLE_API void potrs(const Reduced<T>& factor, const Matrix<T>& b);

/// The logarithm of A's determinant, from that factor.
template <DoublePrecision T>
ANOLE_API double logdet(const Reduced<T>& factor);

}  // namespace anole
