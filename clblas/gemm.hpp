// The one routine that is asked of CLBlast. Its others would each be compiled apart, allocate
// memory at every call, and in part wait for the device; so they are built on this one.
#pragma once

#include "clblas/queue.hpp"
#include "coreblas/options.hpp"

namespace anole::clblas {

template <Scalar T>
void gemm(Queue& queue, Op opa, Op opb, T alpha, Block<const T> a, Block<const T> b, T beta,
          Block<T> c);

/// Throws if that fails. CLBlast has then printed the compiler's message.
void compile_gemm(Queue& queue, char precision);

/// CLBlast's programs would keep their context, and its device memory, for good.
void release_gemm_programs();

}  // namespace anole::clblas
