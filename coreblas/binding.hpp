// The CBLAS routines that the kernels call.
//
// A program may define a few routines under CBLAS's names, good only for its own calls, and the
// loader then binds ours to those. CP2K has such a cblas_dger.
#pragma once

#include "coreblas/library.hpp"
#include "coreblas/scalar.hpp"

namespace anole::coreblas {

/// The routine of the same name in the first library that has a whole CBLAS.
void* in_whole_library(void* routine) noexcept;

/// Set at load time. Later, a worker could wait for the loader's lock, and its holder for the
/// worker.
template <auto Routine>
inline const auto bound =
    reinterpret_cast<decltype(Routine)>(in_whole_library(reinterpret_cast<void*>(Routine)));

/// The one for T, of those for s, d, c and z.
template <Scalar T, auto... Routines>
auto cblas() {
  return pick<T>(bound<Routines>...);
}

}  // namespace anole::coreblas
