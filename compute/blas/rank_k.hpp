// herk and syrk on tiles.
#pragma once

#include "clblas/blas.hpp"
#include "compute/core/tasks.hpp"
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
  bool tensor_float;

  auto access() const { return std::array{Read, Update}; }
  double flops(Shape a, Shape c) const { return flops_per_fma<T> * a.rows * a.cols * c.rows / 2; }
  void cpu(Tile<const T> a, Tile<T> c) const {
    coreblas::rank_k(hermitian, uplo, op, alpha, a, beta, c);
  }
  void cuda(Queue& queue, Tile<const T> a, Tile<T> c) const {
    cudablas::rank_k(queue, hermitian, uplo, op, alpha, a, beta, c, tensor_float);
  }
  void opencl(clblas::Queue& queue, Block<const T> a, Block<T> c) const {
    clblas::rank_k(queue, hermitian, uplo, op, alpha, a, beta, c);
  }
};

namespace tile {

/// C = alpha A mirror(A) + beta C, on the `uplo` triangle.
template <Symmetry Kind, Scalar T>
void rank_k(Tasks& tasks, Uplo uplo, Value<T> alpha, const Matrix<T>& a, Value<T> beta,
            const Matrix<T>& c) {
  if (c.conjugated()) {
    return rank_k<Kind>(tasks, uplo, conjugate(alpha), conjugate(a), conjugate(beta), conjugate(c));
  }
  if (c.transposed()) {
    return rank_k<Kind>(tasks, flip(uplo), alpha, transpose(mirror<Kind>(a)), beta, transpose(c));
  }
  tasks.submit(RankK<T, Kind>{uplo, op(a), alpha, beta, tasks.tensor_float}, a, c);
}

}  // namespace tile
}  // namespace anole::detail
