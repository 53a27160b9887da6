// The twins of coreblas/householder.hpp. None of them uses the queue's scratch memory.
#pragma once

#include "cudablas/queue.hpp"

namespace anole::cudablas {

/// The elements of `work` that geqrt needs for a matrix of this shape.
template <Scalar T>
Index geqrt_work(Queue& queue, Index rows, Index cols, Index ld);

/// `work` is aligned to 256 bytes.
template <Scalar T>
void geqrt(Queue& queue, Tile<T> a, Tile<T> t, T* work);

/// The largest order that signed_lu takes.
inline constexpr Index signed_lu_order = 32;

template <Scalar T>
void signed_lu(Queue& queue, Tile<T> a);

template <Scalar T>
void unpack_signed_lu(Queue& queue, Tile<const T> lu, Tile<T> r, Tile<T> t);

/// Rounds a count of elements up, so that what follows them is aligned to 256 bytes.
constexpr Index padded(Index count) { return (count + 63) / 64 * 64; }

}  // namespace anole::cudablas
