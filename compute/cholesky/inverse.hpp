// trtri and lauum on a diagonal tile.
#pragma once

#include "compute/core/tasks.hpp"
#include "coreblas/blas.hpp"
#include "cudablas/blas.hpp"

namespace anole::detail {

template <Scalar T>
struct Trtri {
  static constexpr auto name = "trtri";
  Side side;
  Uplo uplo;
  Diag diag;

  auto access() const { return std::array{Update}; }
  double flops(Shape a) const { return flops_per_fma<T> * a.rows * a.rows * a.rows / 6; }
  void cpu(Tile<T> a) const { coreblas::trtri(side, uplo, diag, a); }
  void cuda(Queue& queue, Tile<T> a) const {
    auto* work = static_cast<T*>(queue.staging(a.rows * a.cols * sizeof(T)));
    cudablas::trtri(queue, side, uplo, diag, a, work);
  }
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

/// The triangle A becomes the X that solves X A = I.
template <Scalar T>
void trtri(Tasks& tasks, Uplo uplo, Diag diag, const Matrix<T>& a) {
  tasks.submit(Trtri<T>{a.transposed() ? Side::Left : Side::Right, stored(uplo, a), diag}, a);
}

/// The lower triangle L becomes that of L^H L.
template <Scalar T>
void lauum(Tasks& tasks, const Matrix<T>& a) {
  tasks.submit(Lauum<T>{stored(Uplo::Lower, a)}, a);
}

}  // namespace tile
}  // namespace anole::detail
