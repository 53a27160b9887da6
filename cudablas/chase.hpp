// Bulge chasing, as coreblas/chase.hpp describes it.
#pragma once

#include "coreblas/chase.hpp"
#include "cudablas/queue.hpp"

namespace anole::cudablas {

/// The limit of the band's width, and of a diamond's sweeps.
inline constexpr int widest_band = 64;

/// Runs the sweeps from `first` on, one for each column of `reflectors`, through the whole band.
template <Scalar T>
void chase(Queue& queue, Index first, Tile<T> band, Tile<T> reflectors);

template <Scalar T>
void form_diamonds(Queue& queue, Diamonds shape, Tile<const T> reflectors, Tile<T> all);

}  // namespace anole::cudablas
