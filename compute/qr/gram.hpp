// Cholesky QR is all BLAS 3, but less accurate than Householder QR in two ways. This task finds out
// whether either matters for a stack of blocks.
//
// Its Q departs from orthogonality by the rounding error of G = A^H A over G's least eigenvalue,
// both with G scaled to a unit diagonal. And its errors are relative to whole columns. Householder
// QR moves heavy rows at the top into R, and the light rows below keep their digits. So the rows
// below the top square must hold a fair share of G, in every direction.
#pragma once

#include <atomic>
#include <limits>

#include "compute/core/codelet.hpp"
#include "compute/qr/panel_steps.hpp"
#include "cudablas/high_priority_stream.hpp"

namespace anole::detail {

/// The passes of Cholesky QR that are as accurate as Householder QR: 1, 2, or 0 if neither is. The
/// host knows before the next task on G starts.
using Passes = std::atomic<int>;

/// Sets G's upper triangle, and the passes. All operands have the same two bits.
template <Scalar T>
struct Gram {
  static constexpr auto name = "gram";
  bool transposed;
  Index rows, cols;
  std::shared_ptr<Passes> passes;

  void cpu(Tile<T> g, runtime::Tiles<const T> blocks) const {
    const auto memory = std::make_unique_for_overwrite<T[]>(cols * cols);
    const auto exceeds = [&](double bound) {
      return coreblas::potrf(uplo(), shifted(g, blocks[0], bound, memory.get())) == 0;
    };
    sum(g, blocks);
    *passes = exceeds(for_one_pass) ? 1 : exceeds(for_two_passes()) ? 2 : 0;
  }
  void cuda(Queue& queue, Tile<T> g, runtime::Tiles<const T> blocks) const {
    const cudablas::HighPriorityStream priority(queue);
    auto* memory = static_cast<T*>(queue.staging(cols * cols * sizeof(T)));
    sum(g, blocks, queue);
    cudablas::potrf(queue, uplo(), shifted(g, blocks[0], for_one_pass, memory, queue), 0);
    cudablas::potrf(queue, uplo(), shifted(g, blocks[0], for_two_passes(), memory, queue), cols);
  }
  void conclude(Index info) const { *passes = info == 0 ? 1 : info <= cols ? 2 : 0; }

 private:
  using Limits = std::numeric_limits<Real<T>>;

  static constexpr Real<T> fair_share = 1.0 / 16;

  // Bounds on the least eigenvalue. The second covers the worst rounding errors, so the first pass
  // always leaves a well-conditioned matrix to the second.
  static constexpr double for_one_pass = 0.2;
  [[nodiscard]] double for_two_passes() const {
    return std::min(for_one_pass, 4.0 * Limits::epsilon() * static_cast<double>(rows * cols));
  }

  [[nodiscard]] Uplo uplo() const { return transposed ? Uplo::Lower : Uplo::Upper; }

  void sum(Tile<T> g, runtime::Tiles<const T> blocks, auto&... queue) const {
    for (std::size_t k = 0; k < blocks.size(); ++k) {
      either::add_gram<T>(transposed, blocks[k], k == 0 ? 0 : 1, g, queue...);
    }
  }

  // G, less the top square's part and the fair share. It is positive definite only if its least
  // eigenvalue still exceeds `bound`, and no column's squares came near underflow, or overflowed.
  Tile<T> shifted(Tile<T> g, Tile<const T> first, double bound, T* memory, auto&... queue) const {
    const Tile<T> copy{memory, cols, cols, cols};
    const auto diagonal = [](Tile<T> a) { return Tile<T>{a.data, 1, a.cols, a.ld + 1}; };
    either::laset<T>(queue..., Part{}, 0, -std::sqrt(Limits::min()), copy);
    either::geadd<T>(queue..., Part{uplo()}, Reading{}, 1 - fair_share, g.as_const(), 1, copy);
    either::rank_k<T>(queue..., true, uplo(), transposed ? Op::NoTrans : adjoint_op<T>, -1,
                      first.view(0, 0, cols, cols), 1, copy);
    either::geadd<T>(queue..., Part{}, Reading{}, static_cast<Real<T>>(-bound),
                     diagonal(g).as_const(), 1, diagonal(copy));
    return copy;
  }
};

}  // namespace anole::detail
