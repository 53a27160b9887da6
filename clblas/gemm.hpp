// The one routine that is asked of CLBlast. Its others would each be compiled apart, allocate
// memory at every call, and in part wait for the device; so they are built on this one.
#pragma once

#include "clblas/device.hpp"
#include "clblas/queue.hpp"
#include "coreblas/options.hpp"

namespace anole::clblas {

/// The first call of a precision compiles. If that fails, CLBlast prints the compiler's message.
template <Scalar T>
void gemm(Queue& queue, Op opa, Op opb, T alpha, Block<const T> a, Block<const T> b, T beta,
          Block<T> c);

/// The order from which CLBlast multiplies square matrices with another kernel.
template <Scalar T>
Index large_gemm_order(const Device& device);

/// CLBlast's programs would keep their context, and its device memory, for good.
void release_gemm_programs();

}  // namespace anole::clblas
