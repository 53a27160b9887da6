// The Cholesky factorization of a diagonal tile.
#pragma once

#include "clblas/blas.hpp"
#include "compute/core/tasks.hpp"
#include "coreblas/blas.hpp"
#include "cudablas/blas.hpp"

namespace anole::detail {

template <Scalar T>
struct Potrf {
  static constexpr auto name = "potrf";
  Uplo uplo;
  Index offset;  ///< Of the tile in the matrix, which makes its info the matrix's.

  auto access() const { return std::array{Update}; }
  double flops(Shape a) const { return flops_per_fma<T> * a.rows * a.rows * a.rows / 6; }
  Index cpu(Tile<T> a) const {
    const Index info = coreblas::potrf(uplo, a);
    return info == 0 ? 0 : offset + info;
  }
  void cuda(Queue& queue, Tile<T> a) const { cudablas::potrf(queue, uplo, a, offset); }
  void opencl(clblas::Queue& queue, Block<T> a) const { clblas::potrf(queue, uplo, a, offset); }
};

namespace tile {

/// A = L L^H. The factor of a conjugate is the conjugate of the factor, so only one bit matters.
template <Scalar T>
void potrf(Tasks& tasks, const Matrix<T>& a, Index offset) {
  tasks.submit(Potrf<T>{stored(Uplo::Lower, a), offset}, a);
}

}  // namespace tile
}  // namespace anole::detail
