// The twins of coreblas/householder.hpp.
#pragma once

#include <span>

#include "cudablas/blas.hpp"

namespace anole::cudablas {

/// It takes the queue's scratch memory and flags.
template <Scalar T>
void geqrt(Queue& queue, Tile<T> a, Tile<T> t);

/// `mode` is for the updates of later panels.
template <Scalar T>
void geqrt_by_panels(Queue& queue, Tile<T> a, std::span<const Tile<T>> t, GemmMode mode);

template <Scalar T>
void larft(Queue& queue, const T* tau, Tile<T> gram, Tile<T> t);

/// The largest order that signed_lu takes.
inline constexpr Index signed_lu_order = 32;

template <Scalar T>
void signed_lu(Queue& queue, Tile<T> a);

template <Scalar T>
void unpack_signed_lu(Queue& queue, Tile<const T> lu, Tile<T> r, Tile<T> t);

/// Rounds a count of elements up, so that what follows them is aligned to 256 bytes.
constexpr Index padded(Index count) { return (count + 63) / 64 * 64; }

}  // namespace anole::cudablas
