// Scalars, the options of BLAS and LAPACK, and a plain tile.
#pragma once

#include <complex>
#include <concepts>
#include <cstdint>
#include <type_traits>

namespace anole {

/// Sizes, offsets and tile indices.
using Index = std::int64_t;

/// The precisions c and z.
template <class T>
concept Complex = std::same_as<T, std::complex<float>> || std::same_as<T, std::complex<double>>;

/// The four precisions: s, d, c and z.
template <class T>
concept Scalar = std::same_as<T, float> || std::same_as<T, double> || Complex<T>;

namespace detail {
// Compilers spell an expression in a symbol in different ways, but agree on a member type.
template <class T>
struct RealOf {};
template <class T>
requires requires { std::real(T{}); }
struct RealOf<T> {
  using Type = decltype(std::real(T{}));
};
}  // namespace detail

/// `float` or `double`, as T is of single or double precision.
template <class T>
using Real = typename detail::RealOf<T>::Type;

/// A scalar argument: it takes the matrices' type, so `1` and `-0.5` serve in every precision.
template <class T>
using Value = std::type_identity_t<T>;

// The values are those of CBLAS and of the C interface.
enum class Uplo { Upper = 121, Lower = 122, General = 123 };
enum class Trans { No = 111, Yes = 112, Conjugate = 113 };
enum class Diag { NonUnit = 131, Unit = 132 };
enum class Side { Left = 141, Right = 142 };
enum class Norm { One = 171, Frobenius = 174, Inf = 175, Max = 177 };

/// Those of IEEE 754, for the tiles of <anole/reduced.hpp>.
enum class Precision { Half, Single, Double };

/// The part of the transpose that holds the same elements.
constexpr Uplo flip(Uplo uplo) {
  if (uplo == Uplo::General) return uplo;
  return uplo == Uplo::Lower ? Uplo::Upper : Uplo::Lower;
}
/// The other side.
constexpr Side flip(Side side) { return side == Side::Left ? Side::Right : Side::Left; }

/// A column-major block of memory that someone else owns.
template <class T>
struct Tile {
  T* data;
  Index rows, cols;
  Index ld;  ///< Elements from one column to the next.

  /// Element (i, j), counted from 0.
  constexpr auto& operator()(Index i, Index j) const { return data[i + j * ld]; }

  /// The `height` x `width` block that starts at (row, col).
  [[nodiscard]] constexpr Tile view(Index row, Index col, Index height, Index width) const {
    return {data + row + col * ld, height, width, ld};
  }
  /// The same memory, for reading.
  [[nodiscard]] constexpr Tile<const T> as_const() const { return {data, rows, cols, ld}; }
};

}  // namespace anole
