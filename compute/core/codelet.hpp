// What every codelet uses. runtime/codelet.hpp says what a codelet is.
#pragma once

#include <anole/matrix.hpp>
#include <array>

#include "coreblas/options.hpp"
#include "coreblas/random.hpp"
#include "coreblas/scalar.hpp"
#include "runtime/codelet.hpp"

namespace anole::detail {

using clblas::Block;
using runtime::Access;
using runtime::Shape;
using enum runtime::Access;

/// How BLAS is to read a view. One that is conjugated but not transposed has no Op: see `conform`.
inline Op op(const MatrixBase& a) {
  return !a.transposed() ? Op::NoTrans : a.conjugated() ? Op::ConjTrans : Op::Trans;
}

/// The triangle of the stored tile that is the `uplo` triangle of the view.
inline Uplo stored(Uplo uplo, const MatrixBase& a) { return a.transposed() ? flip(uplo) : uplo; }

/// The adjoint or the transpose, whichever leaves a matrix of this kind unchanged.
template <Scalar T>
Matrix<T> mirror(Symmetry kind, const Matrix<T>& a) {
  return kind == Symmetry::Hermitian ? adjoint(a) : transpose(a);
}

}  // namespace anole::detail
