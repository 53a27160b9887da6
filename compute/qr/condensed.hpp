// The first step of the routines whose work grows with the longer side unless a QR removes it.
#pragma once

#include <anole/elementwise.hpp>
#include <anole/norms.hpp>
#include <anole/qr.hpp>

#include "compute/core/normalizer.hpp"

namespace anole::detail {

/// `factor` A = Q [C; 0], where C is `core`, and the factor brings A's largest element near 1. C is
/// R if A is tall; otherwise Q is the identity. A must be finite, and is left as it is.
template <Scalar T>
class Condensed {
 public:
  /// C has the tiles of A unless `tile` is given.
  Condensed(Sequence& s, const Matrix<T>& a, Index tile = 0)
      : factor(normalizer(lange(Norm::Max, a))),
        core(working_matrix(a, std::min(a.rows(), a.cols()), a.cols(), tile)),
        sequence_(s),
        vectors_(a.rows() > a.cols() ? working_matrix(a, a.rows(), a.cols()) : core) {
    async::geadd(s, factor, a, 0, vectors_);
    if (!is_tall()) return;
    if (Internals::blocks(s)) s.wait();  // or the next call could not be direct
    async::geqrf(s, vectors_, t_);
    async::lacpy(s, Uplo::Upper, vectors_.view(0, 0, a.cols(), a.cols()), core);
  }

  /// X = Q X, or Q^H X.
  void multiply(Apply apply, const Matrix<T>& x) const {
    if (is_tall()) async::unmqr(sequence_, Side::Left, apply, vectors_, t_, x);
  }

  const Real<T> factor;
  const Matrix<T> core;  ///< The caller may destroy its values.

 private:
  [[nodiscard]] bool is_tall() const { return vectors_.rows() > vectors_.cols(); }

  Sequence& sequence_;
  Matrix<T> vectors_;
  Reflectors<T> t_;
};

}  // namespace anole::detail
