// The kernels of LU on tiles in device memory: the twins of coreblas/lu.hpp.
#pragma once

#include <span>

#include "coreblas/exchange.hpp"
#include "cudablas/queue.hpp"

namespace anole::cudablas {

/// On a zero pivot, stores `offset` + LAPACK's info in `queue.info()`.
template <Scalar T>
void getrf(Queue& queue, std::span<const Tile<T>> tiles, int* pivots, Index offset,
           bool tensor_float);
template <Scalar T>
void getrf_nopiv(Queue& queue, Tile<T> a, Index offset);

void trace_pivots(Queue& queue, Tile<const int> pivots, bool undo, Tile<int> moves);

/// `exchange.tiles` is in host memory, and has `tile_count` entries.
template <Scalar T>
void laswp(Queue& queue, const Exchange<T>& exchange, Index tile_count);

}  // namespace anole::cudablas
