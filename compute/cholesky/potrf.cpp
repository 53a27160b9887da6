#include "compute/cholesky/potrf.hpp"

#include <anole/cholesky.hpp>

#include "compute/blas/rank_k.hpp"
#include "compute/blas/trsm.hpp"
#include "compute/core/checks.hpp"
#include "compute/core/conform.hpp"
#include "compute/core/product.hpp"

namespace anole {
namespace detail {
namespace {

// The end of the block of columns from `first` on that fits next to the workers.
Index block_end(const Tasks& tasks, const MatrixBase& a, Index first) {
  const std::optional<Index> room = tasks.room_for(a);
  if (!room) return a.nt();
  Index end = first + 1;
  for (Index tiles = a.nt() - first; end < a.nt() && (tiles += a.nt() - end) <= *room * 2 / 3;)
    ++end;
  return end;
}

// Left-looking over blocks of columns, of which there is usually one. Within a block, tasks are
// submitted right-looking, and ordered by the column that they complete: the next panel comes
// first, and a matrix that streams in from the host is needed a column at a time.
template <Scalar T>
void factor_lower(Tasks& tasks, const Matrix<T>& a) {
  const Index nt = a.nt();
  tasks.expect<T>(1.0 / 6, a.rows(), a.rows(), a.rows());
  accept_normwise_errors(tasks);  // row i of the factor has the norm sqrt(A(i, i))
  for (Index first = 0, end = 0; first < nt; first = end) {
    end = block_end(tasks, a, first);
    for (Index k = 0; k < end; ++k) {
      if (k >= first) {
        tasks.order(k);
        tile::potrf(tasks, a(k, k), a.row_start(k));
        for (Index i = k + 1; i < nt; ++i) {
          tasks.order(k, i - k);
          tile::trsm(tasks, Side::Right, Uplo::Upper, Diag::NonUnit, 1, adjoint(a(k, k)), a(i, k),
                     PivotRange::Moderate);
        }
      }
      const Index left = std::max(first, k + 1);
      for (Index i = left; i < nt; ++i) {
        for (Index j = left; j < std::min(i + 1, end); ++j) {
          k < first ? tasks.order(first - 1, 0) : tasks.order(tasks.due(k, j), i - j);
          j == i ? tile::rank_k<Symmetry::Hermitian>(tasks, Uplo::Lower, -1, a(j, k), 1, a(j, j))
                 : multiply(tasks, -1, a(i, k), adjoint(a(j, k)), 1, a(i, j));
        }
      }
      tasks.flush(tile_cols(a, k, k + 1));
      tasks.end_step();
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
  with_square_tiles(tasks, Uplo::Lower, uplo == Uplo::Lower ? a : adjoint(a),
                    [&](const Matrix<T>& lower) { factor_lower(tasks, lower); });
}

namespace async {
ANOLE_INSTANTIATE(potrf);
}

}  // namespace anole
