// The scheme of modular.hpp on a core. It is far slower than gemm.
#pragma once

#include "coreblas/modular_bound.hpp"

namespace anole::coreblas {

/// The strip is left undefined if the result's level is unusable. One without memory is only
/// surveyed.
template <Scalar T>
modular::Spread encode(const modular::Source<T>& source, modular::Bound bound,
                       modular::Strip<std::int8_t> strip);

template <Scalar T>
void modular_gemm(const modular::Product<T>& product, Tile<T> c);

}  // namespace anole::coreblas
