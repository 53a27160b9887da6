// Each OpenCL driver has its own compiler, and most have never seen our kernels or CLBlast's.
#pragma once

#include "clblas/device.hpp"
#include "clblas/queue.hpp"

namespace anole::clblas {

/// Runs the kernels of a precision on known inputs, and throws if a result is not the host's.
void self_test(Queue& queue, const Device& device, char precision);

}  // namespace anole::clblas
