// trtri, lauum, potri and poinv. Their stages come after potrf's, and lauum's after trtri's, so
// that in a chain each fills the gaps that the one before leaves.
#include "compute/cholesky/inverse.hpp"

#include <anole/cholesky.hpp>

#include "compute/blas/policy.hpp"
#include "compute/blas/trmm.hpp"
#include "compute/blas/trsm.hpp"
#include "compute/core/checks.hpp"
#include "compute/core/conform.hpp"
#include "compute/core/product.hpp"
#include "compute/core/zero_diagonal.hpp"

namespace anole {
namespace detail {
namespace {

// Solves X A = I by substitution, a column of X at each step, so X A - I is small, as in LAPACK.
// Each tile is first multiplied by X, and divided by A's diagonal tile last. The opposite order is
// unstable (Du Croz and Higham, 1992).
template <Scalar T>
void invert(Tasks& tasks, Uplo uplo, Diag diag, const Matrix<T>& a) {
  const Index nt = a.nt();
  const auto at = [&](Index step) { return uplo == Uplo::Upper ? step : nt - 1 - step; };
  tasks.expect<T>(1.0 / 6, a.rows(), a.rows(), a.rows());
  tasks.order(nt);
  if (diag == Diag::NonUnit) check_diagonal(tasks, a);
  for (Index step = 0; step < nt; ++step) {
    const Index k = at(step);
    tasks.order(nt + step);
    for (Index earlier = 0; earlier < step; ++earlier) {
      tile::trsm(tasks, Side::Right, uplo, diag, -1, a(k, k), a(at(earlier), k));
    }
    tile::trtri(tasks, uplo, diag, a(k, k));
    for (Index later = step + 1; later < nt; ++later) {
      const Index j = at(later);
      tasks.order(nt + tasks.due(step, later), 1);
      for (Index earlier = 0; earlier < step; ++earlier) {
        multiply(tasks, 1, a(at(earlier), k), a(k, j), 1, a(at(earlier), j));
      }
      tile::trmm(tasks, Side::Left, uplo, diag, 1, a(k, k), a(k, j));
    }
    tasks.flush(tile_cols(a, k, k + 1));
    tasks.end_step();
  }
}

// L^H L. Step k adds the products of row k. It need not flush: every tile that a step reads is
// written soon after, which drops its copies.
template <Scalar T>
void square_lower(Tasks& tasks, const Matrix<T>& a) {
  const Index nt = a.nt();
  tasks.expect<T>(1.0 / 6, a.rows(), a.rows(), a.rows());
  for (Index k = 0; k < nt; ++k) {
    for (Index i = 0; i < k; ++i) {
      blas_policy::term(tasks, k, i, k, 2 * nt);
      multiply_by_mirror(tasks, Symmetry::Hermitian, 1, adjoint(a(k, i)), 1, a(i, i));
      for (Index j = 0; j < i; ++j) multiply(tasks, 1, adjoint(a(k, i)), a(k, j), 1, a(i, j));
    }
    tasks.order(2 * nt + k);
    for (Index j = 0; j < k; ++j) {
      tile::trmm(tasks, Side::Left, Uplo::Upper, Diag::NonUnit, 1, adjoint(a(k, k)), a(k, j));
    }
    tile::lauum(tasks, a(k, k));
    tasks.end_step();
  }
}

// Calls `update(tasks, a)` on A's triangle, in square tiles.
template <Scalar T>
void on_triangle(Sequence& sequence, const Signature& call, Uplo uplo, const Matrix<T>& a,
                 auto update) {
  require_triangle("A", uplo, a);
  Tasks tasks(sequence, call, {{a, uplo}});
  with_square_tiles(tasks, uplo, a, [&](const Matrix<T>& square) { update(tasks, square); });
}

}  // namespace
}  // namespace detail

template <Scalar T>
void async::trtri(Sequence& sequence, Uplo uplo, Diag diag, Matrix<T> a) {
  const detail::Caller caller(__func__);
  using namespace detail;
  on_triangle(sequence, {"trtri", diag}, uplo, a,
              [=](Tasks& tasks, const Matrix<T>& a) { invert(tasks, uplo, diag, a); });
}

template <Scalar T>
void async::lauum(Sequence& sequence, Uplo uplo, Matrix<T> a) {
  const detail::Caller caller(__func__);
  using namespace detail;
  on_triangle(sequence, "lauum", uplo, a, [=](Tasks& tasks, const Matrix<T>& a) {
    square_lower(tasks, uplo == Uplo::Lower ? a : adjoint(a));
  });
}

template <Scalar T>
void async::potri(Sequence& sequence, Uplo uplo, Matrix<T> a) {
  const detail::Caller caller(__func__);
  using namespace detail;
  on_triangle(sequence, "potri", uplo, a, [=](Tasks& tasks, const Matrix<T>& a) {
    tasks.expect<T>(1.0 / 3, a.rows(), a.rows(), a.rows());
    // Also for an upper factor: with L^-1 L - I small, the inverse's residual is far smaller.
    const Matrix<T> lower = uplo == Uplo::Lower ? a : adjoint(a);
    invert(tasks, Uplo::Lower, Diag::NonUnit, lower);
    square_lower(tasks, lower);
  });
}

template <Scalar T>
void async::poinv(Sequence& sequence, Uplo uplo, Matrix<T> a) {
  const detail::Caller caller(__func__);
  potrf(sequence, uplo, a);
  potri(sequence, uplo, a);
}

ANOLE_INSTANTIATE(async::trtri);
ANOLE_INSTANTIATE(async::lauum);
ANOLE_INSTANTIATE(async::potri);
ANOLE_INSTANTIATE(async::poinv);

template <Scalar T>
Index trtri(Uplo uplo, Diag diag, const Matrix<T>& a, CallOptions options) {
  const detail::Caller caller(__func__);
  const auto invert = [&](Sequence& s) { async::trtri(s, uplo, diag, a); };
  if (diag == Diag::Unit) return detail::blocking(a, invert, options);
  detail::require_triangle("A", uplo, a);
  Sequence sequence(a, options);
  return detail::invert_unless_singular(sequence, uplo, a, invert);
}

template <Scalar T>
Index potri(Uplo uplo, const Matrix<T>& a, CallOptions options) {
  const detail::Caller caller(__func__);
  detail::require_triangle("A", uplo, a);
  Sequence sequence(a, options);
  return detail::invert_unless_singular(sequence, uplo, a,
                                        [&](Sequence& s) { async::potri(s, uplo, a); });
}

ANOLE_INSTANTIATE(trtri);
template <Scalar T>
using Potri = Index(Uplo, const Matrix<T>&, CallOptions);
ANOLE_INSTANTIATE_OVERLOAD(Potri, potri);

}  // namespace anole
