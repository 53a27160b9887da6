// Solving with a Cholesky factor by products alone. A substitution with few columns leaves a GPU
// almost idle, and takes ten times as long as a product. The errors may reach those that the
// factor has anyway, but the residual is no longer small, so this suits only a preconditioner.
#pragma once

#include "compute/auxiliary/elementwise_codelets.hpp"
#include "compute/blas/substitution.hpp"
#include "compute/cholesky/inverse.hpp"
#include "compute/refine/long_solve.hpp"

namespace anole::detail {

template <Scalar T>
struct InvertUpper {
  static constexpr auto name = "trtri";
  static constexpr Trtri<T> trtri{Side::Left, Uplo::Upper, Diag::NonUnit};
  static constexpr Laset<T> clear{{Uplo::Lower, -1}, 0, 0};

  auto access() const { return std::array{Update}; }
  double flops(Shape a) const { return trtri.flops(a); }
  void cpu(Tile<T> a) const { trtri.cpu(a), clear.cpu(a); }
  void cuda(Queue& queue, Tile<T> a) const {
    clear.cuda(queue, a);
    if constexpr (!Complex<T>) {
      if (cudablas::invert_by_products(queue, a)) return;
    }
    trtri.cuda(queue, a);
  }
};

/// Each diagonal tile of the upper triangle U, which has neither bit, becomes its inverse, with
/// zeros below.
template <Scalar T>
void invert_diagonal(Sequence& sequence, const Matrix<T>& u) {
  Tasks tasks(sequence, "invert diagonal", {{u, Uplo::Upper}});
  for (Index k = 0; k < u.mt(); ++k) {
    tasks.order(k + 2);  // behind the next panel, so that few are left at the end
    tasks.submit(InvertUpper<T>{}, u(k, k));
    tasks.flush(u(k, k));
  }
}

/// potrs after `invert_diagonal`. B's rows are cut as U's are or not at all, and its columns not at
/// all.
template <Scalar T>
void solve_inverted(Sequence& sequence, const Matrix<T>& u, const Matrix<T>& b) {
  if (b.mt() < u.mt()) {
    solve_in_long_tasks(sequence, Uplo::Lower, Diag::NonUnit, true, adjoint(u), b);
    return solve_in_long_tasks(sequence, Uplo::Upper, Diag::NonUnit, true, u, b);
  }
  const Matrix<T> y = workspace_on<T>(sequence, rows_of(b), cols_of(b),
                                      [u](Index i, Index /*j*/) { return u.owner(i, i); });
  Tasks tasks(sequence, "solve", {{u, Uplo::Upper}, b, y});
  const auto by_inverse = [&](T alpha, const auto& inverse, const auto& from, const auto& to) {
    multiply(tasks, alpha, inverse, from, 0, to);
  };
  substitute(tasks, Uplo::Lower, 1, adjoint(u), b, y, by_inverse);
  substitute(tasks, Uplo::Upper, 1, u, y, b, by_inverse);
}

}  // namespace anole::detail
