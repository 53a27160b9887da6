// Products and solves with a triangle: trmm and trsm.
#include <anole/blas.hpp>

#include "compute/blas/policy.hpp"
#include "compute/blas/substitution.hpp"
#include "compute/blas/trmm.hpp"
#include "compute/blas/trsm.hpp"
#include "compute/core/checks.hpp"
#include "compute/core/conform.hpp"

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

template <Scalar T>
void solve_left(Tasks& tasks, Uplo uplo, Diag diag, T alpha, const Matrix<T>& a,
                const Matrix<T>& b) {
  substitute(tasks, uplo, alpha, a, b, b,
             [&](T factor, const auto& akk, const auto& bkj, const auto& /*same*/) {
               tile::trsm(tasks, Side::Left, uplo, diag, factor, akk, bkj);
             });
}

// Calls `nest(tasks, uplo, diag, alpha, a, b)`, with A on the left and tiles that line up.
template <Scalar T>
void with_triangle_on_left(Sequence& sequence, const char* name, Side side, Uplo uplo, Diag diag,
                           T alpha, Matrix<T> a, Matrix<T> b, Index long_side, auto nest) {
  require_triangle("A", uplo, a);
  const Index order = side == Side::Left ? b.rows() : b.cols();
  require_size("A", a, order, order);
  if (side == Side::Right) {
    return with_triangle_on_left(sequence, name, Side::Left, flip(uplo), diag, alpha, transpose(a),
                                 transpose(b), long_side, nest);
  }
  Tasks tasks(sequence, {name, diag, alpha}, {{a, uplo}, b});
  if (alpha == T{0} || b.cols() == 0) return scale(tasks, Uplo::General, 0, b);
  tasks.expect<T>(0.5, b.rows(), b.cols(), b.rows());
  blas_policy::choose_route(tasks, uplo, a, b, long_side, a, b);

  with_rows_of(tasks, a, b, [&](const Matrix<T>& b) {
    nest(tasks, uplo, diag, alpha, conform(tasks, a, rows_of(b), rows_of(b), b, uplo), b);
  });
}

}  // namespace
}  // namespace detail

template <Scalar T>
void async::trmm(Sequence& sequence, Side side, Uplo uplo, Diag diag, Value<T> alpha, Matrix<T> a,
                 Matrix<T> b) {
  const detail::Caller caller(__func__);
  detail::with_triangle_on_left(sequence, "trmm", side, uplo, diag, alpha, a, b,
                                detail::blas_policy::long_side_of_trmm(b),
                                detail::multiply_left<T>);
}

template <Scalar T>
void async::trsm(Sequence& sequence, Side side, Uplo uplo, Diag diag, Value<T> alpha, Matrix<T> a,
                 Matrix<T> b) {
  const detail::Caller caller(__func__);
  detail::with_triangle_on_left(sequence, "trsm", side, uplo, diag, alpha, a, b,
                                detail::blas_policy::long_side_of_gemm<T>, detail::solve_left<T>);
}

ANOLE_INSTANTIATE(async::trmm);
ANOLE_INSTANTIATE(async::trsm);

}  // namespace anole
