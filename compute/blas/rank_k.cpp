// herk and syrk.
#include <anole/blas.hpp>

#include "compute/blas/inner_split.hpp"
#include "compute/core/checks.hpp"
#include "compute/core/conform.hpp"
#include "compute/core/outer_product.hpp"
#include "compute/core/product.hpp"

namespace anole {
namespace detail {
namespace {

template <Symmetry Kind, Scalar T>
void update_lower(Tasks& tasks, T alpha, const Matrix<T>& a, T beta, const Matrix<T>& c) {
  for (Index k = 0; k < a.nt(); ++k, beta = 1) {
    const Matrix<T> panel = tile_cols(a, k, k + 1);
    const auto update = [&](Index j, Index i) {
      if (i == j) return multiply_by_mirror(tasks, Kind, alpha, a(j, k), beta, c(j, j));
      multiply(tasks, alpha, a(i, k), mirror(Kind, a(j, k)), beta, c(i, j));
    };
    // Of the transpose, so as to go column by column.
    for_each_update(tasks.order(k), Uplo::Upper, panel, transpose(panel), transpose(c), update);
    tasks.flush(panel);
    tasks.end_step();
  }
}

template <Symmetry Kind, Scalar T>
void rank_k(Sequence& sequence, Uplo uplo, T alpha, Matrix<T> a, T beta, Matrix<T> c) {
  require_triangle("C", uplo, c);
  require_size("op(A)", a, c.rows(), a.cols());
  Tasks tasks(sequence, {Kind == Symmetry::Hermitian ? "herk" : "syrk", alpha, beta},
              {a, {c, uplo}});
  if (alpha == T{0} || a.cols() == 0) {
    return scale(tasks, uplo, beta, c, Kind == Symmetry::Hermitian);
  }
  tasks.expect<T>(0.5, c.rows(), c.cols(), a.cols());
  blas_policy::choose_route(tasks, Uplo::General, a, transpose(a),
                            blas_policy::long_side_of_gemm<T>, a, c);
  if (uplo == Uplo::Upper) c = mirror(Kind, c);

  const Axis own = square_side(tasks, c);
  const Axis side = blas_policy::shared_side(rows_of(a), own, a.cols(), c.cols());
  with_tiles(tasks, Uplo::Lower, c, side, side, [&](const Matrix<T>& c) {
    a = conform_with_mirror<Kind>(tasks, a, side, cols_of(a), c);
    split_inner(tasks, Uplo::Lower, a.nt(), beta, c, [&](Index first, Index end, T beta, auto& c) {
      update_lower<Kind>(tasks, alpha, tile_cols(a, first, end), beta, c);
    });
  });
}

}  // namespace
}  // namespace detail

template <Scalar T>
void async::herk(Sequence& sequence, Uplo uplo, Real<T> alpha, Matrix<T> a, Real<T> beta,
                 Matrix<T> c) {
  const detail::Caller caller(__func__);
  detail::rank_k<Symmetry::Hermitian, T>(sequence, uplo, alpha, a, beta, c);
}

template <Scalar T>
void async::syrk(Sequence& sequence, Uplo uplo, Value<T> alpha, Matrix<T> a, Value<T> beta,
                 Matrix<T> c) {
  const detail::Caller caller(__func__);
  detail::rank_k<Symmetry::Symmetric, T>(sequence, uplo, alpha, a, beta, c);
}

ANOLE_INSTANTIATE(async::herk);
ANOLE_INSTANTIATE(async::syrk);

}  // namespace anole
