// The spectral routines work on a copy, in square tiles and of a norm near 1.
#pragma once

#include <cmath>
#include <limits>

#include "control/workspace.hpp"
#include "runtime/report.hpp"

namespace anole::detail {

/// Iterations would never end on such a matrix. `largest` is its max norm.
inline void require_finite(const char* name, double largest) {
  require(std::isfinite(largest), "{} holds Inf or NaN", name);
}

inline void require_places(const char* name, std::size_t size, Index needed) {
  require(static_cast<Index>(size) >= needed, "{} has {} places, but needs {}", name, size, needed);
}

/// A power of two that brings the `largest` element of A near 1.
template <std::floating_point R>
R normalizer(R largest) {
  require_finite("A", largest);
  constexpr int most = std::numeric_limits<R>::max_exponent - 2;
  return largest == 0 ? 1 : std::ldexp(R{1}, -std::clamp(std::ilogb(largest), -most, most));
}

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
