// The scheme of modular.hpp on a core. It gives the GPU's integers, but is far slower than gemm.
#pragma once

#include "coreblas/modular.hpp"

namespace anole::coreblas {

/// False if a vector is out of range, or if it must be even and is not.
template <modular::Double T>
bool encode(const modular::Source<T>& source, bool must_be_even, modular::Strip<std::int8_t> strip);

/// C(i, j) = alpha (A's vector i) . (B's vector j) + beta C(i, j).
template <modular::Double T>
void modular_gemm(T alpha, modular::Factor a, modular::Factor b, T beta, Tile<T> c);

}  // namespace anole::coreblas
