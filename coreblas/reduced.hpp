// Tiles whose precision is known only at run time.
#pragma once

#include <anole/types.hpp>
#include <cstring>
#include <span>

#include "coreblas/portable.hpp"
#include "coreblas/scalar.hpp"

namespace anole {

/// The 16 bits of IEEE half precision, for a finite number in its range. Scaled by 2^-112, a float
/// has the same exponent field, and is subnormal when the half is.
ANOLE_PORTABLE std::uint16_t to_half(float x) {
  x *= 0x1p-112F;
  std::uint32_t bits = 0;
  memcpy(&bits, &x, sizeof bits);
  return (bits >> 16 & 0x8000) | ((bits + 0xfff + (bits >> 13 & 1)) >> 13 & 0x7fff);
}
ANOLE_PORTABLE float from_half(std::uint16_t half) {
  const std::uint32_t bits = (half & 0x8000U) << 16 | (half & 0x7fffU) << 13;
  float x = 0;
  memcpy(&x, &bits, sizeof x);
  return x * 0x1p112F;
}

/// Its values are `unit` times what is stored. The rows and `ld` count real numbers, so a complex
/// element has two.
struct ReducedTile {
  Tile<void> reals;
  Precision precision;
  double unit;

  static ReducedTile of(Tile<void> tile, bool complex, Precision precision, double unit) {
    const int parts = complex ? 2 : 1;
    return {{tile.data, parts * tile.rows, tile.cols, parts * tile.ld}, precision, unit};
  }

  [[nodiscard]] ANOLE_PORTABLE double operator()(Index i, Index j) const {
    const Index at = i + j * reals.ld;
    if (precision == Precision::Double) return unit * static_cast<double*>(reals.data)[at];
    if (precision == Precision::Single) return unit * static_cast<float*>(reals.data)[at];
    return unit * from_half(static_cast<std::uint16_t*>(reals.data)[at]);
  }
  /// Of a number that is in units already.
  ANOLE_PORTABLE void store(Index i, Index j, double x) const {
    const Index at = i + j * reals.ld;
    if (precision == Precision::Double) static_cast<double*>(reals.data)[at] = x;
    if (precision == Precision::Single) static_cast<float*>(reals.data)[at] = static_cast<float>(x);
    if (precision == Precision::Half)
      static_cast<std::uint16_t*>(reals.data)[at] = to_half(static_cast<float>(x));
  }
};

template <class T>
ReducedTile reduced(Tile<T> a, double unit = 1) {
  using Element = std::remove_const_t<T>;
  return ReducedTile::of(
      {const_cast<Element*>(a.data), a.rows, a.cols, a.ld}, Complex<Element>,
      sizeof(Real<Element>) == sizeof(double) ? Precision::Double : Precision::Single, unit);
}

/// The factors of a product.
struct ReducedTerm {
  ReducedTile a, b;
};

/// Lays the terms' first factors side by side in `left`, and their second ones in `right`.
template <Scalar T>
void join(std::span<const ReducedTerm> terms, Tile<T> left, Tile<T> right, auto recast) {
  for (Index first = 0; const auto& [a, b] : terms) {
    recast(a, false, reduced(left.view(0, first, left.rows, a.reals.cols)));
    recast(b, false, reduced(right.view(0, first, right.rows, a.reals.cols)));
    first += a.reals.cols;
  }
}

inline Index columns_of(std::span<const ReducedTerm> terms) {
  Index columns = 0;
  for (const ReducedTerm& term : terms) columns += term.a.reals.cols;
  return columns;
}

namespace coreblas {

/// B = A, or B += A if B's unit is 1.
void recast(const ReducedTile& a, bool adds, const ReducedTile& b);

/// C += alpha (the sum of the terms' A B^H), in single precision. No element of theirs is above
/// 2^15.
template <Scalar T>
void reduced_gemm(double alpha, std::span<const ReducedTerm> terms, Tile<T> c);

}  // namespace coreblas
}  // namespace anole
