// Least squares and least norm. Either way a tall F is factored: A, or the adjoint of a wide A.
#include <anole/blas.hpp>
#include <anole/elementwise.hpp>
#include <anole/norms.hpp>

#include "compute/core/conform.hpp"
#include "compute/core/safe_scaling.hpp"
#include "compute/core/zero_diagonal.hpp"
#include "compute/qr/householder.hpp"

namespace anole {
namespace detail {
namespace {

template <Scalar T>
class System {
 public:
  /// Checks B, before A is overwritten.
  System(Sequence& sequence, const Matrix<T>& a, const Matrix<T>& b, bool tall)
      : sequence_(sequence), f_(tall ? a : adjoint(a)), b_(b), tall_(tall) {
    require(f_.rows() >= f_.cols(), "A is {} x {}, but must have no more {}", a.rows(), a.cols(),
            tall ? "columns than rows" : "rows than columns");
    require_size("B", b, f_.rows(), b.cols());
    Tasks::admit(sequence, "least squares", {a, b});
  }
  System(Sequence& sequence, const Matrix<T>& a, const Matrix<T>& b)
      : System(sequence, a, b, a.rows() == a.cols() ? !a.transposed() : a.rows() > a.cols()) {}

  /// R is that of a scaled A, until `unscale_r`.
  void factor(Reflectors<T>& t) {
    require_separate(Uplo::General, f_, b_);
    rescale([&](Tasks& tasks) { of_a_.emplace(tasks, f_); });
    async::geqrf(sequence_, f_, t);
  }
  void unscale_r() const {
    rescale([&](Tasks& tasks) { of_a_->divide(tasks, Uplo::Upper, r()); });
  }

  [[nodiscard]] Matrix<T> r() const { return f_.view(0, 0, f_.cols(), f_.cols()); }

  /// Without a right-hand side, LAPACK reports nothing.
  void check_rank() const {
    if (b_.cols() == 0) return;
    Tasks tasks(sequence_, "check rank", {});
    check_diagonal(tasks, r());
  }

  void solve(const Reflectors<T>& t) const {
    const Index n = f_.cols();
    const Matrix<T> top = b_.view(0, 0, n, b_.cols());
    std::optional<SafeScaling<T>> of_b;
    rescale([&](Tasks& tasks) { of_b.emplace(tasks, tall_ ? b_ : top); });
    if (tall_) {
      async::unmqr(sequence_, Side::Left, Apply::Adjoint, f_, t, b_);
      async::trsm(sequence_, Side::Left, Uplo::Upper, Diag::NonUnit, 1, r(), top);
    } else {
      async::trsm(sequence_, Side::Left, Uplo::Lower, Diag::NonUnit, 1, adjoint(r()), top);
      async::laset(sequence_, Uplo::General, 0, 0, b_.view(n, 0, b_.rows() - n, b_.cols()));
      async::unmqr(sequence_, Side::Left, Apply::Q, f_, t, b_);
    }
    rescale([&](Tasks& tasks) {
      if (of_a_) of_a_->multiply(tasks, tall_ ? top : b_);
      of_b->divide(tasks, Uplo::General, b_);
    });
  }

  void check_and_solve(const Reflectors<T>& t) const {
    Panels<T>::of(t, f_);
    check_rank();
    solve(t);
  }

 private:
  void rescale(auto submit) const {
    Tasks tasks(sequence_, "rescale", {f_, b_});
    submit(tasks);
  }

  Sequence& sequence_;
  Matrix<T> f_, b_;
  bool tall_;
  std::optional<SafeScaling<T>> of_a_;
};

}  // namespace
}  // namespace detail

template <Scalar T>
void async::geqrs(Sequence& sequence, Matrix<T> a, const Reflectors<T>& t, Matrix<T> b) {
  const detail::Caller caller(__func__);
  a = detail::safe_from(sequence, Uplo::General, a, b);
  detail::System<T>(sequence, a, b, true).check_and_solve(t);
}

template <Scalar T>
void async::gelqs(Sequence& sequence, Matrix<T> a, const Reflectors<T>& t, Matrix<T> b) {
  const detail::Caller caller(__func__);
  a = detail::safe_from(sequence, Uplo::General, a, b);
  detail::System<T>(sequence, a, b, false).check_and_solve(t);
}

template <Scalar T>
void async::gels(Sequence& sequence, Matrix<T> a, Reflectors<T>& t, Matrix<T> b) {
  const detail::Caller caller(__func__);
  detail::System<T> system(sequence, a, b);
  system.factor(t);
  system.check_and_solve(t);
  system.unscale_r();
}

ANOLE_INSTANTIATE(async::geqrs);
ANOLE_INSTANTIATE(async::gelqs);
ANOLE_INSTANTIATE(async::gels);

template <Scalar T>
Index gels(const Matrix<T>& a, Reflectors<T>& t, const Matrix<T>& b, CallOptions options) {
  const detail::Caller caller(__func__);
  Sequence sequence(a, options);
  detail::System<T> system(sequence, a, b);
  system.factor(t);
  system.check_rank();
  const Index info = sequence.wait();
  if (info == 0) system.solve(t);
  system.unscale_r();
  sequence.wait();
  if (info != 1 || lantr(Norm::Max, Uplo::Upper, Diag::NonUnit, system.r()) != 0) return info;
  laset(Uplo::General, 0, 0, b);
  return 0;
}

template <Scalar T>
using Gels = Index(const Matrix<T>&, Reflectors<T>&, const Matrix<T>&, CallOptions);
ANOLE_INSTANTIATE_OVERLOAD(Gels, gels);

}  // namespace anole
