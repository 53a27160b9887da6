// Double-precision products on the integer tensor cores: the twins of coreblas/int8.hpp.
#pragma once

#include "coreblas/modular.hpp"
#include "cudablas/queue.hpp"

namespace anole::cudablas {

/// On failure, stores 1 in `queue.info()`.
template <modular::Double T>
void encode(Queue& queue, const modular::Source<T>& source, bool must_be_even,
            modular::Strip<std::int8_t> strip);

template <modular::Double T>
void modular_gemm(Queue& queue, T alpha, modular::Factor a, modular::Factor b, T beta, Tile<T> c);

}  // namespace anole::cudablas
