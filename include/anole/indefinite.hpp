// Hermitian and symmetric matrices that need not be definite: P A P^T = L T L^H, by Aasen's method.
// L is unit lower triangular, with no element above 1, and T is block tridiagonal. For a complex
// symmetric A, read L^T. These routines block.
//
// <anole/anole.hpp> says what is collective and what is thrown.
#pragma once

#include <anole/sequence.hpp>

namespace anole {

namespace detail {
template <Scalar T>
struct Aasen;
}

/// The factors, and a copy of A; together as large as A, and 7 tile rows. It starts empty, and
/// each factorization replaces its contents. It is a cheap handle.
template <Scalar T>
class Ldl {
  friend detail::Aasen<T>;
  std::shared_ptr<const detail::Aasen<T>> factors_;
};

/// Factors the Hermitian A, from its `uplo` triangle. A positive result says that A is singular;
/// the factors then serve `inertia` alone. A matrix that holds Inf or NaN is refused with an Error.
///
/// Reads A (n x n). Writes `factors`.
template <Scalar T>
ANOLE_API Index hetrf(Uplo uplo, Matrix<T> a, Ldl<T>& factors, CallOptions options = {});

/// The same for a symmetric A.
template <Scalar T>
ANOLE_API Index sytrf(Uplo uplo, Matrix<T> a, Ldl<T>& factors, CallOptions options = {});

/// Solves A X = B for either kind, with one step of refinement. X replaces B.
///
/// Reads `factors`. Updates B (n x nrhs).
template <Scalar T>
ANOLE_API void hetrs(const Ldl<T>& factors, Matrix<T> b, CallOptions options = {});

/// As gecon, for either kind, given the one norm of A.
template <Scalar T>
ANOLE_API Real<T> hecon(const Ldl<T>& factors, Real<T> anorm);

/// How many eigenvalues have each sign.
struct Inertia {
  Index negative = 0, zero = 0, positive = 0;
  bool operator==(const Inertia&) const = default;
};

/// That of a Hermitian or real A. An eigenvalue that is within the rounding errors of zero, next to
/// A's norm, may count as any of the three.
template <Scalar T>
ANOLE_API Inertia inertia(const Ldl<T>& factors, CallOptions options = {});

}  // namespace anole
