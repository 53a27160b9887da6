// The eigenvalues and singular values of one tile.
#pragma once

#include <anole/types.hpp>

namespace anole::coreblas {

/// LAPACK's heevd on the lower triangle. Returns its info.
template <Scalar T>
Index heevd(bool vectors, Tile<T> a, Real<T>* w);

/// A = U S V^H for a square A, which U replaces if V^H has any rows, and which is destroyed
/// otherwise. Returns LAPACK's info.
template <Scalar T>
Index gesdd(Tile<T> a, Real<T>* s, Tile<T> vh);

}  // namespace anole::coreblas
