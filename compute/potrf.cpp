#include "compute/codelets/potrf.hpp"

#include <anole/cholesky.hpp>

#include "compute/checks.hpp"
#include "compute/codelets/rank_k.hpp"
#include "compute/codelets/trsm.hpp"
#include "compute/conform.hpp"
#include "compute/product.hpp"

namespace anole {
namespace detail {
namespace {

// Tasks are submitted right-looking, and ordered by the column that they complete: the next panel
// comes first, and a matrix that streams in from the host is needed a column at a time.
template <Scalar T>
void factor_lower(Tasks& tasks, const Matrix<T>& a) {
  const Index nt = a.nt();
  tasks.expect<T>(1.0 / 6, a.rows(), a.rows(), a.rows());
  for (Index k = 0; k < nt; ++k) {
    tasks.order(k);
    tile::potrf(tasks, a(k, k), a.row_start(k));
    for (Index i = k + 1; i < nt; ++i) {
      tasks.order(k, i - k);
      tile::trsm(tasks, Side::Right, Uplo::Upper, Diag::NonUnit, 1, adjoint(a(k, k)), a(i, k));
    }
    for (Index j = k + 1; j < nt; ++j) {
      tasks.order(tasks.due(k, j));
      tile::rank_k<Symmetry::Hermitian>(tasks, Uplo::Lower, -1, a(j, k), 1, a(j, j));
      for (Index i = j + 1; i < nt; ++i) {
        tasks.order(tasks.due(k, j), i - j);
        multiply(tasks, -1, a(i, k), adjoint(a(j, k)), 1, a(i, j));
      }
    }
    tasks.flush(tile_cols(a, k, k + 1));
    tasks.end_step();
  }
}

}  // namespace
}  // namespace detail

template <Scalar T>
void async::potrf(Sequence& sequence, Uplo uplo, Matrix<T> a) {
  using namespace detail;
  require_triangle("A", uplo, a);
  Tasks tasks(sequence, {{a, uplo}});
  with_square_tiles(tasks, Uplo::Lower, uplo == Uplo::Lower ? a : adjoint(a),
                    [&](const Matrix<T>& lower) { factor_lower(tasks, lower); });
}

namespace async {
ANOLE_INSTANTIATE(potrf);
}

}  // namespace anole
