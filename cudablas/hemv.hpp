// A Hermitian matrix times a vector, in one pass over the stored triangle. Sums are formed in a
// fixed order.
#pragma once

#include <span>

#include "coreblas/options.hpp"
#include "cudablas/queue.hpp"

namespace anole::cudablas {

/// A tile, and the row of the matrix at which it starts.
template <class T>
struct PlacedTile {
  Tile<const T> tile;
  Index row;
};

inline constexpr int most_hemv_tiles = 32;

/// y += A x, for the A that holds these tiles of the `uplo` triangle, their mirror images, and
/// zeros. All tiles start at column `col`; one that also starts at that row is on the diagonal.
template <Scalar T>
void hemv(Queue& queue, Uplo uplo, std::span<const PlacedTile<T>> tiles, Index col, const T* x,
          T* y);

}  // namespace anole::cudablas
