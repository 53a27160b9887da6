// The twin of coreblas/resident.hpp.
#pragma once

#include "cudablas/queue.hpp"

namespace anole::cudablas {

/// Uses the queue's staging memory and its flags.
template <Scalar T>
void reduce_resident(Queue& queue, bool hermitian, Tile<T> a, T* tau_left, T* tau_right);

}  // namespace anole::cudablas
