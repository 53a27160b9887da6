// The 2-norm of a matrix that is known by its products with vectors.
#pragma once

#include <anole/elementwise.hpp>
#include <anole/norms.hpp>
#include <functional>

#include "compute/core/normalizer.hpp"

namespace anole::detail {

/// `matrix` is `factor` A, whose products neither overflow nor lose digits. It is A itself unless A
/// is extreme. `largest` is A's max norm.
template <Scalar T>
struct InRange {
  InRange(Sequence& s, const Matrix<T>& a, Real<T> largest) : matrix(a) {
    const Real<T> needed = normalizer(largest);
    if (std::abs(std::ilogb(needed)) < std::numeric_limits<Real<T>>::max_exponent / 8) return;
    factor = needed;
    matrix = in_square_tiles(a, a.rows(), a.cols());
    async::geadd(s, factor, a, 0, matrix);
  }

  Real<T> factor = 1;
  Matrix<T> matrix;
};

/// Submits y = M x + beta y, or the same with M^H.
template <Scalar T>
using Operator = std::function<void(Trans trans, const Matrix<T>& x, T beta, const Matrix<T>& y)>;

/// genm2 of an M that has the shape of `like`, and whose vectors are cut as its sides are.
template <Scalar T>
double lanczos_norm(Sequence& s, const Matrix<T>& like, const Operator<T>& product,
                    double tolerance);

}  // namespace anole::detail
