// Reduction of a small matrix to tridiagonal or bidiagonal form, in one stage.
//
// The columns are dealt out to the workers, which keep them in their caches. A round applies the
// earlier reflectors to them, and multiplies them by the newest. The workers then exchange two
// numbers for each column, its product and its first element, and from those each makes the next
// reflector for itself. That exchange is the only one that a reflector needs.
//
// A Hermitian matrix is kept in full. Another is kept twice, as A and as A^H, and the rounds
// alternate between the two. The first round has no reflector, and only hands out the first row.
#pragma once

#include <anole/types.hpp>

namespace anole::coreblas {

/// As LAPACK's hetrd on the lower triangle, or gebrd to a lower bidiagonal matrix, for a square A
/// whose norm is near 1. `tau_right` is not used if A is Hermitian. Without a team, it is
/// LAPACK's.
template <Scalar T>
void reduce_resident(bool hermitian, Tile<T> a, T* tau_left, T* tau_right);

}  // namespace anole::coreblas
