// General matrices: LU with partial pivoting, and what follows from it.
//
// `info` is LAPACK's, the same on every rank: 0, or the place, counted from 1, of the first zero on
// U's diagonal. Blocking forms return it; asynchronous ones leave it to Sequence::wait.
//
// <anole/anole.hpp> says what is collective, what blocks and what is thrown.
#pragma once

#include <anole/sequence.hpp>
#include <span>
#include <vector>

namespace anole {

namespace detail {
struct PivotTiles;
}

/// The order of a list of interchanges. Backward undoes Forward.
enum class Direction { Forward = 391, Backward = 392 };

/// A list of row interchanges: LAPACK's `ipiv`. It lives in tiles, wherever they were computed, and
/// serves matrices of any precision, tiling and distribution. Copies are cheap, and independent.
class ANOLE_API Pivots {
 public:
  /// An empty list, for getrf to replace.
  Pivots() = default;

  /// Rank 0's list, in which row k + 1 changes places with row `ipiv[k]`, counting from 1 as LAPACK
  /// does. Collective; the other ranks' lists are ignored.
  Pivots(const Context& context, std::span<const int> ipiv);

  /// The number of interchanges.
  [[nodiscard]] Index size() const;

  /// Interchanges `first` to `last` - 1 alone, counted from 0. They concern the same rows as
  /// before, and the earlier ones become idle.
  [[nodiscard]] Pivots only(Index first, Index last) const;

  /// LAPACK's `ipiv`. Waits for all tasks of the context; collective. Every rank gets the list.
  [[nodiscard]] std::vector<int> to_lapack() const;

 private:
  friend detail::PivotTiles;
  std::shared_ptr<const detail::PivotTiles> tiles_;
};

namespace async {

/// Factors A = P L U in place, for an A of any shape; L has a unit diagonal, which is not stored.
/// `pivots` is replaced at once, and later calls may use it without a wait. As in LAPACK, the
/// factorization is complete even if `info` is not 0.
///
/// Updates A (m x n). Writes min(m, n) pivots.
template <Scalar T>
ANOLE_API void getrf(Sequence& sequence, Matrix<T> a, Pivots& pivots);

/// Solves A X = B, A^T X = B or A^H X = B, given getrf's factors of A. X replaces B.
///
/// Reads A (n x n) and n pivots. Updates B (n x nrhs).
template <Scalar T>
ANOLE_API void getrs(Sequence& sequence, Trans trans, Matrix<T> a, const Pivots& pivots,
                     Matrix<T> b);

/// getrf, then getrs. If A is singular, B is undefined.
///
/// Updates A (n x n) and B (n x nrhs). Writes n pivots.
template <Scalar T>
ANOLE_API void gesv(Sequence& sequence, Matrix<T> a, Pivots& pivots, Matrix<T> b);

/// Replaces getrf's factors of A by A's inverse. If `info` is not 0, A is undefined.
///
/// Reads n pivots. Updates A (n x n).
template <Scalar T>
ANOLE_API void getri(Sequence& sequence, Matrix<T> a, const Pivots& pivots);

/// Interchanges the rows (Left) or the columns (Right) of A.
///
/// Reads the pivots, which must name rows or columns that A has. Updates A (m x n).
template <Scalar T>
ANOLE_API void laswp(Sequence& sequence, Side side, Direction direction, Matrix<T> a,
                     const Pivots& pivots);

/// Factors A = L U without interchanges, which is stable only for some matrices, such as diagonally
/// dominant ones. If `info` is not 0, A is undefined, and need not be singular.
///
/// Updates A (m x n).
template <Scalar T>
ANOLE_API void getrf_nopiv(Sequence& sequence, Matrix<T> a);

/// As getrs, given getrf_nopiv's factors.
///
/// Reads A (n x n). Updates B (n x nrhs).
template <Scalar T>
ANOLE_API void getrs_nopiv(Sequence& sequence, Trans trans, Matrix<T> a, Matrix<T> b);

/// getrf_nopiv, then getrs_nopiv. If the factorization fails, B is undefined.
///
/// Updates A (n x n) and B (n x nrhs).
template <Scalar T>
ANOLE_API void gesv_nopiv(Sequence& sequence, Matrix<T> a, Matrix<T> b);

}  // namespace async

// The same routines, blocking.

template <Scalar T>
Index getrf(const Matrix<T>& a, Pivots& pivots, CallOptions options = {}) {
  return detail::blocking(
      a, [&](Sequence& s) { async::getrf(s, a, pivots); }, options);
}

template <Scalar T>
void getrs(Trans trans, const Matrix<T>& a, const Pivots& pivots, const Matrix<T>& b,
           CallOptions options = {}) {
  detail::blocking(
      b, [&](Sequence& s) { async::getrs(s, trans, a, pivots, b); }, options);
}

/// If A is singular, B is left alone.
template <Scalar T>
ANOLE_API Index gesv(const Matrix<T>& a, Pivots& pivots, const Matrix<T>& b,
                     CallOptions options = {});

/// If `info` is not 0, A is left alone.
template <Scalar T>
ANOLE_API Index getri(const Matrix<T>& a, const Pivots& pivots, CallOptions options = {});

template <Scalar T>
void laswp(Side side, Direction direction, const Matrix<T>& a, const Pivots& pivots) {
  detail::blocking(a, [&](Sequence& s) { async::laswp(s, side, direction, a, pivots); });
}

template <Scalar T>
Index getrf_nopiv(const Matrix<T>& a, CallOptions options = {}) {
  return detail::blocking(
      a, [&](Sequence& s) { async::getrf_nopiv(s, a); }, options);
}

template <Scalar T>
void getrs_nopiv(Trans trans, const Matrix<T>& a, const Matrix<T>& b, CallOptions options = {}) {
  detail::blocking(
      b, [&](Sequence& s) { async::getrs_nopiv(s, trans, a, b); }, options);
}

/// If the factorization fails, B is left alone.
template <Scalar T>
ANOLE_API Index gesv_nopiv(const Matrix<T>& a, const Matrix<T>& b, CallOptions options = {});

/// An estimate of 1 / (|A| |A^-1|) in the one or the infinity norm, given the factors of A from
/// getrf or getrf_nopiv, and `anorm` = |A|, as from lange. Rounding aside, it is never too small,
/// and it is seldom more than 3 times too large. It is 0 for singular factors, and NaN for those
/// that hold a NaN. Blocks; every rank gets the value.
///
/// Reads `factors` (n x n).
template <Scalar T>
ANOLE_API Real<T> gecon(Norm norm, const Matrix<T>& factors, Real<T> anorm);

}  // namespace anole
