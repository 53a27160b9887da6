// Bulge chasing: from a Hermitian band to tridiagonal form, or from a lower band to bidiagonal
// form.
//
// Sweep s reduces column s with a reflector that starts at row s + 1. Each step applies a reflector
// to the square on the diagonal, and makes the next from the square below that, b rows further
// down. A Hermitian band takes the same reflector from the right; another takes the one that
// reduces the square's first row. A sweep's reflectors of one side are kept in one column, each in
// its own rows, with its tau in place of its leading 1.
#pragma once

#include <algorithm>
#include <limits>

#include "coreblas/options.hpp"

namespace anole {

/// A band and its bulges, stored by columns: element (i, j) is in row `above()` + i - j.
struct Band {
  bool hermitian;
  Index n, width;

  [[nodiscard]] constexpr Index above() const { return hermitian ? 0 : width; }
  [[nodiscard]] constexpr Index height() const { return above() + 2 * width; }
  /// How many of them have reflectors of their own.
  [[nodiscard]] constexpr int sides() const { return hermitian ? 1 : 2; }
  /// The length of a reflector that starts at `row`.
  [[nodiscard]] constexpr Index length(Index row) const {
    return std::clamp<Index>(n - row, 0, width);
  }
};

/// The steps that some consecutive sweeps take within a part of the band. A step is known by its
/// first column; a sweep's first only makes a reflector, and lies a width before that.
///
/// A step touches 2b rows, and must follow the next step of the sweep before. So sweep i takes the
/// steps that start (i + 2) b before a place from `begin` up to `end`.
struct Leg {
  Band band;
  Index first_sweep;
  Index start;  ///< The part's first column, which is also its reflectors' first row.
  Index begin, end;

  [[nodiscard]] constexpr Index first_step(Index i) const {
    const Index b = band.width;
    const Index origin = first_sweep + i + 1 - b;
    return origin + std::max<Index>(begin - (i + 2) * b - origin + b - 1, 0) / b * b;
  }
  [[nodiscard]] constexpr bool takes(Index i, Index step) const {
    return step < band.n && step + (i + 2) * band.width < end;
  }
};

/// Neighbouring sweeps' reflectors of the same step form a block reflector I - Y V^H, whose V has
/// the shape of a diamond. A tile holds V and Y, side by side, for each step in turn.
struct Diamonds {
  Index band, sweeps;
  Index rows;  ///< From the first reflector's start to the last row that they touch.
  Index most_steps = std::numeric_limits<Index>::max();

  [[nodiscard]] constexpr Index steps() const {
    const Index all = (rows + band - 1) / band;
    return all < most_steps ? all : most_steps;
  }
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

/// One step, on the square that the reflector `v` covers and the `below` rows under it. The next
/// reflector follows `v` in memory. `right` is null if the band is Hermitian. `work` is twice as
/// long as `v`.
template <Scalar T>
void chase_step(Tile<T> square, Index below, T* v, T* right, T* work);

/// `reflectors` has a column for each sweep, and starts where the first sweep does.
template <Scalar T>
void form_diamonds(Diamonds shape, Tile<const T> reflectors, Tile<T> all);

}  // namespace coreblas
}  // namespace anole
