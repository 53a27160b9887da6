// BLAS 2 on one tile and contiguous vectors, on the calling core.
#pragma once

#include "coreblas/options.hpp"

namespace anole::coreblas {

template <Scalar T>
void gemv(Op op, T alpha, Tile<const T> a, const T* x, T beta, T* y);

/// y += alpha A x, by hemv or symv.
template <Scalar T>
void hemv(bool hermitian, Uplo uplo, T alpha, Tile<const T> a, const T* x, T* y);

template <Scalar T>
void trsv(Uplo uplo, Op op, Diag diag, Tile<const T> a, T* x);

/// A += alpha x y^H.
template <Scalar T>
void ger(T alpha, const T* x, const T* y, Tile<T> a);

/// A += alpha (x y^H + y x^H), on the lower triangle.
template <Scalar T>
void her2(Real<T> alpha, const T* x, const T* y, Tile<T> a);

}  // namespace anole::coreblas
