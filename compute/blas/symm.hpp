// hemm and symm on tiles.
#pragma once

#include "clblas/blas.hpp"
#include "compute/core/tasks.hpp"
#include "coreblas/blas.hpp"
#include "cudablas/blas.hpp"

namespace anole::detail {

template <Scalar T, Symmetry Kind>
struct Symm {
  static constexpr bool hermitian = Kind == Symmetry::Hermitian;
  static constexpr auto name = hermitian && Complex<T> ? "hemm" : "symm";
  Side side;
  Uplo uplo;
  T alpha, beta;
  bool partial;

  auto access() const {
    return std::array{Read, Read, partial ? Accumulate : beta == T{0} ? Write : Update};
  }
  double flops(Shape a, Shape /*b*/, Shape c) const {
    return flops_per_fma<T> * a.rows * c.rows * c.cols;
  }
  void cpu(Tile<const T> a, Tile<const T> b, Tile<T> c) const {
    coreblas::symm(hermitian, side, uplo, alpha, a, b, beta, c);
  }
  void cuda(Queue& queue, Tile<const T> a, Tile<const T> b, Tile<T> c) const {
    cudablas::symm(queue, hermitian, side, uplo, alpha, a, b, beta, c);
  }
  void opencl(clblas::Queue& queue, Block<const T> a, Block<const T> b, Block<T> c) const {
    clblas::symm(queue, hermitian, side, uplo, alpha, a, b, beta, c);
  }
};

namespace tile {

/// C = alpha A B + beta C, from A's lower triangle. B has C's two bits, and so has A or its mirror.
/// `rank` is as for `gemm`.
template <Symmetry Kind, Scalar T>
void symm(Tasks& tasks, int rank, T alpha, const Matrix<T>& a, const Matrix<T>& b, T beta,
          const Matrix<T>& c) {
  if (c.conjugated()) {
    return symm<Kind>(tasks, rank, conjugate(alpha), conjugate(a), conjugate(b), conjugate(beta),
                      conjugate(c));
  }
  const Side side = c.transposed() ? Side::Right : Side::Left;
  tasks.submit_on(rank, Symm<T, Kind>{side, stored(Uplo::Lower, a), alpha, beta, rank != at_output},
                  a, b, c);
}

}  // namespace tile
}  // namespace anole::detail
