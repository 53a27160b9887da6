// The twins of coreblas/divide.hpp.
#pragma once

#include "coreblas/secular.hpp"
#include "cudablas/queue.hpp"

namespace anole::cudablas {

/// The most rows that `form_leaf` takes.
inline constexpr Index largest_leaf = 256;

void solve_secular(Queue& queue, secular::Pass pass, secular::Pass end, Tile<const double> table,
                   Index first, Tile<double> found);

template <std::floating_point R>
void expand_merge(Queue& queue, Side side, const secular::Line* rows, const secular::Line* columns,
                  Tile<R> transposed);

template <std::floating_point R>
void form_leaf(Queue& queue, Side side, Tile<const double> leaf, Tile<R> vectors);

template <Complex T>
void promote(Queue& queue, Tile<const Real<T>> a, Tile<T> b);

}  // namespace anole::cudablas
