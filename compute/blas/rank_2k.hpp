// her2k and syr2k on tiles.
#pragma once

#include "clblas/blas.hpp"
#include "compute/core/tasks.hpp"
#include "coreblas/blas.hpp"
#include "cudablas/blas.hpp"

namespace anole::detail {

template <Scalar T, Symmetry Kind>
struct Rank2K {
  static constexpr bool hermitian = Kind == Symmetry::Hermitian;
  static constexpr auto name = hermitian && Complex<T> ? "her2k" : "syr2k";
  Uplo uplo;
  Op op;
  T alpha, beta;

  auto access() const { return std::array{Read, Read, Update}; }
  double flops(Shape a, Shape /*b*/, Shape c) const {
    return flops_per_fma<T> * a.rows * a.cols * c.rows;
  }
  void cpu(Tile<const T> a, Tile<const T> b, Tile<T> c) const {
    coreblas::rank_2k(hermitian, uplo, op, alpha, a, b, beta, c);
  }
  void cuda(Queue& queue, Tile<const T> a, Tile<const T> b, Tile<T> c) const {
    cudablas::rank_2k(queue, hermitian, uplo, op, alpha, a, b, beta, c);
  }
  void opencl(clblas::Queue& queue, Block<const T> a, Block<const T> b, Block<T> c) const {
    clblas::rank_2k(queue, hermitian, uplo, op, alpha, a, b, beta, c);
  }
};

namespace tile {

/// C = P + mirror(P) + beta C on the `uplo` triangle, where P = alpha A mirror(B). A and B have the
/// same two bits.
template <Symmetry Kind, Scalar T>
void rank_2k(Tasks& tasks, Uplo uplo, T alpha, const Matrix<T>& a, const Matrix<T>& b, T beta,
             const Matrix<T>& c) {
  if (c.conjugated()) {
    return rank_2k<Kind>(tasks, uplo, conjugate(alpha), conjugate(a), conjugate(b), conjugate(beta),
                         conjugate(c));
  }
  if (c.transposed()) {
    return rank_2k<Kind>(tasks, flip(uplo), alpha, transpose(mirror(Kind, b)),
                         transpose(mirror(Kind, a)), beta, transpose(c));
  }
  tasks.submit(Rank2K<T, Kind>{uplo, op(a), alpha, beta}, a, b, c);
}

}  // namespace tile
}  // namespace anole::detail
