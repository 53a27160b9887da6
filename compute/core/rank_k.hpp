// herk and syrk on tiles. Algorithms reach them through compute/core/product.hpp.
#pragma once

#include "clblas/blas.hpp"
#include "compute/core/gemm.hpp"
#include "coreblas/blas.hpp"
#include "cudablas/blas.hpp"

namespace anole::detail {

template <Scalar T, Symmetry Kind>
struct RankK {
  static constexpr bool hermitian = Kind == Symmetry::Hermitian;
  static constexpr auto name = hermitian && Complex<T> ? "herk" : "syrk";
  Uplo uplo;
  Op op;
  T alpha, beta;
  cudablas::GemmMode gemm_mode;

  auto access() const { return std::array{Read, Update}; }
  double flops(Shape a, Shape c) const { return flops_per_fma<T> * a.rows * a.cols * c.rows / 2; }
  void cpu(Tile<const T> a, Tile<T> c) const {
    coreblas::rank_k(hermitian, uplo, op, alpha, a, beta, c);
  }
  void cuda(Queue& queue, Tile<const T> a, Tile<T> c) const {
    cudablas::rank_k(queue, hermitian, uplo, op, alpha, a, beta, c, gemm_mode);
  }
  void opencl(clblas::Queue& queue, Block<const T> a, Block<T> c) const {
    clblas::rank_k(queue, hermitian, uplo, op, alpha, a, beta, c);
  }
};

namespace tile {

/// C = alpha A mirror(A) + beta C, on the `uplo` triangle.
template <Scalar T>
void rank_k(Tasks& tasks, Symmetry kind, Uplo uplo, Value<T> alpha, const Matrix<T>& a,
            Value<T> beta, const Matrix<T>& c) {
  using enum Symmetry;
  if (c.conjugated()) {
    return rank_k(tasks, kind, uplo, conjugate(alpha), conjugate(a), conjugate(beta), conjugate(c));
  }
  if (c.transposed()) {
    return rank_k(tasks, kind, flip(uplo), alpha, transpose(mirror(kind, a)), beta, transpose(c));
  }
  if (kind == Hermitian)
    return tasks.submit(RankK<T, Hermitian>{uplo, op(a), alpha, beta, gemm_mode(tasks)}, a, c);
  tasks.submit(RankK<T, Symmetric>{uplo, op(a), alpha, beta, gemm_mode(tasks)}, a, c);
}

}  // namespace tile
}  // namespace anole::detail
