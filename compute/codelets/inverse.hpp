// trtri and lauum on a diagonal tile.
#pragma once

#include "compute/tasks.hpp"
#include "coreblas/blas.hpp"
#include "cudablas/blas.hpp"

namespace anole::detail {

template <Scalar T>
struct Trtri {
  static constexpr auto name = "trtri";
  Uplo uplo;
  Diag diag;
  Index offset;  ///< Of the tile in the matrix, which makes its info the matrix's.

  auto access() const { return std::array{Update}; }
  double flops(Shape a) const { return flops_per_fma<T> * a.rows * a.rows * a.rows / 6; }
  Index cpu(Tile<T> a) const {
    const Index info = coreblas::trtri(uplo, diag, a);
    return info == 0 ? 0 : offset + info;
  }
  void cuda(Queue& queue, Tile<T> a) const { cudablas::trtri(queue, uplo, diag, a, offset); }
};

template <Scalar T>
struct Lauum {
  static constexpr auto name = "lauum";
  Uplo uplo;

  auto access() const { return std::array{Update}; }
  double flops(Shape a) const { return flops_per_fma<T> * a.rows * a.rows * a.rows / 6; }
  void cpu(Tile<T> a) const { coreblas::lauum(uplo, a); }
  void cuda(Queue& queue, Tile<T> a) const { cudablas::lauum(queue, uplo, a); }
};

// Both commute with conjugation, so only one bit matters.
namespace tile {

/// The lower triangle L becomes its inverse.
template <Scalar T>
void trtri(Tasks& tasks, Diag diag, const Matrix<T>& a, Index offset) {
  tasks.submit(Trtri<T>{stored(Uplo::Lower, a), diag, offset}, a);
}

/// The lower triangle L becomes that of L^H L.
template <Scalar T>
void lauum(Tasks& tasks, const Matrix<T>& a) {
  tasks.submit(Lauum<T>{stored(Uplo::Lower, a)}, a);
}

}  // namespace tile
}  // namespace anole::detail
