// The kernels of divide and conquer on a tridiagonal matrix.
#pragma once

#include <array>
#include <vector>

#include "coreblas/secular.hpp"

namespace anole::coreblas {

/// LAPACK's stedc. The eigenvalues replace `d`, and `e` is destroyed. Returns LAPACK's info.
Index stedc(double* d, double* e, Tile<double> vectors);

/// The largest eigenvalue of a tridiagonal matrix, and the last element of its vector.
std::array<double, 2> largest_eigenpair(std::vector<double> d, std::vector<double> e);

/// The results for `count` poles from `first` on.
void solve_secular(secular::Pass pass, const secular::Pole* poles, Index size, double rho,
                   Index first, Index count, secular::Result* results);

/// Sets the tile to the transpose of the block with these rows and columns.
template <std::floating_point R>
void expand_merge(const secular::Line* rows, const secular::Line* columns, Tile<R> transposed);

/// B = A, for a real A.
template <Complex T>
void promote(Tile<const Real<T>> a, Tile<T> b);

}  // namespace anole::coreblas
