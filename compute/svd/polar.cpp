#include <anole/blas.hpp>

#include "compute/core/checks.hpp"
#include "compute/core/tasks.hpp"
#include "compute/qr/condensed.hpp"
#include "compute/svd/qdwh.hpp"

namespace anole {

using namespace detail;

namespace {

// U = X (3 I - X^H X) / 2. This step of Newton and Schulz removes what the rounding errors of the
// reflectors have cost X in orthogonality.
template <Scalar T>
void orthonormalize(Sequence& s, const Matrix<T>& x, const Matrix<T>& u) {
  const Matrix<T> excess = in_square_tiles(x, x.cols(), x.cols());
  async::laset(s, Uplo::Lower, 0, -1, excess);
  async::herk(s, Uplo::Lower, 1, adjoint(x), 1, excess);
  async::lacpy(s, Uplo::General, x, u);
  async::hemm(s, Side::Right, Uplo::Lower, -0.5, excess, x, 1, u);
}

}  // namespace

template <Scalar T>
PolarSteps polar(Matrix<T> a, Matrix<T> h, CallOptions options) {
  const Caller caller(__func__);
  if (h.cols() > 0) require_size("H", h, a.cols(), a.cols());
  require_separate(Uplo::General, a, h, "A and H");
  Sequence s(a, options);
  Tasks::admit(s, "polar", {a, h});

  // The unitary factor of A^H is the adjoint of A's.
  const Matrix<T> tall = a.rows() >= a.cols() ? a : adjoint(a);
  const Index k = tall.cols();
  PolarSteps steps;
  if (k == 0) return laset(Uplo::General, 0, 0, h), steps;
  const Condensed<T> condensed(s, tall);
  const std::optional<RotatedPolar<T>> factors = qdwh(s, condensed.core, steps);
  steps.info = factors ? 0 : 1;
  if (!factors) return steps;

  const Matrix<T> before = in_square_tiles(a, a.rows(), h.cols());
  if (h.cols() > 0) async::geadd(s, condensed.factor, a, 0, before);
  async::unmqr(s, Side::Right, Apply::Adjoint, factors->q, factors->t, factors->p);
  const Matrix<T> rough = in_square_tiles(condensed.core, tall.rows(), k);
  async::lacpy(s, Uplo::General, factors->p, rough.view(0, 0, k, k));
  condensed.multiply(Apply::Q, rough);
  orthonormalize(s, rough, tall);
  if (h.cols() > 0) {  // the Hermitian part of U^H A
    const Matrix<T> half = in_square_tiles(a, h.rows(), h.cols());
    async::gemm(s, 0.5, adjoint(a), before, 0, half);
    async::lacpy(s, Uplo::General, adjoint(half), h);
    async::geadd(s, 1, half, 1, h);
    async::lascal(s, Uplo::General, 1 / condensed.factor, h);
  }
  s.wait();
  return steps;
}
ANOLE_INSTANTIATE(polar);

}  // namespace anole
