// trtri, lauum, potri and poinv. Their stages come after potrf's, and lauum's after trtri's, so
// that in a chain each fills the gaps that the one before leaves. Neither needs to flush: every
// tile that a step reads is written soon after, which drops its copies.
#include "compute/codelets/inverse.hpp"

#include <anole/cholesky.hpp>

#include "compute/checks.hpp"
#include "compute/codelets/rank_k.hpp"
#include "compute/codelets/trmm.hpp"
#include "compute/codelets/trsm.hpp"
#include "compute/conform.hpp"
#include "compute/product.hpp"

namespace anole {
namespace detail {
namespace {

// Step k completes row k of the inverse. A diagonal tile is unchanged until it is inverted, so a
// zero in it is found whatever came before.
template <Scalar T>
void invert_lower(Tasks& tasks, Diag diag, const Matrix<T>& a) {
  const Index nt = a.nt();
  tasks.expect<T>(1.0 / 6, a.rows(), a.rows(), a.rows());
  for (Index k = 0; k < nt; ++k) {
    for (Index i = k + 1; i < nt; ++i) {
      tasks.order(nt + k, i - k);
      tile::trsm(tasks, Side::Right, Uplo::Lower, diag, -1, a(k, k), a(i, k));
      tasks.order(nt + tasks.due(k, i), k);
      for (Index j = 0; j < k; ++j) multiply(tasks, 1, a(i, k), a(k, j), 1, a(i, j));
    }
    tasks.order(nt + k);
    for (Index j = 0; j < k; ++j)
      tile::trsm(tasks, Side::Left, Uplo::Lower, diag, 1, a(k, k), a(k, j));
    tile::trtri(tasks, diag, a(k, k), a.row_start(k));
    tasks.end_step();
  }
}

// L^H L. Step k adds the products of row k. A single rank finishes the result row by row.
template <Scalar T>
void square_lower(Tasks& tasks, const Matrix<T>& a) {
  const Index nt = a.nt();
  tasks.expect<T>(1.0 / 6, a.rows(), a.rows(), a.rows());
  const bool alone = tasks.engine().machine().ranks == 1;
  for (Index k = 0; k < nt; ++k) {
    for (Index i = 0; i < k; ++i) {
      tasks.order(2 * nt + (alone ? i : k), alone ? k : 0);
      tile::rank_k<Symmetry::Hermitian>(tasks, Uplo::Lower, 1, adjoint(a(k, i)), 1, a(i, i));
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

// Calls `update(tasks, lower)` on A's triangle, seen as a lower one.
template <Scalar T>
void on_triangle(Sequence& sequence, const Signature& call, Uplo uplo, const Matrix<T>& a,
                 auto update) {
  require_triangle("A", uplo, a);
  Tasks tasks(sequence, call, {{a, uplo}});
  with_square_tiles(tasks, Uplo::Lower, uplo == Uplo::Lower ? a : adjoint(a),
                    [&](const Matrix<T>& lower) { update(tasks, lower); });
}

}  // namespace
}  // namespace detail

namespace async {

template <Scalar T>
void trtri(Sequence& sequence, Uplo uplo, Diag diag, Matrix<T> a) {
  detail::on_triangle(sequence, {"trtri", diag}, uplo, a,
                      [diag](detail::Tasks& tasks, const Matrix<T>& lower) {
                        detail::invert_lower(tasks, diag, lower);
                      });
}

template <Scalar T>
void lauum(Sequence& sequence, Uplo uplo, Matrix<T> a) {
  detail::on_triangle(sequence, "lauum", uplo, a, detail::square_lower<T>);
}

template <Scalar T>
void potri(Sequence& sequence, Uplo uplo, Matrix<T> a) {
  detail::on_triangle(sequence, "potri", uplo, a, [](detail::Tasks& tasks, const Matrix<T>& lower) {
    tasks.expect<T>(1.0 / 3, lower.rows(), lower.rows(), lower.rows());
    detail::invert_lower(tasks, Diag::NonUnit, lower);
    detail::square_lower(tasks, lower);
  });
}

template <Scalar T>
void poinv(Sequence& sequence, Uplo uplo, Matrix<T> a) {
  potrf(sequence, uplo, a);
  potri(sequence, uplo, a);
}

ANOLE_INSTANTIATE(trtri);
ANOLE_INSTANTIATE(lauum);
ANOLE_INSTANTIATE(potri);
ANOLE_INSTANTIATE(poinv);

}  // namespace async
}  // namespace anole
