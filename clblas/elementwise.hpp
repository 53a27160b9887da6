// The kernels of coreblas/elementwise.hpp, on an OpenCL device.
#pragma once

#include "clblas/queue.hpp"
#include "coreblas/options.hpp"
#include "coreblas/random.hpp"

namespace anole::clblas {

template <Scalar T>
void laset(Queue& queue, Part part, T off_diagonal, T diagonal, Block<T> a);

/// With `hermitian`, the imaginary parts on both diagonals count as zero. A may be B.
template <Scalar T>
void geadd(Queue& queue, Part part, Reading reading, T alpha, Block<const T> a, T beta, Block<T> b,
           bool hermitian = false);

template <Scalar T>
void generate(Queue& queue, const Random<T>& random, Block<T> a);

}  // namespace anole::clblas
