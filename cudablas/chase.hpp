// Bulge chasing, as coreblas/chase.hpp describes it.
#pragma once

#include "coreblas/chase.hpp"
#include "cudablas/queue.hpp"

namespace anole::cudablas {

/// The limit of the band's width, and of a diamond's sweeps.
inline constexpr int widest_band = 64;

/// Runs a sweep for each column of `left`. `right` is like it, unless the band is Hermitian.
template <Scalar T>
void chase(Queue& queue, Leg leg, Tile<T> band, Tile<T> left, Tile<T> right);

template <Scalar T>
void form_diamonds(Queue& queue, Diamonds shape, Tile<const T> reflectors, Tile<T> all);

}  // namespace anole::cudablas
