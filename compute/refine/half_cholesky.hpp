// The real Cholesky factorization for a lone GPU. Its products would spend a third of their time on
// rounding the same panel to half precision again and again, so each panel is rounded once.
#pragma once

#include "compute/blas/trsm.hpp"
#include "compute/cholesky/potrf.hpp"
#include "compute/reduced/codelets.hpp"
#include "compute/refine/inverted_diagonal.hpp"

namespace anole::detail {

/// C -= A^T B, for tiles in half precision.
struct HalfUpdate {
  static constexpr auto name = "half_gemm";
  static constexpr Format format{Precision::Half, 1 / cudablas::half_scale};

  static std::vector<float> widened(Tile<void> a) {
    std::vector<float> values(a.rows * a.cols);
    coreblas::recast(format.of<float>(a), false,
                     reduced(Tile<float>{values.data(), a.rows, a.cols, a.rows}));
    return values;
  }
  void cpu(Tile<void> a, Tile<void> b, Tile<float> c) const {
    coreblas::gemm<float>(Op::Trans, Op::NoTrans, -1, {widened(a).data(), a.rows, a.cols, a.rows},
                          {widened(b).data(), b.rows, b.cols, b.rows}, 1, c);
  }
  void cuda(Queue& queue, Tile<void> a, Tile<void> b, Tile<float> c) const {
    cudablas::gemm_of_halves(queue, Op::Trans, Op::NoTrans, a.rows, -format.unit * format.unit, a,
                             b, 1, c);
  }
};

/// A = U^T U, and then `invert_diagonal`. The diagonal tiles' lower triangles are of no account.
inline void factor_by_halves(Sequence& sequence, const Matrix<float>& u) {
  {
    Tasks tasks(sequence, "potrf", {{u, Uplo::Upper}});
    for (Index k = 0; k < u.nt(); ++k) {
      const MatrixBase panel =
          workspace_on<std::int16_t>(sequence, uncut(u(k, k).rows()), cols_of(u), only_rank(0));
      const auto rounded = [&](Index j) {
        return Internals::view(panel, 0, u.col_start(j), panel.rows(), u(k, j).cols());
      };
      tile::potrf(tasks.order(k), transpose(u(k, k)), u.row_start(k));
      for (Index j = k + 1; j < u.nt(); ++j) {
        tile::trsm(tasks.order(k, j - k), Side::Left, Uplo::Lower, Diag::NonUnit, 1,
                   transpose(u(k, k)), u(k, j), PivotRange::Moderate);
        tasks.submit_over(0, Recast<float>{{Precision::Single}, HalfUpdate::format}, 0,
                          {{u(k, j), Read}, {rounded(j), Write}});
        for (Index i = k + 1; i <= j; ++i) {
          const double flops =
              2 * static_cast<double>(u(i, j).rows() * u(i, j).cols() * panel.rows());
          tasks.order(i, j - i).submit_over(
              0, HalfUpdate{}, flops, {{rounded(i), Read}, {rounded(j), Read}, {u(i, j), Update}});
        }
      }
    }
  }
  invert_diagonal(sequence, u);
}

}  // namespace anole::detail
