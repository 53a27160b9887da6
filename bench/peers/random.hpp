// The matrices of plrnt and plghe, for the peers.
#pragma once

#include "coreblas/random.hpp"  // a header alone: the peers call nothing in the library

namespace anole::cli {

/// A positive definite matrix has its order added to the diagonal.
template <Scalar T>
Random<T> generator(bool definite, Index rows, std::uint64_t seed) {
  return {seed, definite ? Symmetry::Hermitian : Symmetry::None, Real<T>(rows), 0, rows, 0, 0};
}

/// plghe's matrix, with nothing added.
template <Scalar T>
Random<T> indefinite(Index rows, std::uint64_t seed) {
  return {seed, Symmetry::Hermitian, 0, 0, rows, 0, 0};
}

/// The array as a generator takes it.
template <Scalar T>
Tile<Real<T>> parts(Tile<T> a) {
  return {reinterpret_cast<Real<T>*>(a.data), a.rows, a.cols, a.ld};
}

/// Enqueues on the default stream, and returns CUDA's status.
template <class R, int Parts>
int generate_on_gpu(RandomTile<R, Parts> random, Tile<R> a);

}  // namespace anole::cli
