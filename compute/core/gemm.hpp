// C = alpha A B + beta C on tiles. Algorithms reach it through compute/core/product.hpp.
#pragma once

#include "clblas/gemm.hpp"
#include "compute/core/tasks.hpp"
#include "coreblas/blas.hpp"
#include "cudablas/blas.hpp"

namespace anole::detail {

template <Scalar T>
struct Gemm {
  static constexpr auto name = "gemm";
  Op opa, opb;
  T alpha, beta;
  bool partial;
  cudablas::GemmMode gemm_mode;

  auto access() const {
    return std::array{Read, Read, partial ? Accumulate : beta == T{0} ? Write : Update};
  }
  double flops(Shape a, Shape /*b*/, Shape c) const {
    return flops_per_fma<T> * c.rows * c.cols * (opa == Op::NoTrans ? a.cols : a.rows);
  }
  void cpu(Tile<const T> a, Tile<const T> b, Tile<T> c) const {
    coreblas::gemm(opa, opb, alpha, a, b, beta, c);
  }
  void cuda(Queue& queue, Tile<const T> a, Tile<const T> b, Tile<T> c) const {
    cudablas::gemm(queue, opa, opb, alpha, a, b, beta, c, gemm_mode);
  }
  void opencl(clblas::Queue& queue, Block<const T> a, Block<const T> b, Block<T> c) const {
    clblas::gemm(queue, opa, opb, alpha, a, b, beta, c);
  }
};

inline cudablas::GemmMode gemm_mode(const Tasks& tasks) {
  using enum cudablas::GemmMode;
  if (tasks.rounding != Rounding::None)
    return tasks.rounding == Rounding::Half ? Half : TensorFloat;
  return tasks.math == Math::ThreeM ? ThreeM : None;
}

namespace tile {

/// On a `rank` other than `at_output`, the product is formed there and summed into C later; beta
/// must be 1.
template <Scalar T>
void gemm(Tasks& tasks, int rank, T alpha, const Matrix<T>& a, const Matrix<T>& b, T beta,
          const Matrix<T>& c) {
  if (c.conjugated()) {
    return gemm(tasks, rank, conjugate(alpha), conjugate(a), conjugate(b), conjugate(beta),
                conjugate(c));
  }
  if (c.transposed())
    return gemm(tasks, rank, alpha, transpose(b), transpose(a), beta, transpose(c));
  const Gemm<T> codelet{op(a), op(b), alpha, beta, rank != at_output, gemm_mode(tasks)};
  tasks.submit_on(rank, codelet, a, b, c);
}

}  // namespace tile
}  // namespace anole::detail
