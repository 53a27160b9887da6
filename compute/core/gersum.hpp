// The two halves of a reduction: a partial tile starts at zero, and partial tiles are added.
#pragma once

#include "clblas/elementwise.hpp"
#include "compute/core/codelet.hpp"
#include "coreblas/elementwise.hpp"
#include "cudablas/elementwise.hpp"

namespace anole::detail {

template <Scalar T>
struct GersumInit {
  static constexpr auto name = "gersum_init";
  void cpu(Tile<T> a) const { coreblas::laset<T>({}, 0, 0, a); }
  void cuda(Queue& queue, Tile<T> a) const { cudablas::laset<T>(queue, {}, 0, 0, a); }
  void opencl(clblas::Queue& queue, Block<T> a) const { clblas::laset<T>(queue, {}, 0, 0, a); }
};

template <Scalar T>
struct Gersum {
  static constexpr auto name = "gersum";
  void cpu(Tile<T> sum, Tile<const T> term) const { coreblas::geadd<T>({}, {}, 1, term, 1, sum); }
  void cuda(Queue& queue, Tile<T> sum, Tile<const T> term) const {
    cudablas::geadd<T>(queue, {}, {}, 1, term, 1, sum);
  }
  void opencl(clblas::Queue& queue, Block<T> sum, Block<const T> term) const {
    clblas::geadd<T>(queue, {}, {}, 1, term, 1, sum);
  }
};

template <Scalar T>
inline constexpr runtime::Reduction reduction{&runtime::kernel_of<GersumInit<T>>,
                                              &runtime::kernel_of<Gersum<T>>,
                                              std::same_as<Real<T>, float>};

}  // namespace anole::detail
