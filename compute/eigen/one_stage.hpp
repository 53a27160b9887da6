// Dense to tridiagonal or bidiagonal form in one task, for a small matrix.
#pragma once

#include "compute/core/codelet.hpp"
#include "coreblas/resident.hpp"
#include "cudablas/resident.hpp"

namespace anole::detail {

template <Scalar T>
struct ReduceInOneStage {
  static constexpr auto name = "reduce_in_one_stage";
  bool hermitian;

  auto access() const { return std::array{Update, Update, Update}; }
  double flops(Shape /*tau_left*/, Shape /*tau_right*/, Shape a) const {
    return flops_per_fma<T> * (hermitian ? 2 : 4) * std::pow(a.rows, 3) / 3;
  }
  void cpu(Tile<T> tau_left, Tile<T> tau_right, Tile<T> a) const {
    coreblas::reduce_resident(hermitian, a, tau_left.data, tau_right.data);
  }
  void cuda(Queue& queue, Tile<T> tau_left, Tile<T> tau_right, Tile<T> a) const {
    cudablas::reduce_resident(queue, hermitian, a, tau_left.data, tau_right.data);
  }
};

}  // namespace anole::detail
