// Products of planes on Hopper's tensor cores, which leave the kernel as residues of one byte.
#pragma once

#include "coreblas/modular.hpp"
#include "cudablas/queue.hpp"

namespace anole::cudablas::hopper {

/// The side of the square that a cluster makes.
inline constexpr int patch = 256;

/// Where a row of the product is stored. A thread has two rows out of every eight, and keeps those
/// from each 64 together.
constexpr Index place_of_row(Index i) { return (i & ~62) | (i & 6) << 3 | (i & 56) >> 2; }

struct Planes {
  int count;
  modular::Reducer reducers[modular::most_planes<std::complex<double>>]{};
};

/// For each plane, the products of A's vectors with those of B from `first` on, as far as they meet
/// `part`. `residues` is the first plane, and its sides are multiples of `patch`. It takes
/// `features().wgmma`.
void multiply_residues(Queue& queue, const Planes& planes, modular::Factor a, modular::Factor b,
                       Index first, Part part, Tile<std::int8_t> residues);

}  // namespace anole::cudablas::hopper
