// From a triangle to the whole matrix that it stands for.
#pragma once

#include <anole/elementwise.hpp>

#include "compute/auxiliary/elementwise_codelets.hpp"
#include "compute/auxiliary/policy.hpp"

namespace anole::detail {

/// For an A in square tiles.
template <Scalar T>
void make_diagonal_real(Sequence& sequence, Matrix<T> a) {
  Tasks tasks(sequence, "real diagonal", {a});
  auxiliary_policy::choose_route(tasks, a);
  for (Index k = 0; Complex<T> && k < a.nt(); ++k) tasks.submit(Lascal<T>{{}, true, 1}, a(k, k));
}

/// A new matrix in square tiles, with both triangles.
template <Scalar T>
Matrix<T> in_full(Sequence& sequence, Symmetry kind, Uplo uplo, const Matrix<T>& a,
                  Index tile = 0) {
  const Matrix<T> full = in_square_tiles(a, a.rows(), a.rows(), tile);
  Internals::storage(full).contiguous = tile == 0 && Internals::storage(a).contiguous;
  async::lacpy(sequence, flip(uplo), mirror(kind, a), full);
  async::lacpy(sequence, uplo, a, full);
  if (kind == Symmetry::Hermitian) make_diagonal_real(sequence, full);
  return full;
}

}  // namespace anole::detail
