// Householder QR of a few columns, in one kernel.
#pragma once

#include "cudablas/queue.hpp"

namespace anole::cudablas {

/// The most columns of a strip, on the current device.
template <Scalar T>
Index strip_width();

/// The bytes of work space for any strip.
std::size_t strip_work(const Queue& queue);

/// geqrt.
template <Scalar T>
void factor_strip(Queue& queue, Tile<T> a, Tile<T> t, void* work);

}  // namespace anole::cudablas
