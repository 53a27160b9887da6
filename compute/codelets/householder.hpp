// The kernels of a QR panel. Both work on a contiguous copy of their operands, which all have the
// same two bits. They commute with conjugation, so only one bit matters.
#pragma once

#include <vector>

#include "compute/tasks.hpp"
#include "coreblas/blas.hpp"
#include "coreblas/householder.hpp"
#include "cudablas/blas.hpp"
#include "cudablas/householder.hpp"

namespace anole::detail {

// A function that ends in a pack `queue` runs on the GPU if it gets one, and else on the CPU.
namespace either {

using namespace coreblas;
using namespace cudablas;

template <Scalar T>
void copy(bool transposed, Tile<T> from, Tile<T> to, auto&... queue) {
  geadd<T>(queue..., Part{}, Reading{transposed, false}, 1, from.as_const(), 0, to);
}

/// signed_lu, by halves.
template <Scalar T>
void eliminate(Tile<T> a, auto&... queue) {
  if (a.rows <= signed_lu_order) return signed_lu<T>(queue..., a);
  const Index top = (a.rows + signed_lu_order - 1) / signed_lu_order / 2 * signed_lu_order;
  const Index rest = a.rows - top;
  const Tile<T> first = a.view(0, 0, top, top);
  const Tile<T> right = a.view(0, top, top, rest);
  const Tile<T> below = a.view(top, 0, rest, top);
  const Tile<T> last = a.view(top, top, rest, rest);
  eliminate(first, queue...);
  trsm<T>(queue..., Side::Left, Uplo::Lower, Op::NoTrans, Diag::Unit, 1, first.as_const(), right);
  trsm<T>(queue..., Side::Right, Uplo::Upper, Op::NoTrans, Diag::NonUnit, 1, first.as_const(),
          below);
  gemm<T>(queue..., Op::NoTrans, Op::NoTrans, -1, below.as_const(), right.as_const(), 1, last);
  eliminate(last, queue...);
}

template <Scalar T>
void reconstruct(Tile<T> q, Tile<T> r, Tile<T> t, auto&... queue) {
  eliminate(q, queue...);
  unpack_signed_lu<T>(queue..., q.as_const(), r, t);
  trsm<T>(queue..., Side::Right, Uplo::Lower, Complex<T> ? Op::ConjTrans : Op::Trans, Diag::Unit, 1,
          q.as_const(), t);
}

}  // namespace either

/// geqrt on a stack of blocks.
template <Scalar T>
struct Geqrt {
  static constexpr auto name = "geqrt";
  bool transposed;
  Index rows, cols;

  void cpu(Tile<T> t, runtime::Tiles<T> blocks) const {
    const auto memory = std::make_unique_for_overwrite<T[]>((ld() + cols) * cols);
    stacked(memory.get(), t, blocks, coreblas::geqrt<T>);
  }
  void cuda(Queue& queue, Tile<T> t, runtime::Tiles<T> blocks) const {
    const Index room = cudablas::padded((ld() + cols) * cols);
    const Index work = cudablas::geqrt_work<T>(queue, rows, cols, ld());
    auto* memory = static_cast<T*>(queue.scratch((room + work) * sizeof(T)));
    const auto factor = [&](Tile<T> a, Tile<T> t) { cudablas::geqrt(queue, a, t, memory + room); };
    stacked(memory, t, blocks, factor, queue);
  }

 private:
  // Aligned, and odd in its units, so that columns do not collide in the caches.
  [[nodiscard]] Index ld() const { return ((rows + 15) / 16 | 1) * 16; }

  void stacked(T* memory, Tile<T> t, runtime::Tiles<T> blocks, auto factor, auto&... queue) const {
    const Tile<T> stack{memory, rows, cols, ld()};
    const Tile<T> plain_t{memory + ld() * cols, cols, cols, cols};
    const auto for_each_block = [&](auto visit) {
      Index row = 0;
      for (std::size_t k = 0; k < blocks.size(); ++k) {
        const Index height = transposed ? blocks[k].cols : blocks[k].rows;
        visit(blocks[k], stack.view(std::exchange(row, row + height), 0, height, cols));
      }
    };
    for_each_block(
        [&](Tile<T> own, Tile<T> part) { either::copy(transposed, own, part, queue...); });
    factor(stack, plain_t);
    for_each_block(
        [&](Tile<T> own, Tile<T> part) { either::copy(transposed, part, own, queue...); });
    either::copy(transposed, plain_t, t, queue...);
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
    run(static_cast<T*>(queue.scratch(3 * q.rows * q.rows * sizeof(T))), q, r, t, queue);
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
  std::vector<Tasks::Group> operands{{t, Write}};
  Index rows = 0;
  for (const Matrix<T>& block : blocks) {
    operands.push_back({block, Update});
    rows += block.rows();
  }
  const auto n = static_cast<double>(t.cols());
  tasks.submit_over(t.owner(0, 0), Geqrt<T>{t.transposed(), rows, t.cols()},
                    flops_per_fma<T> * n * n * (1.5 * static_cast<double>(rows) - n / 2), operands);
}

/// All three lie on one rank.
template <Scalar T>
void reconstruct(Tasks& tasks, const Matrix<T>& q, const Matrix<T>& r, const Matrix<T>& t) {
  tasks.submit(Reconstruct<T>{t.transposed()}, q, r, t);
}

}  // namespace tile
}  // namespace anole::detail
