// BLAS and LAPACK on one tile, on the calling core, or with its team: see coreblas/team.hpp.
#pragma once

#include "coreblas/options.hpp"

namespace anole::coreblas {

/// x^H y, and y += alpha x.
template <Scalar T>
T dot(Index n, const T* x, const T* y);
template <Scalar T>
void axpy(Index n, T alpha, const T* x, T* y);

template <Scalar T>
void gemm(Op opa, Op opb, T alpha, Tile<const T> a, Tile<const T> b, T beta, Tile<T> c);

/// herk or syrk.
template <Scalar T>
void rank_k(bool hermitian, Uplo uplo, Op op, T alpha, Tile<const T> a, T beta, Tile<T> c);

/// hemm or symm.
template <Scalar T>
void symm(bool hermitian, Side side, Uplo uplo, T alpha, Tile<const T> a, Tile<const T> b, T beta,
          Tile<T> c);

/// her2k or syr2k.
template <Scalar T>
void rank_2k(bool hermitian, Uplo uplo, Op op, T alpha, Tile<const T> a, Tile<const T> b, T beta,
             Tile<T> c);

template <Scalar T>
void trmm(Side side, Uplo uplo, Op op, Diag diag, T alpha, Tile<const T> a, Tile<T> b);

template <Scalar T>
void trsm(Side side, Uplo uplo, Op op, Diag diag, T alpha, Tile<const T> a, Tile<T> b);

/// Whether the reciprocal of a diagonal element, which the BLAS would form, may leave the range.
template <Scalar T>
bool has_extreme_pivot(Tile<const T> a);

/// Returns LAPACK's info. A NaN pivot is a failure.
template <Scalar T>
Index potrf(Uplo uplo, Tile<T> a);

/// Solves X A = I (Right) or A X = I (Left), in place. Only that equation's residual is small.
template <Scalar T>
void trtri(Side side, Uplo uplo, Diag diag, Tile<T> a);

template <Scalar T>
void lauum(Uplo uplo, Tile<T> a);

/// Sets how many threads the BLAS uses inside one call, and returns the former number.
int exchange_threads(int count);
int threads();

/// Sets that number for as long as it lives.
class ThreadCount {
 public:
  explicit ThreadCount(int count) : former_(exchange_threads(count)) {}
  ~ThreadCount() { exchange_threads(former_); }
  ThreadCount(const ThreadCount&) = delete;
  ThreadCount& operator=(const ThreadCount&) = delete;

  [[nodiscard]] int former() const { return former_; }

 private:
  int former_;
};

}  // namespace anole::coreblas
