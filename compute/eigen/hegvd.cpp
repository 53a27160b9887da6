// The generalized problem, through B's Cholesky factor.
#include <anole/anole.hpp>

#include "compute/auxiliary/mirror.hpp"
#include "compute/core/conform.hpp"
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
  const Matrix<T> full = in_full(sequence, Symmetry::Hermitian, uplo, a);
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

namespace {

// The standard problem that replaces A. Its eigenvalues are the pencil's, times 2^exponent.
template <Scalar T>
class StandardForm {
 public:
  // The vectors are going to overwrite Z.
  StandardForm(Pencil pencil, Uplo uplo, const Matrix<T>& a, Matrix<T> b, const Matrix<T>& z,
               Given given, CallOptions options)
      : pencil_(pencil), l_(b), options_(options) {
    Sequence sequence(a, options);
    check_pencil(sequence, pencil, uplo, a, b);
    if (given == Given::Matrix) {
      require_separate(uplo, a, b);
      require_separate(Uplo::General, b, z, share_tiles(a, z) ? "A and B" : "B and Z");
    } else {
      b = safe_from(sequence, uplo, safe_from(sequence, uplo, b, a), z);
    }
    l_ = uplo == Uplo::Lower ? b : adjoint(b);
    const Real<T> in_a = lanhe(Norm::Max, uplo, a);
    const Real<T> in_b = lanhe(Norm::Max, uplo, b);
    require_finite("A", in_a);
    require_finite("B", in_b);
    if (const Index minor = given == Given::Matrix ? potrf(uplo, b, options) : 0) {
      info = a.rows() + minor;
      return;
    }
    exponent = balancing_exponent(pencil, in_a, given == Given::Matrix ? std::sqrt(in_b) : in_b);
    if (exponent != 0) lascal(uplo, std::ldexp(Real<T>{1}, exponent), a);
    hegst(pencil, uplo, a, b, options);
    require(std::isfinite(std::ldexp(lanhe(Norm::Max, uplo, a), -exponent)),
            "the reduced problem overflows: B is singular or badly scaled");
  }

  // Makes its eigenpairs those of the pencil.
  void restore(std::span<Real<T>> w, const Matrix<T>& z) const {
    for (Real<T>& value : w) value = std::ldexp(value, -exponent);
    if (z.cols() == 0) return;
    if (pencil_ == Pencil::BAx) {
      trmm(Side::Left, Uplo::Lower, Diag::NonUnit, 1, l_, z, options_);
    } else {
      trsm(Side::Left, Uplo::Upper, Diag::NonUnit, 1, adjoint(l_), z, options_);
    }
  }

  Index info = 0;
  int exponent = 0;

 private:
  Pencil pencil_;
  Matrix<T> l_;
  CallOptions options_;
};

}  // namespace

template <Scalar T>
Index hegvdx(Pencil pencil, Uplo uplo, Matrix<T> a, Matrix<T> b, Index first, std::span<Real<T>> w,
             Matrix<T> z, Given given, CallOptions options) {
  const detail::Caller caller(__func__);
  require_eigenvalues(first, std::ssize(w), a.rows());
  if (z.cols() > 0) require_size("Z", z, a.rows(), std::ssize(w));
  const StandardForm<T> reduced(pencil, uplo, a, b, z, given, options);
  if (reduced.info != 0) return reduced.info;
  const Index info = heevdx(uplo, a, first, w, z, options);
  if (info == 0) reduced.restore(w, z);
  return info;
}

template <Scalar T>
Eigenpairs<T> hegvdx(Pencil pencil, Job job, Uplo uplo, Matrix<T> a, Matrix<T> b, Real<T> low,
                     Real<T> high, Given given, CallOptions options) {
  const detail::Caller caller(__func__);
  require_interval(low, high);
  const StandardForm<T> reduced(pencil, uplo, a, b, a.view(0, 0, 0, 0), given, options);
  if (reduced.info != 0) return {reduced.info, 0, {}, a.view(0, 0, a.rows(), 0)};
  Eigenpairs<T> found = heevdx(job, uplo, a, std::ldexp(low, reduced.exponent),
                               std::ldexp(high, reduced.exponent), options);
  reduced.restore(found.values, found.vectors);
  return found;
}

template <Scalar T>
Index hegvd(Pencil pencil, Job job, Uplo uplo, Matrix<T> a, Matrix<T> b, std::span<Real<T>> w,
            Given given, CallOptions options) {
  const detail::Caller caller(__func__);
  require_triangle("A", uplo, a);
  require_places("w", w.size(), a.rows());
  return hegvdx(pencil, uplo, a, b, 0, w.first(a.rows()),
                job == Job::Vectors ? a : a.view(0, 0, 0, 0), given, options);
}

template <Scalar T>
using PencilByPlace = Index(Pencil, Uplo, Matrix<T>, Matrix<T>, Index, std::span<Real<T>>,
                            Matrix<T>, Given, CallOptions);
template <Scalar T>
using PencilByValue = Eigenpairs<T>(Pencil, Job, Uplo, Matrix<T>, Matrix<T>, Real<T>, Real<T>,
                                    Given, CallOptions);
ANOLE_INSTANTIATE_OVERLOAD(PencilByPlace, hegvdx);
ANOLE_INSTANTIATE_OVERLOAD(PencilByValue, hegvdx);
ANOLE_INSTANTIATE(async::hegst);
ANOLE_INSTANTIATE(hegvd);

}  // namespace anole
