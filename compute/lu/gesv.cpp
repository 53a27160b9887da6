// What is done with LU factors: getrs, gesv and getri.
#include <anole/blas.hpp>
#include <anole/cholesky.hpp>
#include <anole/elementwise.hpp>

#include "compute/core/checks.hpp"
#include "compute/core/conform.hpp"
#include "compute/core/zero_diagonal.hpp"
#include "compute/lu/codelets.hpp"
#include "compute/lu/interchanges.hpp"
#include "compute/lu/policy.hpp"

namespace anole {
namespace {

using namespace detail;

// Everything is checked before anything is overwritten.
void check_system(Sequence& sequence, const MatrixBase& a, const MatrixBase& b,
                  Trans trans = Trans::No) {
  require(trans == Trans::No || trans == Trans::Yes || trans == Trans::Conjugate,
          "trans must be No, Yes or Conjugate");
  require_square("A", a);
  require_size("B", b, a.rows(), b.cols());
  Tasks::admit(sequence, {"LU solve", trans}, {a, b});
}

void check_pivots(const Sequence& sequence, const MatrixBase& a, const Pivots& pivots) {
  require(pivots.size() == a.rows(), "there are {} pivots, but A is {} x {}", pivots.size(),
          a.rows(), a.cols());
  require_fit(sequence, pivots, a.rows(), "rows");
}

// A X = B as a direct call, if it can be one.
template <Scalar T>
bool solve_directly(Sequence& sequence, Matrix<T> a, const Pivots& pivots, Matrix<T> b) {
  const auto plain = [](const MatrixBase& x) { return !x.transposed() && !x.conjugated(); };
  if (!lu_policy::direct_solve(Internals::engine(sequence)->machine(), b) || !plain(a) ||
      !plain(b) || b.rows() * b.cols() == 0 || share_tiles(a, b)) {
    return false;
  }
  PivotTiles list = *PivotTiles::of(pivots);
  if (list.first != 0 || !list.downward) return false;
  Tasks tasks(sequence, "getrs", {a, b});
  const double flops = flops_per_fma<T> * std::pow(b.rows(), 2) * static_cast<double>(b.cols());
  tasks.go_direct(flops, list.distances, a, b);
  if (!tasks.direct()) return false;
  tasks.submit_over(at_output, Getrs<T>{}, flops, {{list.distances, Read}, {a, Read}, {b, Update}});
  return true;
}

// Returns the info of `factor(sequence)`, and keeps the result of `solve(sequence, B)` only if that
// is 0.
template <Scalar T>
Index solve_unless_singular(const Matrix<T>& a, const Matrix<T>& b, CallOptions options,
                            auto factor, auto solve) {
  Sequence sequence = blocking(Sequence(a, options));
  check_system(sequence, a, b);
  require_separate(Uplo::General, a, b);
  factor(sequence);
  if (!lu_policy::solves_before_waiting(a)) {
    if (const Index info = sequence.wait()) return info;
    solve(sequence, b);
  } else {
    const Matrix<T> x = workspace<T>(rows_of(b), cols_of(b), b);
    async::lacpy(sequence, Uplo::General, b, x);
    solve(sequence, x);
    if (const Index info = sequence.wait()) return info;
    async::lacpy(sequence, Uplo::General, x, b);
  }
  return sequence.wait();
}

}  // namespace

template <Scalar T>
void async::getrs_nopiv(Sequence& sequence, Trans trans, Matrix<T> a, Matrix<T> b) {
  const detail::Caller caller(__func__);
  check_system(sequence, a, b, trans);
  a = safe_from(sequence, Uplo::General, a, b);
  const bool plain = trans == Trans::No;
  if (!plain) a = trans == Trans::Yes ? transpose(a) : adjoint(a);
  trsm(sequence, Side::Left, Uplo::Lower, plain ? Diag::Unit : Diag::NonUnit, 1, a, b);
  trsm(sequence, Side::Left, Uplo::Upper, plain ? Diag::NonUnit : Diag::Unit, 1, a, b);
}

template <Scalar T>
void async::getrs(Sequence& sequence, Trans trans, Matrix<T> a, const Pivots& pivots, Matrix<T> b) {
  const detail::Caller caller(__func__);
  check_system(sequence, a, b, trans);
  check_pivots(sequence, a, pivots);
  if (trans == Trans::No && solve_directly(sequence, a, pivots, b)) return;
  a = safe_from(sequence, Uplo::General, a, b);
  if (trans == Trans::No) laswp(sequence, Side::Left, Direction::Forward, b, pivots);
  getrs_nopiv(sequence, trans, a, b);
  if (trans != Trans::No) laswp(sequence, Side::Left, Direction::Backward, b, pivots);
}

template <Scalar T>
void async::gesv(Sequence& sequence, Matrix<T> a, Pivots& pivots, Matrix<T> b) {
  const detail::Caller caller(__func__);
  check_system(sequence, a, b);
  require_separate(Uplo::General, a, b);
  getrf(sequence, a, pivots);
  getrs(sequence, Trans::No, a, pivots, b);
}

template <Scalar T>
void async::gesv_nopiv(Sequence& sequence, Matrix<T> a, Matrix<T> b) {
  const detail::Caller caller(__func__);
  check_system(sequence, a, b);
  require_separate(Uplo::General, a, b);
  getrf_nopiv(sequence, a);
  getrs_nopiv(sequence, Trans::No, a, b);
}

// Solves X L = U^-1, and interchanges the columns of X.
template <Scalar T>
void async::getri(Sequence& sequence, Matrix<T> a, const Pivots& pivots) {
  const detail::Caller caller(__func__);
  check_system(sequence, a, a);
  check_pivots(sequence, a, pivots);
  const Index n = a.rows();
  if (n == 0) return;
  const Matrix<T> lower = workspace<T>(cols_of(a), cols_of(a), a);
  lacpy(sequence, Uplo::Lower, a, lower);
  laset(sequence, Uplo::Lower, 0, 0, a.view(1, 0, n - 1, n - 1));
  trtri(sequence, Uplo::Upper, Diag::NonUnit, a);
  trsm(sequence, Side::Right, Uplo::Lower, Diag::Unit, 1, lower, a);
  laswp(sequence, Side::Right, Direction::Backward, a, pivots);
}

ANOLE_INSTANTIATE(async::getrs_nopiv);
ANOLE_INSTANTIATE(async::getrs);
ANOLE_INSTANTIATE(async::gesv);
ANOLE_INSTANTIATE(async::gesv_nopiv);
ANOLE_INSTANTIATE(async::getri);

template <Scalar T>
Index gesv(const Matrix<T>& a, Pivots& pivots, const Matrix<T>& b, CallOptions options) {
  const detail::Caller caller(__func__);
  return solve_unless_singular(
      a, b, options, [&](Sequence& s) { async::getrf(s, a, pivots); },
      [&](Sequence& s, const Matrix<T>& x) { async::getrs(s, Trans::No, a, pivots, x); });
}

template <Scalar T>
Index gesv_nopiv(const Matrix<T>& a, const Matrix<T>& b, CallOptions options) {
  const detail::Caller caller(__func__);
  return solve_unless_singular(
      a, b, options, [&](Sequence& s) { async::getrf_nopiv(s, a); },
      [&](Sequence& s, const Matrix<T>& x) { async::getrs_nopiv(s, Trans::No, a, x); });
}

template <Scalar T>
Index getri(const Matrix<T>& a, const Pivots& pivots, CallOptions options) {
  const detail::Caller caller(__func__);
  Sequence sequence(a, options);
  check_system(sequence, a, a);
  check_pivots(sequence, a, pivots);
  return invert_unless_singular(sequence, Uplo::Upper, a,
                                [&](Sequence& s) { async::getri(s, a, pivots); });
}

ANOLE_INSTANTIATE(gesv);
ANOLE_INSTANTIATE(gesv_nopiv);
ANOLE_INSTANTIATE(getri);

}  // namespace anole
