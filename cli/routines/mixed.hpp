// The check that the mixed-precision solvers share.
#pragma once

#include "cli/run_case.hpp"

namespace anole::cli {

/// `whole` is the matrix that A stood for, and C is the solution.
template <Scalar T>
void judge_refinement(RunCase<T>& t, const Dense<T>& whole) {
  if (t.iterations >= 0) t.verdict(norm(t.a.after - t.a.before), 0);
  t.verdict(norm(t.b.after - t.b.before), 0);
  const Dense<T> residual = whole * t.c.after - t.b.before;
  const double scaled = in_ulps(residual, norm(whole) * norm(t.c.after) * whole.rows);
  t.verdict(scaled, solver_bound, {static_cast<double>(t.iterations), scaled});
}

}  // namespace anole::cli
