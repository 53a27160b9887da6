// No tile of A moves: each rank multiplies by its own, and the shares of the result are summed.
#include "compute/refine/thin_product.hpp"

#include <anole/blas.hpp>
#include <anole/elementwise.hpp>

#include "compute/core/tasks.hpp"
#include "compute/refine/policy.hpp"
#include "compute/refine/row_product.hpp"

namespace anole::detail {
namespace {

// The places along a side of A's tiles at which `wanted` holds, in runs that make a task each.
std::vector<std::vector<Index>> runs(const Tasks& tasks, const MatrixBase& a, auto wanted) {
  const Index most = refine_policy::tiles_per_product(tasks.machine(), a);
  std::vector<std::vector<Index>> all;
  for (Index k = 0; k < a.mt(); ++k) {
    if (!wanted(k)) continue;
    if (all.empty() || std::ssize(all.back()) == most) all.emplace_back();
    all.back().push_back(k);
  }
  return all;
}

// Y += `rank`'s share of A X, a tile row at a time.
template <Scalar T>
void by_rows(Tasks& tasks, int rank, Uplo uplo, const Matrix<T>& a, const Matrix<T>& x,
             const Matrix<T>& y) {
  for (Index i = 0; i < a.mt(); ++i) {
    const auto mirrored = [&](Index j) { return !Part{uplo}.holds(i, j); };
    const auto owned = [&](Index j) {
      return (mirrored(j) ? a.owner(j, i) : a.owner(i, j)) == rank;
    };
    for (const std::vector<Index>& run : runs(tasks, a, owned)) {
      RowProduct<T> codelet;
      std::vector operands{Tasks::typed(x, Read), Tasks::typed(y(i, 0), Accumulate)};
      Index elements = 0;
      for (const Index j : run) {
        const Matrix<T> tile = mirrored(j) ? adjoint(a(j, i)) : a(i, j);
        operands.push_back(Tasks::typed(tile, Read));
        elements += tile.rows() * tile.cols();
        codelet.terms.push_back(
            {op(tile), i == j ? stored(uplo, a) : Uplo::General, a.col_start(j), tile.cols()});
      }
      tasks.submit_untyped(rank, runtime::kernel_of<RowProduct<T>>, &codelet, operands,
                           flops_per_fma<T> * elements * x.cols());
    }
  }
}

}  // namespace

template <DoublePrecision T>
void multiply_vectors(Sequence& sequence, Uplo uplo, const Matrix<T>& a, const Matrix<T>& v) {
  const bool once = uplo != Uplo::General && v.cols() == 1;  // hemv reads each tile once
  // BLAS can read a tile and its adjoint only if the two bits agree, and A V is the conjugate of
  // conj(A) conj(V).
  const bool conjugated = Complex<T> && !once && a.transposed() != a.conjugated();
  const Matrix<T> x = new_block<T>(0, v.rows(), v.cols(), v);
  async::lacpy(sequence, Uplo::General, conjugated ? conjugate(v) : v, x);
  if (once) return async::hemv(sequence, uplo, 1, a, x, 0, v);
  const Matrix<T> y = workspace_on<T>(sequence, rows_of(a), cols_of(v),
                                      [a](Index i, Index /*j*/) { return a.owner(i, i); });
  {
    Tasks tasks(sequence, "residual", {{a, uplo}});
    for (int rank = 0; rank < tasks.machine().ranks; ++rank) {
      by_rows(tasks, rank, uplo, conjugated ? conjugate(a) : a, x, y);
    }
  }
  async::lacpy(sequence, Uplo::General, conjugated ? conjugate(y) : y, v);
}

ANOLE_INSTANTIATE_DOUBLE(multiply_vectors);

}  // namespace anole::detail
