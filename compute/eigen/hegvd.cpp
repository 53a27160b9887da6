// The generalized problem, through B's Cholesky factor.
#include <anole/anole.hpp>

#include "compute/auxiliary/elementwise_codelets.hpp"
#include "compute/core/checks.hpp"
#include "compute/core/normalizer.hpp"
#include "compute/core/tasks.hpp"

namespace anole {

using namespace detail;

namespace {

void check_pencil(Sequence& sequence, Pencil pencil, Uplo uplo, const MatrixBase& a,
                  const MatrixBase& b) {
  require(Pencil::AxBx <= pencil && pencil <= Pencil::BAx,
          "the type of problem is {}, but must be 1, 2 or 3", static_cast<int>(pencil));
  require_triangle("A", uplo, a);
  require_size("B", b, a.rows(), a.rows());
  Tasks::admit(sequence, {"hegst", pencil}, {{a, uplo}, {b, uplo}});
}

template <Scalar T>
void make_diagonal_real(Sequence& sequence, const Matrix<T>& a) {
  Tasks tasks(sequence, "hegst", {a});
  for (Index k = 0; Complex<T> && k < a.nt(); ++k) tasks.submit(Lascal<T>{{}, true, 1}, a(k, k));
}

// The exponent of a power of two for A that keeps the reduction in range, given the largest
// elements of A and of B's factor. It is 0 unless one of them is extreme.
template <std::floating_point R>
int balancing_exponent(Pencil pencil, R in_a, R in_factor) {
  constexpr int most = std::numeric_limits<R>::max_exponent - 2;
  if (in_a == 0 || in_factor == 0) return 0;
  const int a = std::ilogb(in_a);
  const int l = std::ilogb(in_factor);
  if (std::max(std::abs(a), 2 * std::abs(l)) < most / 4) return 0;
  return std::clamp((pencil == Pencil::AxBx ? l : -l) - a, -most, most);
}

}  // namespace

// Two calls on the whole matrix take twice LAPACK's work, but have no chain of small steps.
template <Scalar T>
void async::hegst(Sequence& sequence, Pencil pencil, Uplo uplo, Matrix<T> a, Matrix<T> b) {
  const detail::Caller caller(__func__);
  check_pencil(sequence, pencil, uplo, a, b);
  const Matrix<T> l = uplo == Uplo::Lower ? b : adjoint(b);
  const Matrix<T> full = in_square_tiles(a, a.rows(), a.rows());
  lacpy(sequence, flip(uplo), adjoint(a), full);
  lacpy(sequence, uplo, a, full);
  make_diagonal_real(sequence, full);
  if (pencil == Pencil::AxBx) {
    trsm(sequence, Side::Left, Uplo::Lower, Diag::NonUnit, 1, l, full);
    trsm(sequence, Side::Right, Uplo::Upper, Diag::NonUnit, 1, adjoint(l), full);
  } else {
    trmm(sequence, Side::Left, Uplo::Upper, Diag::NonUnit, 1, adjoint(l), full);
    trmm(sequence, Side::Right, Uplo::Lower, Diag::NonUnit, 1, l, full);
  }
  make_diagonal_real(sequence, full);
  lacpy(sequence, uplo, full, a);
}

template <Scalar T>
Index hegvd(Pencil pencil, Job job, Uplo uplo, Matrix<T> a, Matrix<T> b, std::span<Real<T>> w,
            Given given, CallOptions options) {
  const detail::Caller caller(__func__);
  Sequence sequence(a, options);
  check_pencil(sequence, pencil, uplo, a, b);
  require_places("w", w.size(), a.rows());
  if (given == Given::Matrix) require_separate(job == Job::Vectors ? Uplo::General : uplo, a, b);
  const Real<T> in_a = lanhe(Norm::Max, uplo, a);
  const Real<T> in_b = lanhe(Norm::Max, uplo, b);
  require_finite("A", in_a);
  require_finite("B", in_b);
  if (given == Given::Matrix) {
    if (const Index info = potrf(uplo, b, options)) return a.rows() + info;
  }
  const int exponent =
      balancing_exponent(pencil, in_a, given == Given::Matrix ? std::sqrt(in_b) : in_b);
  if (exponent != 0) lascal(uplo, std::ldexp(Real<T>{1}, exponent), a);
  hegst(pencil, uplo, a, b, options);
  require(std::isfinite(std::ldexp(lanhe(Norm::Max, uplo, a), -exponent)),
          "the reduced problem overflows: B is singular or badly scaled");
  if (const Index info = heevd(job, uplo, a, w, options)) return info;
  for (Real<T>& value : w.first(a.rows())) value = std::ldexp(value, -exponent);
  if (job == Job::Values) return 0;
  const Matrix<T> l = uplo == Uplo::Lower ? b : adjoint(b);
  if (pencil == Pencil::BAx) {
    trmm(Side::Left, Uplo::Lower, Diag::NonUnit, 1, l, a, options);
  } else {
    trsm(Side::Left, Uplo::Upper, Diag::NonUnit, 1, adjoint(l), a, options);
  }
  return 0;
}

ANOLE_INSTANTIATE(async::hegst);
ANOLE_INSTANTIATE(hegvd);

}  // namespace anole
