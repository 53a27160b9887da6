#include "compute/blas/trmm.hpp"

#include <anole/blas.hpp>

#include "compute/blas/policy.hpp"
#include "compute/blas/triangular.hpp"
#include "compute/core/product.hpp"

namespace anole {
namespace detail {
namespace {

// Each tile row of B is added to the rows that need it, and then overwritten: upwards for a lower
// triangle, downwards for an upper one.
template <Scalar T>
void multiply_left(Tasks& tasks, Uplo uplo, Diag diag, T alpha, const Matrix<T>& a,
                   const Matrix<T>& b) {
  const Site site = cheaper_site(tasks, a, b);
  const auto at = [&](Index step) { return uplo == Uplo::Upper ? step : a.mt() - 1 - step; };
  for (Index step = 0; step < a.mt(); ++step) {
    const Index k = at(step);
    for (Index j = 0; j < b.nt(); ++j) {
      blas_policy::term(tasks, step, j, step);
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
  const detail::Caller caller(__func__);
  detail::with_triangle_on_left(sequence, "trmm", side, uplo, diag, alpha, a, b,
                                detail::multiply_left<T>);
}

ANOLE_INSTANTIATE(async::trmm);

}  // namespace anole
