// Cholesky QR, for cores. It is all BLAS 3, but less accurate than Householder QR in two ways. The
// task Gram finds out whether either matters for a stack of blocks.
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

namespace anole::detail {

/// The passes of Cholesky QR that are as accurate as Householder QR: 1, 2, or 0 if neither is. They
/// are known before the next task on G starts.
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
    for (std::size_t k = 0; k < blocks.size(); ++k) {
      coreblas::rank_k<T>(true, uplo(), op(), 1, blocks[k], k == 0 ? 0 : 1, g);
    }
    *passes = exceeds(for_one_pass) ? 1 : exceeds(for_two_passes()) ? 2 : 0;
  }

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
  [[nodiscard]] Op op() const { return transposed ? Op::NoTrans : adjoint_op<T>; }

  // G, less the top square's part and the fair share. It is positive definite only if its least
  // eigenvalue still exceeds `bound`, and no column's squares came near underflow, or overflowed.
  Tile<T> shifted(Tile<T> g, Tile<const T> first, double bound, T* memory) const {
    const Tile<T> copy{memory, cols, cols, cols};
    const auto diagonal = [](Tile<T> a) { return Tile<T>{a.data, 1, a.cols, a.ld + 1}; };
    coreblas::laset<T>(Part{}, 0, -std::sqrt(Limits::min()), copy);
    coreblas::geadd<T>(Part{uplo()}, Reading{}, 1 - fair_share, g.as_const(), 1, copy);
    coreblas::rank_k<T>(true, uplo(), op(), -1, first.view(0, 0, cols, cols), 1, copy);
    coreblas::geadd<T>(Part{}, Reading{}, static_cast<Real<T>>(-bound), diagonal(g).as_const(), 1,
                       diagonal(copy));
    return copy;
  }
};

/// geqrt by one or two passes of Cholesky QR, given the upper triangle of A^H A in T. `work` holds
/// three squares. The last pass's Q is formed only in the top square: V takes one solve instead.
template <Scalar T>
void geqrt_by_cholesky(int passes, Tile<T> a, Tile<T> t, T* work) {
  using namespace either;
  const Index n = a.cols;
  const auto square = [=](int k) { return Tile<T>{work + k * padded(n * n), n, n, n}; };
  const Tile<T> factor = square(0);
  const Tile<T> r = square(1);
  const Tile<T> q = square(2);
  const auto cholesky = [&] {
    potrf<T>(Uplo::Upper, factor);
    laset<T>(Part{Uplo::Lower, -1}, 0, 0, factor);
  };
  const auto divide = [&](Tile<T> b) {
    trsm<T>(Side::Right, Uplo::Upper, Op::NoTrans, Diag::NonUnit, 1, factor.as_const(), b);
  };
  const auto multiply = [&](Tile<T> left, Tile<T> b) {
    trmm<T>(Side::Left, Uplo::Upper, Op::NoTrans, Diag::NonUnit, 1, left.as_const(), b);
  };

  copy(false, t, factor);
  cholesky();
  copy(false, factor, r);
  if (passes == 2) {
    divide(a);
    rank_k<T>(true, Uplo::Upper, adjoint_op<T>, 1, a.as_const(), 0, factor);
    cholesky();
    multiply(factor, r);
  }
  copy(false, a.view(0, 0, n, n), q);
  divide(q);
  reconstruct(q, r, t);
  multiply(q, factor);
  divide(a.view(n, 0, a.rows - n, n));
  copy(false, r, a.view(0, 0, n, n));
}

}  // namespace anole::detail
