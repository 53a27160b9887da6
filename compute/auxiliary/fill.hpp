// Tiles whose values come from a generator.
#pragma once

#include <anole/elementwise.hpp>

#include "clblas/elementwise.hpp"
#include "compute/core/codelet.hpp"
#include "coreblas/elementwise.hpp"
#include "cudablas/elementwise.hpp"

namespace anole::detail {

template <Scalar T>
struct Generate {
  static constexpr auto name = "generate";
  Random<T> random;

  auto access() const { return std::array{Write}; }
  /// Not floating-point work, but it takes about as long.
  double flops(Shape a) const { return 32 * flops_per_fma<T> * a.rows * a.cols; }
  void cpu(Tile<T> a) const { coreblas::generate(random, a); }
  void cuda(Queue& queue, Tile<T> a) const { cudablas::generate(queue, random, a); }
  void opencl(clblas::Queue& queue, Block<T> a) const { clblas::generate(queue, random, a); }
};

}  // namespace anole::detail
