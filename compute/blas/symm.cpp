// hemm and symm.
#include "compute/blas/symm.hpp"

#include <anole/blas.hpp>

#include "compute/blas/policy.hpp"
#include "compute/core/checks.hpp"
#include "compute/core/conform.hpp"
#include "compute/core/product.hpp"

namespace anole {
namespace detail {
namespace {

// The tile C = alpha A(i, k) B + beta C, where only A's lower triangle is stored.
template <Symmetry Kind, Scalar T>
void term(Tasks& tasks, T alpha, const Matrix<T>& a, Index i, Index k, const Matrix<T>& b, T beta,
          const Matrix<T>& c, Site site) {
  if (i != k)
    return multiply(tasks, alpha, i > k ? a(i, k) : mirror(Kind, a(k, i)), b, beta, c, site);
  tile::symm<Kind>(tasks, site == Site::Output ? at_output : a.owner(k, k), alpha, a(k, k), b, beta,
                   c);
}

// Panels of A and B travel to C.
template <Symmetry Kind, Scalar T>
void keep_c(Tasks& tasks, T alpha, const Matrix<T>& a, const Matrix<T>& b, T beta,
            const Matrix<T>& c) {
  for (Index k = 0; k < a.nt(); ++k, beta = 1) {
    for (Index j = 0; j < c.nt(); ++j) {
      for (Index i = 0; i < c.mt(); ++i) {
        blas_policy::term(tasks, k, j, i);
        term<Kind>(tasks, alpha, a, i, k, b(k, j), beta, c(i, j), Site::Output);
      }
    }
    tasks.flush(tile_cols(a, k, k + 1));
    tasks.flush(tile_rows(a, k, k + 1));
    tasks.flush(tile_rows(b, k, k + 1));
    tasks.end_step();
  }
}

// Columns of B travel to A, and partial tiles of C travel back.
template <Symmetry Kind, Scalar T>
void keep_a(Tasks& tasks, T alpha, const Matrix<T>& a, const Matrix<T>& b, T beta,
            const Matrix<T>& c) {
  for (Index j = 0; j < c.nt(); ++j) {
    for (Index i = 0; i < c.mt(); ++i) {
      tasks.order(j, i);
      scale(tasks, Uplo::General, beta, c(i, j));
      for (Index k = 0; k < a.nt(); ++k) {
        term<Kind>(tasks, alpha, a, i, k, b(k, j), T{1}, c(i, j), Site::LeftFactor);
      }
      tasks.flush(c(i, j));
    }
    tasks.flush(tile_cols(b, j, j + 1));
    tasks.end_step();
  }
}

template <Symmetry Kind, Scalar T>
void symm(Sequence& sequence, Side side, Uplo uplo, T alpha, Matrix<T> a, Matrix<T> b, T beta,
          Matrix<T> c) {
  require_triangle("A", uplo, a);
  const Index order = side == Side::Left ? c.rows() : c.cols();
  require_size("A", a, order, order);
  require_size("B", b, c.rows(), c.cols());
  if (side == Side::Right) {
    return symm<Kind>(sequence, Side::Left, flip(uplo), alpha, transpose(a), transpose(b), beta,
                      transpose(c));
  }
  const GemmAlgorithm asked = gemm_algorithm();
  Tasks tasks(sequence, {Kind == Symmetry::Hermitian ? "hemm" : "symm", alpha, beta},
              {{a, uplo}, b, c});
  if (alpha == T{0} || c.cols() == 0) return scale(tasks, Uplo::General, beta, c);
  tasks.expect<T>(1, c.rows(), c.cols(), a.cols());
  blas_policy::choose_route(tasks, uplo, a, b, blas_policy::long_side, a, b, c);
  if (uplo == Uplo::Upper) a = mirror(Kind, a);

  const Site site = blas_policy::symm(tasks, asked, a, c);
  if (tasks.engine().communicator().rank() == 0) {
    remark("{} keeps {} in place", Symm<T, Kind>::name, site == Site::Output ? 'C' : 'A');
  }
  with_rows_of(tasks, a, c, [&](const Matrix<T>& c) {
    a = conform_with_mirror<Kind>(tasks, a, rows_of(c), rows_of(c), c, Uplo::Lower);
    b = conform_like(tasks, b, rows_of(c), cols_of(c), c, c);
    (site == Site::Output ? keep_c<Kind, T> : keep_a<Kind, T>)(tasks, alpha, a, b, beta, c);
  });
}

}  // namespace
}  // namespace detail

template <Scalar T>
void async::hemm(Sequence& sequence, Side side, Uplo uplo, Value<T> alpha, Matrix<T> a, Matrix<T> b,
                 Value<T> beta, Matrix<T> c) {
  const detail::Caller caller(__func__);
  detail::symm<Symmetry::Hermitian, T>(sequence, side, uplo, alpha, a, b, beta, c);
}

template <Scalar T>
void async::symm(Sequence& sequence, Side side, Uplo uplo, Value<T> alpha, Matrix<T> a, Matrix<T> b,
                 Value<T> beta, Matrix<T> c) {
  const detail::Caller caller(__func__);
  detail::symm<Symmetry::Symmetric, T>(sequence, side, uplo, alpha, a, b, beta, c);
}

ANOLE_INSTANTIATE(async::hemm);
ANOLE_INSTANTIATE(async::symm);

}  // namespace anole
