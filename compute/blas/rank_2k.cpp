// her2k and syr2k.
#include "compute/blas/rank_2k.hpp"

#include <anole/blas.hpp>

#include "compute/blas/policy.hpp"
#include "compute/core/checks.hpp"
#include "compute/core/conform.hpp"
#include "compute/core/product.hpp"

namespace anole {
namespace detail {
namespace {

// A single rank finishes C row by row, and so needs A and B a row at a time.
template <Symmetry Kind, Scalar T>
void update_lower(Tasks& tasks, T alpha, const Matrix<T>& a, const Matrix<T>& b, T beta,
                  const Matrix<T>& c) {
  const T mirrored = Kind == Symmetry::Hermitian ? conjugate(alpha) : alpha;
  for (Index k = 0; k < a.nt(); ++k, beta = 1) {
    for (Index i = 0; i < c.mt(); ++i) {
      blas_policy::term(tasks, k, i, k);
      tile::rank_2k<Kind>(tasks, Uplo::Lower, alpha, a(i, k), b(i, k), beta, c(i, i));
      for (Index j = 0; j < i; ++j) {
        multiply(tasks, alpha, a(i, k), mirror(Kind, b(j, k)), beta, c(i, j));
        multiply(tasks, mirrored, b(i, k), mirror(Kind, a(j, k)), 1, c(i, j));
      }
    }
    tasks.flush(tile_cols(a, k, k + 1));
    tasks.flush(tile_cols(b, k, k + 1));
    tasks.end_step();
  }
}

template <Symmetry Kind, Scalar T>
void rank_2k(Sequence& sequence, Uplo uplo, T alpha, Matrix<T> a, Matrix<T> b, T beta,
             Matrix<T> c) {
  require_triangle("C", uplo, c);
  require_size("op(A)", a, c.rows(), a.cols());
  require_size("op(B)", b, a.rows(), a.cols());
  Tasks tasks(sequence, {Kind == Symmetry::Hermitian ? "her2k" : "syr2k", alpha, beta},
              {a, b, {c, uplo}});
  if (alpha == T{0} || a.cols() == 0) {
    return scale(tasks, uplo, beta, c, Kind == Symmetry::Hermitian);
  }
  tasks.expect<T>(1, c.rows(), c.cols(), a.cols());
  blas_policy::choose_route(tasks, Uplo::General, a, transpose(b), blas_policy::long_side, a, b, c);
  if (uplo == Uplo::Upper) c = mirror(Kind, c);

  with_square_tiles(tasks, Uplo::Lower, c, [&](const Matrix<T>& c) {
    a = conform_with_mirror<Kind>(tasks, a, rows_of(c), cols_of(a), c);
    b = conform_like(tasks, b, rows_of(c), cols_of(a), a, c);
    update_lower<Kind>(tasks, alpha, a, b, beta, c);
  });
}

}  // namespace
}  // namespace detail

template <Scalar T>
void async::her2k(Sequence& sequence, Uplo uplo, Value<T> alpha, Matrix<T> a, Matrix<T> b,
                  Real<T> beta, Matrix<T> c) {
  const detail::Caller caller(__func__);
  detail::rank_2k<Symmetry::Hermitian, T>(sequence, uplo, alpha, a, b, beta, c);
}

template <Scalar T>
void async::syr2k(Sequence& sequence, Uplo uplo, Value<T> alpha, Matrix<T> a, Matrix<T> b,
                  Value<T> beta, Matrix<T> c) {
  const detail::Caller caller(__func__);
  detail::rank_2k<Symmetry::Symmetric, T>(sequence, uplo, alpha, a, b, beta, c);
}

ANOLE_INSTANTIATE(async::her2k);
ANOLE_INSTANTIATE(async::syr2k);

}  // namespace anole
