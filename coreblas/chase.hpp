// Bulge chasing: from a Hermitian band to tridiagonal form.
//
// A band of width b has 2b rows, for the bulges: element (i, j) of its lower triangle is in row
// i - j of column j. Sweep s reduces column s with a reflector that starts at row s + 1, and each
// step applies a reflector and makes the next, b rows further down. A sweep's reflectors are kept
// in one column, each in its own rows, with its tau in place of its leading 1.
#pragma once

#include "coreblas/options.hpp"

namespace anole {

/// Neighbouring sweeps' reflectors of the same step form a block reflector I - Y V^H, whose V has
/// the shape of a diamond. A tile holds V and Y, side by side, for each step in turn.
struct Diamonds {
  Index band, sweeps;
  Index rows;  ///< From the first reflector's start to the end of the matrix.

  [[nodiscard]] constexpr Index steps() const { return (rows + band - 1) / band; }
  [[nodiscard]] constexpr Index height(Index step = 0) const {
    const Index left = rows - step * band;
    return left < band + sweeps - 1 ? left : band + sweeps - 1;
  }
  template <class T>
  [[nodiscard]] constexpr Tile<T> v(Tile<T> all, Index step) const {
    return all.view(0, 2 * step * sweeps, height(step), sweeps);
  }
  template <class T>
  [[nodiscard]] constexpr Tile<T> y(Tile<T> all, Index step) const {
    return all.view(0, (2 * step + 1) * sweeps, height(step), sweeps);
  }
};

namespace coreblas {

/// Reduces a column to its first element, by a reflector that it leaves in `v` as a sweep keeps it.
template <Scalar T>
void eliminate_column(Index length, T* column, T* v);

/// One step, on the columns of the band that the reflector `v` covers. The next one has `below`
/// rows, and follows it in memory. `work` is as long as `v`.
template <Scalar T>
void chase_step(Tile<T> band, Index below, T* v, T* work);

/// `reflectors` has a column for each sweep, and starts where the first sweep does.
template <Scalar T>
void form_diamonds(Diamonds shape, Tile<const T> reflectors, Tile<T> all);

}  // namespace coreblas
}  // namespace anole
