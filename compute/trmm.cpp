#include "compute/codelets/trmm.hpp"

#include <anole/blas.hpp>

#include "compute/checks.hpp"
#include "compute/conform.hpp"
#include "compute/product.hpp"

namespace anole {
namespace detail {
namespace {

// Each tile row of B is added to the rows that need it, and then overwritten: upwards for a lower
// triangle, downwards for an upper one. A single rank finishes B column by column.
template <Scalar T>
void multiply_left(Tasks& tasks, Uplo uplo, Diag diag, T alpha, const Matrix<T>& a,
                   const Matrix<T>& b) {
  const Site site = cheaper_site(tasks, a, b);
  const bool alone = tasks.engine().machine().ranks == 1;
  const auto at = [&](Index step) { return uplo == Uplo::Upper ? step : a.mt() - 1 - step; };
  for (Index step = 0; step < a.mt(); ++step) {
    const Index k = at(step);
    for (Index j = 0; j < b.nt(); ++j) {
      tasks.order(alone ? j : step, alone ? step : 0);
      for (Index earlier = 0; earlier < step; ++earlier) {
        const Index i = at(earlier);
        multiply(tasks, alpha, a(i, k), b(k, j), 1, b(i, j), site);
      }
      tile::trmm(tasks, Side::Left, uplo, diag, alpha, a(k, k), b(k, j));
    }
    tasks.flush(tile_cols(a, k, k + 1));
    tasks.end_step();
  }
  tasks.flush(b);
}

}  // namespace
}  // namespace detail

template <Scalar T>
void async::trmm(Sequence& sequence, Side side, Uplo uplo, Diag diag, Value<T> alpha, Matrix<T> a,
                 Matrix<T> b) {
  using namespace detail;
  require_triangle("A", uplo, a);
  const Index order = side == Side::Left ? b.rows() : b.cols();
  require_size("A", a, order, order);
  if (side == Side::Right) {
    return trmm(sequence, Side::Left, flip(uplo), diag, alpha, transpose(a), transpose(b));
  }
  Tasks tasks(sequence, {{a, uplo}, b});
  if (alpha == T{0} || b.cols() == 0) return scale(tasks, Uplo::General, 0, b);
  tasks.expect<T>(0.5, b.rows(), b.cols(), b.rows());

  with_rows_of(tasks, a, b, [&](const Matrix<T>& b) {
    multiply_left(tasks, uplo, diag, alpha, conform(tasks, a, rows_of(b), rows_of(b), b, uplo), b);
  });
}

namespace async {
ANOLE_INSTANTIATE(trmm);
}

}  // namespace anole
