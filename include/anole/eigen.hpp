// Eigenvalues of Hermitian matrices, singular values, and the polar decomposition.
//
// These routines block, except async::hegst. Every rank gives room for the values, and gets the
// same ones; vectors stay distributed. Except in hegst, a matrix that holds Inf or NaN is refused
// with an Error. A result other than 0 says that an iteration has not converged, unless the routine
// gives it another meaning.
//
// <anole/anole.hpp> says what is collective, what blocks and what is thrown.
#pragma once

#include <anole/sequence.hpp>
#include <cstdint>
#include <span>
#include <vector>

namespace anole {

/// Whether to compute the eigenvectors as well as the values.
enum class Job { Values = 301, Vectors = 302 };

/// Sets `w` to the eigenvalues of A, in rising order, from its `uplo` triangle. With Job::Vectors,
/// the orthonormal eigenvectors replace A; otherwise A is left as it is.
///
/// Reads or updates A (n x n). Writes n places of `w`.
template <Scalar T>
ANOLE_API Index heevd(Job job, Uplo uplo, Matrix<T> a, std::span<Real<T>> w,
                      CallOptions options = {});

/// As heevd, for as many eigenvalues as `w` has places, from place `first` on, counted from 0.
/// Their vectors go to Z, unless that has no columns. A is left as it is, except where Z is a view
/// of it.
///
/// Reads A (n x n). Writes `w`, and Z (n x the size of `w`).
template <Scalar T>
ANOLE_API Index heevdx(Uplo uplo, Matrix<T> a, Index first, std::span<Real<T>> w, Matrix<T> z,
                       CallOptions options = {});

/// Some consecutive eigenvalues, in rising order, and their vectors.
template <Scalar T>
struct Eigenpairs {
  Index info;   ///< Unless it is 0, there are none.
  Index first;  ///< How many eigenvalues come before these.
  std::vector<Real<T>> values;
  Matrix<T> vectors;  ///< A new matrix on A's grid. With Job::Values, it has no columns.
};

/// As heevd, for the eigenvalues above `low` and up to `high`. Either may be infinite.
///
/// Reads A (n x n).
template <Scalar T>
ANOLE_API Eigenpairs<T> heevdx(Job job, Uplo uplo, Matrix<T> a, Real<T> low, Real<T> high,
                               CallOptions options = {});

/// A = Q T Q^H, where the real T has the diagonal `d`, and `e` beside it. Q is formed unless it has
/// no columns, and may be A; otherwise A is left as it is.
///
/// Reads A (n x n). Writes n places of `d`, n - 1 of `e`, and Q (n x n).
template <Scalar T>
ANOLE_API void hetrd(Uplo uplo, Matrix<T> a, std::span<Real<T>> d, std::span<Real<T>> e,
                     Matrix<T> q, CallOptions options = {});

/// The generalized problems, with a positive definite B. The values are LAPACK's `itype`.
enum class Pencil {
  AxBx = 1,  ///< A x = lambda B x
  ABx = 2,   ///< A B x = lambda x
  BAx = 3,   ///< B A x = lambda x
};

/// Whether B is the matrix itself, or potrf's factor of it.
enum class Given { Matrix, Factor };

namespace async {
/// Reduces the problem to a standard one, in A's `uplo` triangle. B holds potrf's factor.
///
/// Reads B (n x n). Updates A (n x n).
template <Scalar T>
ANOLE_API void hegst(Sequence& sequence, Pencil pencil, Uplo uplo, Matrix<T> a, Matrix<T> b);
}  // namespace async

/// The same, blocking.
template <Scalar T>
void hegst(Pencil pencil, Uplo uplo, const Matrix<T>& a, const Matrix<T>& b,
           CallOptions options = {}) {
  detail::blocking(
      a, [&](Sequence& s) { async::hegst(s, pencil, uplo, a, b); }, options);
}

/// As heevd, for the generalized problem. The vectors are normalized as LAPACK's are; without them,
/// A's triangle is destroyed. B's factor replaces B. If B is not positive definite, the result is n
/// plus potrf's info, and A is left as it is.
///
/// Updates A (n x n), and B (n x n) unless it is given as a factor. Writes n places of `w`.
template <Scalar T>
ANOLE_API Index hegvd(Pencil pencil, Job job, Uplo uplo, Matrix<T> a, Matrix<T> b,
                      std::span<Real<T>> w, Given given = Given::Matrix, CallOptions options = {});

/// As hegvd, for the eigenvalues that heevdx would take. A's triangle is destroyed, and Z may be a
/// view of A.
///
/// Updates A and B as hegvd does. Writes `w`, and Z (n x the size of `w`) unless it has no columns.
template <Scalar T>
ANOLE_API Index hegvdx(Pencil pencil, Uplo uplo, Matrix<T> a, Matrix<T> b, Index first,
                       std::span<Real<T>> w, Matrix<T> z, Given given = Given::Matrix,
                       CallOptions options = {});

/// The same, for the eigenvalues above `low` and up to `high`.
template <Scalar T>
ANOLE_API Eigenpairs<T> hegvdx(Pencil pencil, Job job, Uplo uplo, Matrix<T> a, Matrix<T> b,
                               Real<T> low, Real<T> high, Given given = Given::Matrix,
                               CallOptions options = {});

/// A = U S V^H for an m x n A, which is left as it is. `s` gets the min(m, n) singular values, in
/// falling order. U has m columns, min(m, n), or none; V^H has n rows, min(m, n), or none.
///
/// Reads A. Writes `s`, U (which has m rows) and V^H (which has n columns).
template <Scalar T>
ANOLE_API Index gesvd(Matrix<T> a, std::span<Real<T>> s, Matrix<T> u, Matrix<T> vh,
                      CallOptions options = {});

/// The singular values alone.
template <Scalar T>
Index singular_values(const Matrix<T>& a, std::span<Real<T>> s, CallOptions options = {}) {
  return gesvd(a, s, a.view(0, 0, 0, 0), a.view(0, 0, 0, 0), options);
}

/// How gesvdr samples A. More of the first two serves a spectrum that falls slowly.
struct Sketch {
  Index oversampling = 16;  ///< Vectors beyond the k that are wanted.
  int iterations = 4;       ///< Each takes two more products with A.
  std::uint64_t seed = 0x67657376647200;
};

/// How good gesvdr's result is, if `info` is 0.
struct Truncation {
  Index info;
  /// The longest A v - s u among the triplets. Each value is that close to a singular value of A.
  double residual;
  /// The 2-norm of A - U S V^H, up to 10% too low. No matrix of rank k has less than singular value
  /// k + 1, and each value is at most this norm below the singular value of its place.
  double error;
};

/// Approximates the k largest singular values, where `s` has k places, and their vectors, by a
/// randomized method. U may have no columns, and V^H no rows.
///
/// Reads A (m x n). Writes `s`, U (m x k) and V^H (k x n).
template <Scalar T>
ANOLE_API Truncation gesvdr(Matrix<T> a, std::span<Real<T>> s, Matrix<T> u, Matrix<T> vh,
                            Sketch sketch = {}, CallOptions options = {});

/// The outcome of `polar`, and the number of its steps by each factorization.
struct PolarSteps {
  Index info = 0;
  int qr = 0, cholesky = 0;
};

/// A = U H, where H is Hermitian and semidefinite. U has orthonormal columns, or rows if A is wide,
/// and replaces A. H is set in full, unless it has no columns. If `info` is not 0, both are left
/// alone.
///
/// Updates A (m x n). Writes H (n x n).
template <Scalar T>
ANOLE_API PolarSteps polar(Matrix<T> a, Matrix<T> h, CallOptions options = {});

}  // namespace anole
