// potrs and posv.
#include <anole/blas.hpp>
#include <anole/cholesky.hpp>

#include "compute/core/checks.hpp"
#include "compute/core/conform.hpp"

namespace anole {
namespace {

// B is checked before A is overwritten.
void check_system(Sequence& sequence, Uplo uplo, const MatrixBase& a, const MatrixBase& b) {
  detail::require_triangle("A", uplo, a);
  detail::require_size("B", b, a.rows(), b.cols());
  detail::Tasks::admit(sequence, "Cholesky solve", {{a, uplo}, b});
}

}  // namespace

template <Scalar T>
void async::potrs(Sequence& sequence, Uplo uplo, Matrix<T> a, Matrix<T> b) {
  const detail::Caller caller(__func__);
  check_system(sequence, uplo, a, b);
  a = detail::safe_from(sequence, uplo, a, b);
  const Matrix<T> lower = uplo == Uplo::Lower ? a : adjoint(a);
  trsm(sequence, Side::Left, Uplo::Lower, Diag::NonUnit, 1, lower, b);
  trsm(sequence, Side::Left, Uplo::Upper, Diag::NonUnit, 1, adjoint(lower), b);
}

template <Scalar T>
void async::posv(Sequence& sequence, Uplo uplo, Matrix<T> a, Matrix<T> b) {
  const detail::Caller caller(__func__);
  check_system(sequence, uplo, a, b);
  detail::require_separate(uplo, a, b);
  potrf(sequence, uplo, a);
  potrs(sequence, uplo, a, b);
}

ANOLE_INSTANTIATE(async::potrs);
ANOLE_INSTANTIATE(async::posv);

template <Scalar T>
Index posv(Uplo uplo, const Matrix<T>& a, const Matrix<T>& b, CallOptions options) {
  const detail::Caller caller(__func__);
  Sequence sequence(a, options);
  check_system(sequence, uplo, a, b);
  detail::require_separate(uplo, a, b);
  const Index info = potrf(uplo, a, options);
  if (info == 0) potrs(uplo, a, b, options);
  return info;
}

template <Scalar T>
using Posv = Index(Uplo, const Matrix<T>&, const Matrix<T>&, CallOptions);
ANOLE_INSTANTIATE_OVERLOAD(Posv, posv);

}  // namespace anole
