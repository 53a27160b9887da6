// Divide and conquer on a bidiagonal matrix, after Gu and Eisenstat.
#pragma once

#include "compute/eigen/divide.hpp"

namespace anole::detail {

/// B = U diag(values) V^T, with values that fall and are not negative.
struct SingularTree : private Merges {
  using Merges::values;

  /// B is upper bidiagonal, with `e` above `d`.
  Index solve(Sequence& sequence, Tridiagonal b, Index tile, bool for_vectors) {
    return find(sequence, secular::Kind::Bidiagonal, std::move(b), tile, for_vectors);
  }

  /// Columns of U on the left, or of V on the right, as rows.
  template <std::floating_point R>
  Matrix<R> vectors(Sequence& sequence, Side side, Index first, Index count, Index tile) const {
    return form<R>(sequence, side, first, count, tile);
  }
};

}  // namespace anole::detail
