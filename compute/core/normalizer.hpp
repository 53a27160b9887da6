// The routines that iterate or reveal a rank work on a finite copy, of a norm near 1.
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

/// As `in_square_tiles`, but open to direct calls, unless its tiles are too small to be meant for
/// speed.
template <Scalar T>
Matrix<T> working_matrix(const Matrix<T>& like, Index rows, Index cols, Index tile = 0) {
  Matrix<T> w = in_square_tiles(like, rows, cols, tile);
  Internals::storage(w).contiguous = cols_of(w).tile >= std::min<Index>(cols, 128);
  return w;
}

/// A power of two that brings the `largest` element of A near 1.
template <std::floating_point R>
R normalizer(R largest) {
  require_finite("A", largest);
  constexpr int most = std::numeric_limits<R>::max_exponent - 2;
  return largest == 0 ? 1 : std::ldexp(R{1}, -std::clamp(std::ilogb(largest), -most, most));
}

}  // namespace anole::detail
