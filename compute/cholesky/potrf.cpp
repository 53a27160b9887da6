#include "compute/cholesky/potrf.hpp"

#include <anole/cholesky.hpp>

#include "compute/blas/trsm.hpp"
#include "compute/cholesky/policy.hpp"
#include "compute/core/checks.hpp"
#include "compute/core/conform.hpp"
#include "compute/core/outer_product.hpp"
#include "compute/core/product.hpp"

namespace anole {
namespace detail {
namespace {

using cholesky_policy::Priorities;

// Subtracts panel k's products from the tile columns `first` to `end` - 1.
template <Scalar T>
void subtract_panel(const Priorities& in, const Matrix<T>& a, Index k, Index first, Index end) {
  const Matrix<T> rows = tile_rows(a, first, a.nt());
  const Matrix<T> panel = tile_cols(rows, k, k + 1);
  const Matrix<T> rest = tile_cols(rows, first, end);
  for_each_update(in.panel(k, k), Uplo::Lower, panel, adjoint(panel), rest, [&](Index i, Index j) {
    Tasks& tasks = in.update(k, first + i, first + j);
    if (i > j) return multiply(tasks, -1, panel(i, 0), adjoint(panel(j, 0)), 1, rest(i, j));
    multiply_by_mirror(tasks, Symmetry::Hermitian, -1, panel(i, 0), 1, rest(i, i));
  });
  in.tasks.flush(tile_cols(a, k, k + 1));
  in.tasks.end_step();
}

// Left-looking over blocks of columns, of which there is usually one, and right-looking within.
template <Scalar T>
void factor_lower(Tasks& tasks, const Matrix<T>& a) {
  tasks.expect<T>(1.0 / 6, a.rows(), a.rows(), a.rows());
  tasks.flushes_all = true;
  accept_normwise_errors(tasks);  // row i of the factor has the norm sqrt(A(i, i))
  for (Index first = 0, end = 0; first < a.nt(); first = end) {
    end = cholesky_policy::block_end(tasks, a, first);
    const Priorities in{tasks, first};
    for (Index k = 0; k < first; ++k) subtract_panel(in, a, k, first, end);
    for (Index k = first; k < end; ++k) {
      tile::potrf(in.panel(k, k), a(k, k), a.row_start(k));
      for (Index i = k + 1; i < a.nt(); ++i) {
        tile::trsm(in.panel(k, i), Side::Right, Uplo::Upper, Diag::NonUnit, 1, adjoint(a(k, k)),
                   a(i, k), PivotRange::Moderate);
      }
      subtract_panel(in, a, k, k + 1, end);
    }
  }
}

}  // namespace
}  // namespace detail

template <Scalar T>
void async::potrf(Sequence& sequence, Uplo uplo, Matrix<T> a) {
  const detail::Caller caller(__func__);
  using namespace detail;
  require_triangle("A", uplo, a);
  Tasks tasks(sequence, "potrf", {{a, uplo}});
  const double flops = flops_per_fma<T> * std::pow(a.rows(), 3) / 6;
  if (cholesky_policy::direct(tasks.machine(), uplo, a)) tasks.go_direct(flops, a);
  tasks.lead_cores(flops);
  with_square_tiles(tasks, Uplo::Lower, uplo == Uplo::Lower ? a : adjoint(a),
                    [&](const Matrix<T>& lower) { factor_lower(tasks, lower); });
}

ANOLE_INSTANTIATE(async::potrf);

}  // namespace anole
