// Routines on a program's own device memory and queues. They need a build with CUDA, but no
// Context.
//
// Each runs on the queue that it is given, whatever the current device is, and only enqueues its
// work unless it says otherwise. A bad argument throws before anything is changed. Sizes and
// leading dimensions are below 2^31.
#pragma once

#include <anole/error.hpp>
#include <anole/lu.hpp>
#include <anole/queue.hpp>

namespace anole::gpu {

/// Element k is `data[k * step]`. The step may be negative, but not zero.
template <class T>
struct Vector {
  T* data;
  Index size, step = 1;
};

/// B = A, between any two of the host's and the GPUs' memories.
template <Scalar T>
ANOLE_API void copy(Queue& queue, Tile<const T> a, Tile<T> b);

/// B = A on the `uplo` part.
template <Scalar T>
ANOLE_API void lacpy(Queue& queue, Uplo uplo, Tile<const T> a, Tile<T> b);

/// Sets the `uplo` part of A to `off_diagonal`, and its diagonal to `diagonal`.
template <Scalar T>
ANOLE_API void laset(Queue& queue, Uplo uplo, Value<T> off_diagonal, Value<T> diagonal, Tile<T> a);

/// y = alpha op(A) x + beta y.
template <Scalar T>
ANOLE_API void gemv(Queue& queue, Trans trans, Value<T> alpha, Tile<const T> a, Vector<const T> x,
                    Value<T> beta, Vector<T> y);

/// y = alpha A x + beta y, from the `uplo` triangle of a Hermitian A. Each element is read once,
/// and every run gives the same bits.
template <Scalar T>
ANOLE_API void hemv(Queue& queue, Uplo uplo, Value<T> alpha, Tile<const T> a, Vector<const T> x,
                    Value<T> beta, Vector<T> y);

/// Blocks of `width` columns are dealt out in turn to `count` queues, of which this is number
/// `place`.
struct Dealt {
  Index width;
  int count, place;
};

/// y = this queue's share of alpha A x; the shares add up to hemv's product. `columns` holds the
/// queue's columns of a matrix, and A is its trailing square of x's order.
template <Scalar T>
ANOLE_API void hemv_share(Queue& queue, Dealt dealt, Uplo uplo, Value<T> alpha,
                          Tile<const T> columns, Vector<const T> x, Vector<T> y);

/// C = alpha op(A) op(B) + beta C.
template <Scalar T>
ANOLE_API void gemm(Queue& queue, Trans trans_a, Trans trans_b, Value<T> alpha, Tile<const T> a,
                    Tile<const T> b, Value<T> beta, Tile<T> c);

/// C = alpha A B + beta C (Left) or alpha B A + beta C (Right), with a Hermitian A.
template <Scalar T>
ANOLE_API void hemm(Queue& queue, Side side, Uplo uplo, Value<T> alpha, Tile<const T> a,
                    Tile<const T> b, Value<T> beta, Tile<T> c);

/// C = alpha op(A) op(A)^H + beta C, on the `uplo` triangle.
template <Scalar T>
ANOLE_API void herk(Queue& queue, Uplo uplo, Trans trans, Real<T> alpha, Tile<const T> a,
                    Real<T> beta, Tile<T> c);

/// C = P + P^H + beta C with P = alpha op(A) op(B)^H, on the `uplo` triangle.
template <Scalar T>
ANOLE_API void her2k(Queue& queue, Uplo uplo, Trans trans, Value<T> alpha, Tile<const T> a,
                     Tile<const T> b, Real<T> beta, Tile<T> c);

/// B = alpha op(A) B (Left) or alpha B op(A) (Right), with a triangular A.
template <Scalar T>
ANOLE_API void trmm(Queue& queue, Side side, Uplo uplo, Trans trans, Diag diag, Value<T> alpha,
                    Tile<const T> a, Tile<T> b);

/// Likewise with the inverse of op(A).
template <Scalar T>
ANOLE_API void trsm(Queue& queue, Side side, Uplo uplo, Trans trans, Diag diag, Value<T> alpha,
                    Tile<const T> a, Tile<T> b);

/// Whether the reflectors are the columns of V, or its rows.
enum class Stored { Columns = 401, Rows = 402 };

/// LAPACK's larfb: multiplies C by a block reflector, or by its adjoint.
template <Scalar T>
ANOLE_API void larfb(Queue& queue, Side side, Trans trans, Direction direction, Stored stored,
                     Tile<const T> v, Tile<const T> t, Tile<T> c);

/// LAPACK's latrd, for as many rows and columns as W has columns. `e` and `tau` have n - 1 places
/// in device memory.
template <Scalar T>
ANOLE_API void latrd(Queue& queue, Uplo uplo, Tile<T> a, Real<T>* e, T* tau, Tile<T> w);

/// LAPACK's hetrd. `d` has n places in device memory, and `e` and `tau` n - 1.
template <Scalar T>
ANOLE_API void hetrd(Queue& queue, Uplo uplo, Tile<T> a, Real<T>* d, Real<T>* e, T* tau);

/// Cholesky's factorization. Waits for the queue, and returns LAPACK's info.
template <Scalar T>
ANOLE_API Index potrf(Queue& queue, Uplo uplo, Tile<T> a);

/// LU with partial pivoting. Waits for the queue, and returns LAPACK's info. `ipiv` is on the host,
/// with min(m, n) places.
template <Scalar T>
ANOLE_API Index getrf(Queue& queue, Tile<T> a, int* ipiv);

}  // namespace anole::gpu
