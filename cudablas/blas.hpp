// BLAS 3 and LAPACK on one tile in device memory: the twins of coreblas/blas.hpp.
#pragma once

#include "coreblas/options.hpp"
#include "cudablas/queue.hpp"

namespace anole::cudablas {

/// What a product may give up for speed. One that does not apply to its precision is ignored.
enum class GemmMode {
  None,
  ThreeM,       ///< Three real products make a complex one.
  TensorFloat,  ///< Single-precision factors are rounded to 11 bits.
  Half,         ///< The same, twice as fast, for factors below 1024. Those below 2^-20 lose digits.
};

template <Scalar T>
void gemm(Queue& queue, Op opa, Op opb, T alpha, Tile<const T> a, Tile<const T> b, T beta,
          Tile<T> c, GemmMode gemm_mode = GemmMode::None);

/// The vectors are single rows, so `ld` is their increment, which may be negative.
template <Scalar T>
void gemv(Queue& queue, Op op, T alpha, Tile<const T> a, Tile<const T> x, T beta, Tile<T> y);

template <Scalar T>
void rank_k(Queue& queue, bool hermitian, Uplo uplo, Op op, T alpha, Tile<const T> a, T beta,
            Tile<T> c, GemmMode gemm_mode = GemmMode::None);

template <Scalar T>
void symm(Queue& queue, bool hermitian, Side side, Uplo uplo, T alpha, Tile<const T> a,
          Tile<const T> b, T beta, Tile<T> c);

template <Scalar T>
void rank_2k(Queue& queue, bool hermitian, Uplo uplo, Op op, T alpha, Tile<const T> a,
             Tile<const T> b, T beta, Tile<T> c);

template <Scalar T>
void trmm(Queue& queue, Side side, Uplo uplo, Op op, Diag diag, T alpha, Tile<const T> a,
          Tile<T> b);

/// It multiplies by the pivots' reciprocals, so none may be one that `is_extreme`. `tensor_float`
/// allows GemmMode::TensorFloat.
template <Scalar T>
void trsm(Queue& queue, Side side, Uplo uplo, Op op, Diag diag, T alpha, Tile<const T> a, Tile<T> b,
          bool tensor_float = false);

/// The same for any pivots, with scratch memory for B or a strip of it.
template <Scalar T>
void safe_trsm(Queue& queue, Side side, Uplo uplo, Op op, Diag diag, T alpha, Tile<const T> a,
               Tile<T> b, bool tensor_float = false);

/// On failure, stores `offset` + LAPACK's info in `queue.info()`.
template <Scalar T>
void potrf(Queue& queue, Uplo uplo, Tile<T> a, Index offset = 0);

/// `work` has room for A, and is not the queue's scratch memory.
template <Scalar T>
void trtri(Queue& queue, Side side, Uplo uplo, Diag diag, Tile<T> a, T* work);

/// The same in a quarter of the launches, for an upper triangle with zeros below, but with a larger
/// residual. False if it does not suit this order or this GPU.
bool invert_by_products(Queue& queue, Tile<float> a);

template <Scalar T>
void lauum(Queue& queue, Uplo uplo, Tile<T> a);

}  // namespace anole::cudablas
