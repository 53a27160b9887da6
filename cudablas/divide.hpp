// The twins of coreblas/divide.hpp.
#pragma once

#include "coreblas/secular.hpp"
#include "cudablas/queue.hpp"

namespace anole::cudablas {

void solve_secular(Queue& queue, secular::Pass pass, const secular::Pole* poles, Index size,
                   double rho, Index first, Index count, secular::Result* results);

template <std::floating_point R>
void expand_merge(Queue& queue, const secular::Line* rows, const secular::Line* columns,
                  Tile<R> transposed);

template <Complex T>
void promote(Queue& queue, Tile<const Real<T>> a, Tile<T> b);

}  // namespace anole::cudablas
