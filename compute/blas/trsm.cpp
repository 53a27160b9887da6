#include "compute/blas/trsm.hpp"

#include <anole/blas.hpp>

#include "compute/blas/substitution.hpp"
#include "compute/blas/triangular.hpp"

namespace anole {
namespace detail {
namespace {

template <Scalar T>
void solve_left(Tasks& tasks, Uplo uplo, Diag diag, T alpha, const Matrix<T>& a,
                const Matrix<T>& b) {
  substitute(tasks, uplo, alpha, a, b, b,
             [&](T factor, const auto& akk, const auto& bkj, const auto& /*same*/) {
               tile::trsm(tasks, Side::Left, uplo, diag, factor, akk, bkj);
             });
}

}  // namespace
}  // namespace detail

template <Scalar T>
void async::trsm(Sequence& sequence, Side side, Uplo uplo, Diag diag, Value<T> alpha, Matrix<T> a,
                 Matrix<T> b) {
  const detail::Caller caller(__func__);
  detail::with_triangle_on_left(sequence, "trsm", side, uplo, diag, alpha, a, b,
                                detail::solve_left<T>);
}

ANOLE_INSTANTIATE(async::trsm);

}  // namespace anole
