#include "compute/codelets/trsm.hpp"

#include <anole/blas.hpp>

#include "compute/product.hpp"
#include "compute/triangular.hpp"

namespace anole {
namespace detail {
namespace {

// Substitution, downwards for a lower triangle and upwards for an upper one.
template <Scalar T>
void solve_left(Tasks& tasks, Uplo uplo, Diag diag, T alpha, const Matrix<T>& a,
                const Matrix<T>& b) {
  const Site site = cheaper_site(tasks, a, b);
  const auto at = [&](Index step) { return uplo == Uplo::Lower ? step : a.mt() - 1 - step; };
  for (Index step = 0; step < a.mt(); ++step, alpha = 1) {
    const Index k = at(step);
    tasks.order(step);
    for (Index j = 0; j < b.nt(); ++j) {
      tile::trsm(tasks, Side::Left, uplo, diag, alpha, a(k, k), b(k, j));
    }
    for (Index later = step + 1; later < a.mt(); ++later) {
      const Index i = at(later);
      tasks.order(tasks.due(step, later), 1);
      for (Index j = 0; j < b.nt(); ++j)
        multiply(tasks, -1, a(i, k), b(k, j), alpha, b(i, j), site);
    }
    tasks.flush(tile_cols(a, k, k + 1));
    tasks.flush(tile_rows(b, k, k + 1));
    tasks.end_step();
  }
}

}  // namespace
}  // namespace detail

template <Scalar T>
void async::trsm(Sequence& sequence, Side side, Uplo uplo, Diag diag, Value<T> alpha, Matrix<T> a,
                 Matrix<T> b) {
  detail::with_triangle_on_left(sequence, "trsm", side, uplo, diag, alpha, a, b,
                                detail::solve_left<T>);
}

namespace async {
ANOLE_INSTANTIATE(trsm);
}

}  // namespace anole
