// The reduction to tridiagonal form in one task, and what both forms of reduction leave behind.
#pragma once

#include <vector>

#include "compute/core/codelet.hpp"
#include "compute/qr/panel_steps.hpp"
#include "cudablas/hetrd.hpp"

namespace anole::detail {

/// The diagonal of a tile and the rows - 1 below it, as the rows of another.
template <class T>
Tile<T> diagonals(Tile<T> a, Index rows, Index cols) {
  return {a.data, rows, cols, a.ld + 1};
}

/// LAPACK's hetrd, on a contiguous copy of the lower tiles, which are given column by column. The
/// two rows of `band` get the diagonal and the one below it.
template <Scalar T>
struct Hetrd {
  static constexpr auto name = Complex<T> ? "hetrd" : "sytrd";

  void cpu(Tile<T> band, Tile<T> tau, runtime::Tiles<T> tiles) const {
    run(std::vector<T>(room(tau.cols)).data(), band, tau, tiles);
  }
  void cuda(Queue& queue, Tile<T> band, Tile<T> tau, runtime::Tiles<T> tiles) const {
    const std::size_t bytes = room(tau.cols) * sizeof(T);
    const std::shared_ptr<void> memory = cudablas::allocate(queue, bytes);
    cudablas::clear(queue, memory.get(), bytes);
    run(static_cast<T*>(memory.get()), band, tau, tiles, queue);
  }

 private:
  static Index ld(Index n) { return cudablas::padded(n + 1); }
  static Index room(Index n) { return ld(n) * (n + 3); }

  static void run(T* memory, Tile<T> band, Tile<T> tau, runtime::Tiles<T> tiles, auto&... queue) {
    using either::copy;
    const Index n = tau.cols;
    const Tile<T> a{memory, n, n, ld(n)};
    const auto for_each_tile = [&](auto visit) {
      for (Index k = 0, row = 0, col = 0; col < n; ++k) {
        visit(tiles[k], a.view(row, col, tiles[k].rows, tiles[k].cols));
        if ((row += tiles[k].rows) == n) row = col += tiles[k].cols;
      }
    };
    const auto list = [&](Index k) { return reinterpret_cast<Real<T>*>(&a(0, n + k)); };
    for_each_tile([&](Tile<T> own, Tile<T> part) { copy(false, own, part, queue...); });
    either::hetrd<T>(queue..., Uplo::Lower, a, list(1), list(2), &a(0, n));
    for_each_tile([&](Tile<T> own, Tile<T> part) { copy(false, part, own, queue...); });
    copy(false, diagonals(a, 2, n), band, queue...);
    copy(true, a.view(0, n, n, 1), tau, queue...);
  }
};

/// Copies a block reflector's scalars, from the diagonal of its T to a row.
template <Scalar T>
struct KeepScalars {
  static constexpr auto name = "keep_scalars";
  auto access() const { return std::array{Read, Write}; }
  void cpu(Tile<T> t, Tile<T> tau) const { either::copy(false, diagonals(t, 1, t.cols), tau); }
  void cuda(Queue& queue, Tile<T> t, Tile<T> tau) const {
    either::copy(false, diagonals(t, 1, t.cols), tau, queue);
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
