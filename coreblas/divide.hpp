// The kernels of divide and conquer on a tridiagonal or a bidiagonal matrix.
#pragma once

#include <array>
#include <vector>

#include "coreblas/secular.hpp"

namespace anole::coreblas {

/// The largest eigenvalue of a tridiagonal matrix, and the last element of its vector.
std::array<double, 2> largest_eigenpair(std::vector<double> d, std::vector<double> e);

/// Runs the passes from `pass` up to `end` for the table's rows from `first` on, which are those of
/// `found`. For several passes, that must be the table itself.
void solve_secular(secular::Pass pass, secular::Pass end, Tile<const double> table, Index first,
                   Tile<double> found);

/// Sets the tile to the transpose of the block with these rows and columns.
template <std::floating_point R>
void expand_merge(Side side, const secular::Line* rows, const secular::Line* columns,
                  Tile<R> transposed);

/// Sets the rows of `vectors` to those of a leaf.
template <std::floating_point R>
void form_leaf(Side side, Tile<const double> leaf, Tile<R> vectors);

/// B = A, for a real A.
template <Complex T>
void promote(Tile<const Real<T>> a, Tile<T> b);

}  // namespace anole::coreblas
