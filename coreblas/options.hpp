// Options of the tile kernels, the same on the CPU and on the GPU.
#pragma once

#include <anole/types.hpp>

namespace anole {

/// The values are those of CBLAS.
enum class Op { NoTrans = 111, Trans = 112, ConjTrans = 113 };

template <Scalar T>
inline constexpr Op adjoint_op = Complex<T> ? Op::ConjTrans : Op::Trans;

/// How a tile is read by the element-wise kernels, which can also conjugate without transposing.
struct Reading {
  bool transposed, conjugated;
};

/// Which lines of two tiles are summed, and which of the two are conjugated first.
struct Summing {
  bool by_rows, conjugate_a, conjugate_b;
};

/// The elements of a tile that lie in the `uplo` part of a larger matrix.
struct Part {
  Uplo uplo = Uplo::General;
  Index shift = 0;  ///< Row minus column of the tile's first element in that matrix.

  [[nodiscard]] constexpr bool on_diagonal(Index i, Index j) const { return i + shift == j; }
  [[nodiscard]] constexpr bool holds(Index i, Index j) const {
    return uplo == Uplo::General || (uplo == Uplo::Lower ? i + shift >= j : i + shift <= j);
  }
};

}  // namespace anole
