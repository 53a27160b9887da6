// What a panel of the first stage leaves behind, and how wider block reflectors follow from that.
#pragma once

#include "compute/core/codelet.hpp"
#include "compute/qr/panel_steps.hpp"

namespace anole::detail {

/// Copies a diagonal to a row. That of a block reflector's T has its scalars.
template <Scalar T>
struct CopyDiagonal {
  static constexpr auto name = "copy_diagonal";
  bool conjugated;

  auto access() const { return std::array{Read, Write}; }
  void cpu(Tile<T> a, Tile<T> row) const { run(a, row); }
  void cuda(Queue& queue, Tile<T> a, Tile<T> row) const { run(a, row, queue); }

  void run(Tile<T> a, Tile<T> row, auto&... queue) const {
    either::geadd<T>(queue..., Part{}, Reading{false, conjugated}, 1,
                     Tile<const T>{a.data, 1, a.cols, a.ld + 1}, 0, row);
  }
};

/// The T of a block reflector, from a row of its scalars and from V^H V, which is destroyed.
template <Scalar T>
struct Larft {
  static constexpr auto name = "larft";
  auto access() const { return std::array{Read, Update, Write}; }
  double flops(Shape /*tau*/, Shape /*gram*/, Shape t) const {
    return flops_per_fma<T> * t.rows * t.rows * t.rows / 2;
  }
  void cpu(Tile<const T> tau, Tile<T> gram, Tile<T> t) const { coreblas::larft(tau.data, gram, t); }
  void cuda(Queue& queue, Tile<const T> tau, Tile<T> gram, Tile<T> t) const {
    cudablas::larft(queue, tau.data, gram, t);
  }
};

}  // namespace anole::detail
