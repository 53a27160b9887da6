#include "compute/codelets/trsm.hpp"

#include <anole/blas.hpp>

#include "compute/checks.hpp"
#include "compute/conform.hpp"
#include "compute/product.hpp"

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
  using namespace detail;
  require_triangle("A", uplo, a);
  const Index order = side == Side::Left ? b.rows() : b.cols();
  require_size("A", a, order, order);
  if (side == Side::Right) {
    return trsm(sequence, Side::Left, flip(uplo), diag, alpha, transpose(a), transpose(b));
  }
  Tasks tasks(sequence, {{a, uplo}, b});
  if (alpha == T{0} || b.cols() == 0) return scale(tasks, Uplo::General, 0, b);
  tasks.expect<T>(0.5, b.rows(), b.cols(), b.rows());

  with_rows_of(tasks, a, b, [&](const Matrix<T>& b) {
    solve_left(tasks, uplo, diag, alpha, conform(tasks, a, rows_of(b), rows_of(b), b, uplo), b);
  });
}

namespace async {
ANOLE_INSTANTIATE(trsm);
}

}  // namespace anole
