// Small problems go to LAPACK.
#pragma once

#include "compute/eigen/policy.hpp"

namespace anole::detail {

/// Submits one task on `more` and all of the square A, if that is the fastest way, and returns
/// whether it is. The task runs in this process.
template <Scalar T, class Codelet>
bool submit_to_lapack(Sequence& sequence, const Codelet& codelet, Matrix<T> a, auto... more) {
  Tasks tasks(sequence, Codelet::name, {});
  const double flops = flops_per_fma<T> * std::pow(a.rows(), 3);
  const bool direct = tasks.can_go_direct(flops, a, more...);
  if (!(direct || a.mt() == 1) ||
      !eigen_policy::by_lapack(tasks.machine(), a.rows(), codelet.vectors, direct)) {
    return false;
  }
  tasks.go_direct(flops, a, more...);
  tasks.submit(codelet, more..., a);
  return true;
}

}  // namespace anole::detail
