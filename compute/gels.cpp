// Least squares and least norm. Either way a tall F is factored: A, or the adjoint of a wide A.
#include <anole/blas.hpp>
#include <anole/elementwise.hpp>
#include <anole/norms.hpp>

#include "compute/checks.hpp"
#include "compute/householder.hpp"

namespace anole {
namespace detail {
namespace {

template <Scalar T>
struct ZeroOnDiagonal {
  static constexpr auto name = "zero_diag";
  Index offset;  ///< Of the block in the matrix, which makes its info the matrix's.

  auto access() const { return std::array{Read}; }
  Index cpu(Tile<const T> a) const {
    for (Index k = 0; k < a.rows; ++k) {
      if (a(k, k) == T{0}) return offset + k + 1;
    }
    return 0;
  }
  void cuda(Queue& queue, Tile<const T> a) const { cudablas::report_zero_pivot(queue, a, offset); }
};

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

  void factor(Reflectors<T>& t) const { async::geqrf(sequence_, f_, t); }

  [[nodiscard]] Matrix<T> r() const { return f_.view(0, 0, f_.cols(), f_.cols()); }

  /// Without a right-hand side, LAPACK reports nothing.
  void check_rank() const {
    if (b_.cols() == 0) return;
    Tasks tasks(sequence_, "check rank", {});
    for (Index k = 0, n = f_.cols(), width = 0; k < n; k += width) {
      width = panel_width(f_.view(k, k, n - k, n - k));
      tasks.submit(ZeroOnDiagonal<T>{k}, f_.view(k, k, width, width));
    }
  }

  void solve(const Reflectors<T>& t) const {
    const Index n = f_.cols();
    const Matrix<T> top = b_.view(0, 0, n, b_.cols());
    if (tall_) {
      async::unmqr(sequence_, Side::Left, Apply::Adjoint, f_, t, b_);
      async::trsm(sequence_, Side::Left, Uplo::Upper, Diag::NonUnit, 1, r(), top);
    } else {
      async::trsm(sequence_, Side::Left, Uplo::Lower, Diag::NonUnit, 1, adjoint(r()), top);
      async::laset(sequence_, Uplo::General, 0, 0, b_.view(n, 0, b_.rows() - n, b_.cols()));
      async::unmqr(sequence_, Side::Left, Apply::Q, f_, t, b_);
    }
  }

  void check_and_solve(const Reflectors<T>& t) const {
    Panels<T>::of(t, f_);
    check_rank();
    solve(t);
  }

 private:
  Sequence& sequence_;
  Matrix<T> f_, b_;
  bool tall_;
};

}  // namespace
}  // namespace detail

namespace async {

template <Scalar T>
void geqrs(Sequence& sequence, Matrix<T> a, const Reflectors<T>& t, Matrix<T> b) {
  detail::System<T>(sequence, a, b, true).check_and_solve(t);
}

template <Scalar T>
void gelqs(Sequence& sequence, Matrix<T> a, const Reflectors<T>& t, Matrix<T> b) {
  detail::System<T>(sequence, a, b, false).check_and_solve(t);
}

template <Scalar T>
void gels(Sequence& sequence, Matrix<T> a, Reflectors<T>& t, Matrix<T> b) {
  const detail::System<T> system(sequence, a, b);
  system.factor(t);
  system.check_and_solve(t);
}

ANOLE_INSTANTIATE(geqrs);
ANOLE_INSTANTIATE(gelqs);
ANOLE_INSTANTIATE(gels);

}  // namespace async

template <Scalar T>
Index gels(const Matrix<T>& a, Reflectors<T>& t, const Matrix<T>& b) {
  Sequence sequence(a);
  const detail::System<T> system(sequence, a, b);
  system.factor(t);
  system.check_rank();
  const Index info = sequence.wait();
  if (info == 1 && lantr(Norm::Max, Uplo::Upper, Diag::NonUnit, system.r()) == 0) {
    laset(Uplo::General, 0, 0, b);
    return 0;
  }
  if (info != 0) return info;
  system.solve(t);
  return sequence.wait();
}

// The overload without T keeps ANOLE_INSTANTIATE from naming this one.
template <Scalar T>
using Gels = Index(const Matrix<T>&, Reflectors<T>&, const Matrix<T>&);
template Gels<float> gels;
template Gels<double> gels;
template Gels<std::complex<float>> gels;
template Gels<std::complex<double>> gels;

}  // namespace anole
