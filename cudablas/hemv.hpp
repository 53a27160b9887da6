// A Hermitian or symmetric matrix times a vector, in one pass over the stored triangle. Sums are
// formed in a fixed order.
#pragma once

#include <span>

#include "coreblas/options.hpp"
#include "cudablas/queue.hpp"

namespace anole::cudablas {

/// A tile, and the place in the matrix at which it starts.
template <class T>
struct PlacedTile {
  Tile<const T> tile;
  Index row, col;
};

/// y = alpha A x + beta y, where A holds the `uplo` part of these tiles, its mirror image, and
/// zeros. The vectors are single rows, so `ld` is their increment, which may be negative. They have
/// at least one element, and fewer than 2^31.
template <Scalar T>
void hemv(Queue& queue, bool hermitian, Uplo uplo, T alpha, std::span<const PlacedTile<T>> tiles,
          Tile<const T> x, T beta, Tile<T> y);

}  // namespace anole::cudablas
