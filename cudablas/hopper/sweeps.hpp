// The reflectors of bulge chasing, applied from registers by the tensor cores.
#pragma once

#include <span>

#include "cudablas/chase.hpp"

namespace anole::cudablas::hopper {

inline constexpr Index most_tiles_in_a_row = 200;

/// X = X Q^H for some sweeps through the widest band. `reflectors` and X, which is a row of tiles,
/// start at the first one's first row. A tile between two others is at least as wide as the band,
/// and as wide as the next such. Uses the queue's staging memory.
template <Scalar T>
void apply_sweeps(Queue& queue, Tile<const T> reflectors, std::span<const Tile<T>> x);

}  // namespace anole::cudablas::hopper
