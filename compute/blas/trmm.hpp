// A product with a triangular tile.
#pragma once

#include "clblas/blas.hpp"
#include "compute/core/tasks.hpp"
#include "coreblas/blas.hpp"
#include "cudablas/blas.hpp"

namespace anole::detail {

template <Scalar T>
struct Trmm {
  static constexpr auto name = "trmm";
  Side side;
  Uplo uplo;
  Op op;
  Diag diag;
  T alpha;

  auto access() const { return std::array{Read, Update}; }
  double flops(Shape a, Shape b) const { return flops_per_fma<T> * a.rows * b.rows * b.cols / 2; }
  void cpu(Tile<const T> a, Tile<T> b) const { coreblas::trmm(side, uplo, op, diag, alpha, a, b); }
  void cuda(Queue& queue, Tile<const T> a, Tile<T> b) const {
    cudablas::trmm(queue, side, uplo, op, diag, alpha, a, b);
  }
  void opencl(clblas::Queue& queue, Block<const T> a, Block<T> b) const {
    clblas::trmm(queue, side, uplo, op, diag, alpha, a, b);
  }
};

namespace tile {

template <Scalar T>
void trmm(Tasks& tasks, Side side, Uplo uplo, Diag diag, Value<T> alpha, const Matrix<T>& a,
          const Matrix<T>& b) {
  if (b.conjugated()) {
    return trmm(tasks, side, uplo, diag, conjugate(alpha), conjugate(a), conjugate(b));
  }
  if (b.transposed()) {
    return trmm(tasks, flip(side), flip(uplo), diag, alpha, transpose(a), transpose(b));
  }
  tasks.submit(Trmm<T>{side, stored(uplo, a), op(a), diag, alpha}, a, b);
}

}  // namespace tile
}  // namespace anole::detail
