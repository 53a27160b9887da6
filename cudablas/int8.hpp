// Products on the integer tensor cores: the twins of coreblas/int8.hpp.
#pragma once

#include "coreblas/modular_bound.hpp"
#include "cudablas/queue.hpp"

namespace anole::cudablas {

/// Stores the bits of the strip's Spread in `report`, unless that is null.
template <Scalar T>
void encode(Queue& queue, const modular::Source<T>& source, modular::Bound bound,
            modular::Strip<std::int8_t> strip, Index* report);

/// False, with C unchanged, if the GPU has no room for the sums in the queue's scratch memory.
template <Scalar T>
bool modular_gemm(Queue& queue, const modular::Product<T>& product, Tile<T> c);

}  // namespace anole::cudablas
