// The kernels of coreblas/blas.hpp, on an OpenCL device.
#pragma once

#include "clblas/gemm.hpp"

namespace anole::clblas {

template <Scalar T>
void rank_k(Queue& queue, bool hermitian, Uplo uplo, Op op, T alpha, Block<const T> a, T beta,
            Block<T> c);

template <Scalar T>
void rank_2k(Queue& queue, bool hermitian, Uplo uplo, Op op, T alpha, Block<const T> a,
             Block<const T> b, T beta, Block<T> c);

template <Scalar T>
void symm(Queue& queue, bool hermitian, Side side, Uplo uplo, T alpha, Block<const T> a,
          Block<const T> b, T beta, Block<T> c);

template <Scalar T>
void trmm(Queue& queue, Side side, Uplo uplo, Op op, Diag diag, T alpha, Block<const T> a,
          Block<T> b);

template <Scalar T>
void trsm(Queue& queue, Side side, Uplo uplo, Op op, Diag diag, T alpha, Block<const T> a,
          Block<T> b);

/// Publishes `offset` plus LAPACK's info, or 0.
template <Scalar T>
void potrf(Queue& queue, Uplo uplo, Block<T> a, Index offset);

}  // namespace anole::clblas
