// A triangular solve on tiles.
#pragma once

#include "clblas/blas.hpp"
#include "compute/core/tasks.hpp"
#include "coreblas/blas.hpp"
#include "cudablas/blas.hpp"

namespace anole::detail {

/// Where in the floating-point range a triangle's pivots may lie. A GPU need not look at moderate
/// ones, such as square roots.
enum class PivotRange { Any, Moderate };

template <Scalar T>
struct Trsm {
  static constexpr auto name = "trsm";
  Side side;
  Uplo uplo;
  Op op;
  Diag diag;
  T alpha;
  PivotRange range;
  bool tensor_float;

  auto access() const { return std::array{Read, Update}; }
  double flops(Shape a, Shape b) const { return flops_per_fma<T> * a.rows * b.rows * b.cols / 2; }
  void cpu(Tile<const T> a, Tile<T> b) const { coreblas::trsm(side, uplo, op, diag, alpha, a, b); }
  void cuda(Queue& queue, Tile<const T> a, Tile<T> b) const {
    const auto solve = range == PivotRange::Any ? cudablas::safe_trsm<T> : cudablas::trsm<T>;
    solve(queue, side, uplo, op, diag, alpha, a, b, tensor_float);
  }
  void opencl(clblas::Queue& queue, Block<const T> a, Block<T> b) const {
    clblas::trsm(queue, side, uplo, op, diag, alpha, a, b);
  }
};

namespace tile {

template <Scalar T>
void trsm(Tasks& tasks, Side side, Uplo uplo, Diag diag, Value<T> alpha, const Matrix<T>& a,
          const Matrix<T>& b, PivotRange range = PivotRange::Any) {
  if (b.conjugated()) {
    return trsm(tasks, side, uplo, diag, conjugate(alpha), conjugate(a), conjugate(b), range);
  }
  if (b.transposed()) {
    return trsm(tasks, flip(side), flip(uplo), diag, alpha, transpose(a), transpose(b), range);
  }
  const bool tensor_float = tasks.rounding != Rounding::None;
  tasks.submit(Trsm<T>{side, stored(uplo, a), op(a), diag, alpha, range, tensor_float}, a, b);
}

}  // namespace tile
}  // namespace anole::detail
