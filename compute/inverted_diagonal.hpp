// Solving with a Cholesky factor by products alone. A substitution with few columns leaves a GPU
// almost idle, and takes ten times as long as a product. The errors may reach those that the
// factor has anyway, but the residual is no longer small, so this suits only a preconditioner.
#pragma once

#include "compute/codelets/elementwise.hpp"
#include "compute/codelets/inverse.hpp"
#include "compute/product.hpp"

namespace anole::detail {

/// Each diagonal tile of the upper triangle U, which has neither bit, becomes its inverse, with
/// zeros below.
template <Scalar T>
void invert_diagonal(Sequence& sequence, const Matrix<T>& u) {
  Tasks tasks(sequence, "invert diagonal", {{u, Uplo::Upper}});
  tasks.order(u.mt());  // after the factorization's tasks
  for (Index k = 0; k < u.mt(); ++k) {
    tile::trtri(tasks, Diag::NonUnit, transpose(u(k, k)), u.row_start(k));
    tasks.submit(Laset<T>{{Uplo::Lower, -1}, 0, 0}, u(k, k));
    tasks.flush(u(k, k));
  }
}

/// X = A^-1 B, for a triangle whose diagonal tiles are inverted. B is lost.
template <Scalar T>
void sweep(Tasks& tasks, Uplo uplo, const Matrix<T>& a, const Matrix<T>& b, const Matrix<T>& x) {
  const Site site = cheaper_site(tasks, a, b);
  const auto at = [&](Index step) { return uplo == Uplo::Lower ? step : a.mt() - 1 - step; };
  for (Index step = 0; step < a.mt(); ++step) {
    const Index k = at(step);
    tasks.order(step);
    multiply(tasks, 1, a(k, k), b(k, 0), 0, x(k, 0));
    for (Index later = step + 1; later < a.mt(); ++later) {
      tasks.order(tasks.due(step, later), 1);
      multiply(tasks, -1, a(at(later), k), x(k, 0), 1, b(at(later), 0), site);
    }
    tasks.flush(tile_cols(a, k, k + 1));
    tasks.flush(x(k, 0));
    tasks.end_step();
  }
}

/// potrs after `invert_diagonal`. B's rows are cut as U's are, and its columns not at all.
template <Scalar T>
void solve_inverted(Sequence& sequence, const Matrix<T>& u, const Matrix<T>& b) {
  const Matrix<T> y = workspace_on<T>(sequence, rows_of(b), cols_of(b),
                                      [u](Index i, Index /*j*/) { return u.owner(i, i); });
  Tasks tasks(sequence, "solve", {{u, Uplo::Upper}, b, y});
  sweep(tasks, Uplo::Lower, adjoint(u), b, y);
  sweep(tasks, Uplo::Upper, u, y, b);
}

}  // namespace anole::detail
