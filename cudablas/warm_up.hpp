// CUDA loads a kernel at its first launch, which can take longer than a large factorization.
#pragma once

#include "cudablas/queue.hpp"

namespace anole::cudablas {

/// Runs the kernels of a large Cholesky factorization, once per process and device, and waits.
void warm_up(Queue& queue);

}  // namespace anole::cudablas
