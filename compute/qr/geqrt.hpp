// The kernels of a QR panel. Both work on a contiguous copy of their operands, which all have the
// same two bits. They commute with conjugation, so only one bit matters.
#pragma once

#include <vector>

#include "compute/core/tasks.hpp"
#include "compute/qr/gram.hpp"
#include "compute/qr/policy.hpp"
#include "cudablas/high_priority_stream.hpp"

namespace anole::detail {

/// geqrt on a stack of blocks.
template <Scalar T>
struct Geqrt {
  static constexpr auto name = "geqrt";
  bool transposed;
  Index rows, cols;
  std::shared_ptr<const Passes> passes;  ///< Unless there are none, T holds what Gram left.

  void cpu(Tile<T> t, runtime::Tiles<T> blocks) const {
    const auto memory = std::make_unique_for_overwrite<T[]>(room() + 3 * square());
    const auto factor = [&](Tile<T> stack, Tile<T> plain_t) {
      if (*passes == 0) return coreblas::together::geqrt(stack, plain_t);
      either::copy(transposed, t, plain_t);
      geqrt_by_cholesky(*passes, stack, plain_t, memory.get() + room());
    };
    on_copy(memory.get(), t, blocks, factor);
  }
  void cuda(Queue& queue, Tile<T> t, runtime::Tiles<T> blocks) const {
    const cudablas::HighPriorityStream priority(queue);
    const auto factor = [&](Tile<T> stack, Tile<T> plain_t) {
      cudablas::geqrt(queue, stack, plain_t);
    };
    if (blocks.size() == 1 && !transposed) return factor(blocks[0], t);
    on_copy(static_cast<T*>(queue.staging(room() * sizeof(T))), t, blocks, factor, queue);
  }

 private:
  // Aligned, and odd in its units, so that columns do not collide in the caches.
  [[nodiscard]] Index ld() const { return ((rows + 15) / 16 | 1) * 16; }
  [[nodiscard]] Index square() const { return cudablas::padded(cols * cols); }
  [[nodiscard]] Index room() const { return square() + ld() * cols; }

  void on_copy(T* memory, Tile<T> t, runtime::Tiles<T> blocks, auto factor, auto&... queue) const {
    using namespace either;
    const Tile<T> plain_t{memory, cols, cols, cols};
    const Tile<T> stack{memory + square(), rows, cols, ld()};
    const auto for_each_block = [&](auto visit) {
      Index row = 0;
      for (std::size_t k = 0; k < blocks.size(); ++k) {
        const Index height = transposed ? blocks[k].cols : blocks[k].rows;
        visit(blocks[k], stack.view(std::exchange(row, row + height), 0, height, cols));
      }
    };
    for_each_block([&](Tile<T> own, Tile<T> part) { copy(transposed, own, part, queue...); });
    factor(stack, plain_t);
    for_each_block([&](Tile<T> own, Tile<T> part) { copy(transposed, part, own, queue...); });
    copy(transposed, plain_t, t, queue...);
  }
};

/// Given the top square of a Q with orthonormal columns, and the R of A = Q R, finds what geqrt
/// would: T, and in R's place its own R and the top of V. The square becomes a triangle U, such
/// that the rest of V is the rest of Q times U^-1 (Ballard et al., Householder reconstruction).
template <Scalar T>
struct Reconstruct {
  static constexpr auto name = "unhr_col";
  bool transposed;

  auto access() const { return std::array{Update, Update, Write}; }
  double flops(Shape q, Shape /*r*/, Shape /*t*/) const {
    return flops_per_fma<T> * q.rows * q.rows * q.rows * 5 / 6;
  }
  void cpu(Tile<T> q, Tile<T> r, Tile<T> t) const {
    run(std::make_unique_for_overwrite<T[]>(3 * q.rows * q.rows).get(), q, r, t);
  }
  void cuda(Queue& queue, Tile<T> q, Tile<T> r, Tile<T> t) const {
    run(static_cast<T*>(queue.staging(3 * q.rows * q.rows * sizeof(T))), q, r, t, queue);
  }

 private:
  void run(T* memory, Tile<T> q, Tile<T> r, Tile<T> t, auto&... queue) const {
    const Index n = q.rows;
    const auto plain = [=](int k) { return Tile<T>{memory + k * n * n, n, n, n}; };
    const std::array operands{q, r, t};
    for (const int k : {0, 1}) either::copy(transposed, operands[k], plain(k), queue...);
    either::reconstruct(plain(0), plain(1), plain(2), queue...);
    for (const int k : {0, 1, 2}) either::copy(transposed, plain(k), operands[k], queue...);
  }
};

namespace tile {

/// The blocks lie on T's rank, each in a tile of its own.
template <Scalar T>
void geqrt(Tasks& tasks, const std::vector<Matrix<T>>& blocks, const Matrix<T>& t) {
  const auto operands = [&](Access for_t, Access for_blocks) {
    std::vector<Tasks::Group> all{{t, for_t}};
    for (const Matrix<T>& block : blocks) all.push_back({block, for_blocks});
    return all;
  };
  Index rows = 0;
  for (const Matrix<T>& block : blocks) rows += block.rows();
  const auto m = static_cast<double>(rows);
  const auto n = static_cast<double>(t.cols());
  const auto passes = std::make_shared<Passes>(0);
  const bool tall = qr_policy::tries_cholesky(tasks.machine(), rows, t.cols());
  const double gram_flops = tall ? flops_per_fma<T> * n * n * m / 2 : 0;
  if (tall) {
    tasks.submit_over(t.owner(0, 0), Gram<T>{t.transposed(), rows, t.cols(), passes}, gram_flops,
                      operands(Write, Read));
  }
  tasks.submit_over(t.owner(0, 0), Geqrt<T>{t.transposed(), rows, t.cols(), passes},
                    flops_per_fma<T> * n * n * (1.5 * m - n / 2) - gram_flops,
                    operands(tall ? Update : Write, Update));
}

/// All three lie on one rank.
template <Scalar T>
void reconstruct(Tasks& tasks, const Matrix<T>& q, const Matrix<T>& r, const Matrix<T>& t) {
  tasks.submit(Reconstruct<T>{t.transposed()}, q, r, t);
}

}  // namespace tile
}  // namespace anole::detail
