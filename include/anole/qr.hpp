// QR and LQ factorizations, and least squares. A may have any shape.
//
// A factorization leaves R or L in A's triangle, and Householder vectors in the rest of A. Those
// and a `Reflectors` object make up Q, which is square. LQ is QR on `adjoint(A)`.
//
// <anole/anole.hpp> says what is collective, what blocks and what is thrown.
#pragma once

#include <anole/lu.hpp>
#include <memory>
#include <span>

namespace anole {

namespace detail {
template <Scalar T>
struct Panels;
}

/// The part of Q that does not fit in A. It starts empty, and each factorization replaces its
/// contents. It is a cheap handle, and may be destroyed while calls that use it are in flight.
template <Scalar T>
class Reflectors {
  friend detail::Panels<T>;
  std::shared_ptr<const detail::Panels<T>> panels_;
};

/// Whether to multiply by Q or by Q^H.
enum class Apply { Q, Adjoint };

namespace async {

/// Factors A = Q R, in place.
///
/// Updates A (m x n). Writes `t`.
template <Scalar T>
ANOLE_API void geqrf(Sequence& sequence, Matrix<T> a, Reflectors<T>& t);

/// C = Q C (Left) or C Q (Right), or the same with Q^H. A is geqrf's result, or its first k columns
/// for the Q of those columns alone. R is not used.
///
/// Reads A (m x k for Left, n x k for Right) and `t`. Updates C (m x n).
template <Scalar T>
ANOLE_API void unmqr(Sequence& sequence, Side side, Apply apply, Matrix<T> a,
                     const Reflectors<T>& t, Matrix<T> c);

/// Sets `q` to the first columns of Q: it has A's rows, and at most that many columns. A is as for
/// unmqr.
///
/// Reads A (m x k) and `t`. Writes `q` (m x n, with n <= m).
template <Scalar T>
ANOLE_API void ungqr(Sequence& sequence, Matrix<T> a, const Reflectors<T>& t, Matrix<T> q);

/// LAPACK's `tau`, with which geqrf's result serves LAPACK's own routines.
///
/// Reads `t`, which goes with A (m x n). Writes `tau` (min(m, n) x 1).
template <Scalar T>
ANOLE_API void get_tau(Sequence& sequence, Matrix<T> a, const Reflectors<T>& t, Matrix<T> tau);

/// The reverse: makes `t` for the vectors and the `tau` that LAPACK's geqrf has left.
///
/// Reads A (m x k, with k <= m) below its diagonal, and `tau` (k x 1). Writes `t`.
template <Scalar T>
ANOLE_API void larft(Sequence& sequence, Matrix<T> a, Matrix<T> tau, Reflectors<T>& t);

/// Minimizes the norm of each column of A X - B, given geqrf's result for an m x n A with m >= n.
/// X replaces the first n rows of B; the rows below have the residuals' norms. `info` is the place
/// of the first zero on R's diagonal; B is then undefined.
///
/// Reads A and `t`. Updates B (m x nrhs).
template <Scalar T>
ANOLE_API void geqrs(Sequence& sequence, Matrix<T> a, const Reflectors<T>& t, Matrix<T> b);

/// Factors A = L Q, in place.
///
/// Updates A (m x n). Writes `t`.
template <Scalar T>
void gelqf(Sequence& sequence, const Matrix<T>& a, Reflectors<T>& t) {
  geqrf(sequence, adjoint(a), t);
}

/// As unmqr, for gelqf's result or its first k rows.
///
/// Reads A (k x m for Left, k x n for Right) and `t`. Updates C (m x n).
template <Scalar T>
void unmlq(Sequence& sequence, Side side, Apply apply, const Matrix<T>& a, const Reflectors<T>& t,
           const Matrix<T>& c) {
  unmqr(sequence, side, apply == Apply::Q ? Apply::Adjoint : Apply::Q, adjoint(a), t, c);
}

/// Sets `q` to the first rows of gelqf's Q: it has A's columns, and at most that many rows.
///
/// Reads A (k x n) and `t`. Writes `q` (m x n, with m <= n).
template <Scalar T>
ANOLE_API void unglq(Sequence& sequence, Matrix<T> a, const Reflectors<T>& t, Matrix<T> q);

/// The solution of A X = B with the least norm, given gelqf's result for an m x n A with m <= n.
/// `b` has n rows: B is its first m, and X replaces all. `info` is as for geqrs.
///
/// Reads A and `t`. Updates B (n x nrhs).
template <Scalar T>
ANOLE_API void gelqs(Sequence& sequence, Matrix<T> a, const Reflectors<T>& t, Matrix<T> b);

/// geqrf and geqrs if A is tall, gelqf and gelqs if it is wide; `b` has max(m, n) rows. A square A
/// is taken as tall, unless it is a transposed view. `info` is as for geqrs.
///
/// Updates A (m x n) and B (max(m, n) x nrhs). Writes `t`.
template <Scalar T>
ANOLE_API void gels(Sequence& sequence, Matrix<T> a, Reflectors<T>& t, Matrix<T> b);

}  // namespace async

// The same routines, blocking.

template <Scalar T>
void geqrf(const Matrix<T>& a, Reflectors<T>& t, CallOptions options = {}) {
  detail::blocking(
      a, [&](Sequence& s) { async::geqrf(s, a, t); }, options);
}

template <Scalar T>
void gelqf(const Matrix<T>& a, Reflectors<T>& t, CallOptions options = {}) {
  geqrf(adjoint(a), t, options);
}

template <Scalar T>
void unmqr(Side side, Apply apply, const Matrix<T>& a, const Reflectors<T>& t, const Matrix<T>& c,
           CallOptions options = {}) {
  detail::blocking(
      c, [&](Sequence& s) { async::unmqr(s, side, apply, a, t, c); }, options);
}

template <Scalar T>
void unmlq(Side side, Apply apply, const Matrix<T>& a, const Reflectors<T>& t, const Matrix<T>& c,
           CallOptions options = {}) {
  detail::blocking(
      c, [&](Sequence& s) { async::unmlq(s, side, apply, a, t, c); }, options);
}

template <Scalar T>
void ungqr(const Matrix<T>& a, const Reflectors<T>& t, const Matrix<T>& q,
           CallOptions options = {}) {
  detail::blocking(
      q, [&](Sequence& s) { async::ungqr(s, a, t, q); }, options);
}

template <Scalar T>
void unglq(const Matrix<T>& a, const Reflectors<T>& t, const Matrix<T>& q,
           CallOptions options = {}) {
  detail::blocking(
      q, [&](Sequence& s) { async::unglq(s, a, t, q); }, options);
}

template <Scalar T>
void get_tau(const Matrix<T>& a, const Reflectors<T>& t, const Matrix<T>& tau) {
  detail::blocking(tau, [&](Sequence& s) { async::get_tau(s, a, t, tau); });
}

template <Scalar T>
void larft(const Matrix<T>& a, const Matrix<T>& tau, Reflectors<T>& t, CallOptions options = {}) {
  detail::blocking(
      a, [&](Sequence& s) { async::larft(s, a, tau, t); }, options);
}

template <Scalar T>
Index geqrs(const Matrix<T>& a, const Reflectors<T>& t, const Matrix<T>& b,
            CallOptions options = {}) {
  return detail::blocking(
      b, [&](Sequence& s) { async::geqrs(s, a, t, b); }, options);
}

template <Scalar T>
Index gelqs(const Matrix<T>& a, const Reflectors<T>& t, const Matrix<T>& b,
            CallOptions options = {}) {
  return detail::blocking(
      b, [&](Sequence& s) { async::gelqs(s, a, t, b); }, options);
}

/// If `info` is positive, B is left alone. As in LAPACK, an A of zeros gives X = 0 and `info` = 0.
template <Scalar T>
ANOLE_API Index gels(const Matrix<T>& a, Reflectors<T>& t, const Matrix<T>& b,
                     CallOptions options = {});
/// The same, where Q is not needed afterwards.
template <Scalar T>
Index gels(const Matrix<T>& a, const Matrix<T>& b, CallOptions options = {}) {
  Reflectors<T> t;
  return gels(a, t, b, options);
}

// For an A of any rank. These block, and refuse a matrix that holds Inf or NaN with an Error.

/// Factors A P = Q R, in place, with the columns in an order that reveals the rank: R's diagonal
/// falls, or nearly so. `laswp(Side::Right, Direction::Forward, x, pivots)` multiplies X by P. A
/// and `t` are then as geqrf leaves them.
///
/// Updates A (m x n). Writes `t`, and n pivots.
template <Scalar T>
ANOLE_API void geqp3(Matrix<T> a, Reflectors<T>& t, Pivots& pivots, CallOptions options = {});

/// The outcome of gelsd. An `info` other than 0 is gesvd's; B is then left alone.
struct Fit {
  Index info;
  Index rank;  ///< The number of singular values that count.
};

/// Of the X that minimize each column of A X - B, finds that of least norm. B is the first m rows
/// of `b`, and X replaces the first n. If A has rank n, the rows below have the residuals' norms.
///
/// Singular values up to `rcond` times the largest count as zero. A negative `rcond` stands for
/// max(m, n) epsilon. `s` gets the values, in falling order, unless it is empty.
///
/// Reads A (m x n). Updates B (max(m, n) x nrhs). Writes min(m, n) places of `s`.
template <Scalar T>
ANOLE_API Fit gelsd(Matrix<T> a, Matrix<T> b, std::span<Real<T>> s = {}, Real<T> rcond = -1,
                    CallOptions options = {});

}  // namespace anole
