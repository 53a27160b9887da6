#include "bench/benchmark.hpp"

#include <chameleon/flops.h>

namespace anole::cli {

double Problem::flops() const {
  using enum Operation;
  const auto order = static_cast<double>(n);
  const bool z = precision == 'z';
  const double product = (z ? flops_zgemm : flops_dgemm)(order, order, order);
  if (operation == Potrf || operation == Posv || operation == Sytrf)
    return (z ? flops_zpotrf : flops_dpotrf)(order);
  if (operation == Getrf || operation == Gesv)
    return (z ? flops_zgetrf : flops_dgetrf)(order, order);
  if (operation == Geqrf)
    return (z ? flops_zgeqrf : flops_dgeqrf)(order, static_cast<double>(cols()));
  const double reduction = (z ? flops_zsytrd : flops_dsytrd)(order);
  if (operation == Hemv || operation == AtomicHemv) return hemv_products * product / order;
  if (operation == Hetrd || operation == Eigenvalues) return reduction;
  if (operation == LowestTenth) return reduction + product / 10;
  if (operation == Eigenvectors) return reduction + product;
  if (operation == Hegvd) return reduction + (2 + 1.0 / 6) * product;
  if (operation >= SingularValues) return 2 * reduction;
  if (operation >= Gesvd) return 2 * (reduction + product);
  return operation >= Trmm ? product / 2 : product;
}

Index configure(Context& context, const Problem& problem, const Rules& rules) {
  if (rules.tile != 0) context.set_tile_size(rules.tile);
  if (problem.math) context.set_math(*problem.math);
  return context.tile_size(problem.n);
}

Outcome benchmark(const Problem& problem, const Rules& rules) {
  if (problem.range > 0) return benchmark_of_covariance(problem, rules);
  if (problem.place == Problem::Malloc) return benchmark_on_arrays(problem, rules);
  if (problem.place == Problem::Capped) return benchmark_under_cap(problem, rules);
  if (problem.operation >= Operation::Eigenvalues) return benchmark_of_spectra(problem, rules);
  if (problem.operation >= Operation::Hemv) return benchmark_of_hemv_or_hetrd(problem, rules);
  if (problem.operation >= Operation::Getrf) return benchmark_of_solvers(problem, rules);
  return benchmark_on_tiles(problem, rules);
}

}  // namespace anole::cli
