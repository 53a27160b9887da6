// Solvers that factor in single precision, on a GPU's tensor cores if there is one, and refine the
// solution in double precision. They decide on the host, so they block; every rank gets the same
// result. docs/guides/solve-in-mixed-precision.md says when they pay.
//
// <anole/anole.hpp> says what is collective, what blocks and what is thrown.
#pragma once

#include <anole/lu.hpp>

namespace anole {

/// The precisions d and z.
template <class T>
concept DoublePrecision = Scalar<T> && std::same_as < Real<T>,
double > ;

/// Why A was factored in double precision after all. The values are those of LAPACK's ITER.
enum class Fallback {
  None = 0,
  /// B has over 128 columns or 2^26 elements, A is out of core, or memory is too small.
  Declined = -1,
  NotFinite = -2,            ///< A or B holds Inf or NaN, or A's norm is not a normal number.
  FactorizationFailed = -3,  ///< In single precision, A is singular or not positive definite.
  NoConvergence = -31,       ///< The refinement broke down, or needed more than 30 steps.
};

/// How a mixed-precision solve went.
struct Refinement {
  Index info = 0;      ///< Of the factorization in double precision. Unless 0, X is left alone.
  int iterations = 0;  ///< The steps after the first solve, for the column that took most.
  Fallback fallback = Fallback::None;
};

/// Solves A X = B for a Hermitian positive definite A, given by its `uplo` triangle: LAPACK's
/// dsposv and zcposv. Without a fallback, A is left alone, and each column meets
/// |b - A x| <= sqrt(n) 2^-53 |A| |x| in the infinity norm. After one, A is as potrf leaves it.
/// X may be B.
///
/// Reads B (n x nrhs). May update A (n x n). Writes X (n x nrhs).
template <DoublePrecision T>
ANOLE_API Refinement mixed_posv(Uplo uplo, const Matrix<T>& a, const Matrix<T>& b,
                                const Matrix<T>& x);

/// Likewise for a general A: LAPACK's dsgesv and zcgesv. `pivots` gets those of the factorization
/// that was used. After a fallback, A is as getrf leaves it.
///
/// Reads B (n x nrhs). May update A (n x n). Writes X (n x nrhs).
template <DoublePrecision T>
ANOLE_API Refinement mixed_gesv(const Matrix<T>& a, Pivots& pivots, const Matrix<T>& b,
                                const Matrix<T>& x);

}  // namespace anole
