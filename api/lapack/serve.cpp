// Calls on one process's arrays. Their context never touches MPI, which is the program's business.
#include <cstring>

#include "api/chameleon/staging.hpp"
#include "api/dropin/service.hpp"

namespace anole::dropin {
namespace {

char* element_of(const Problem& problem, const Operand& x, Index i, Index j) {
  return problem.address(x, x.row + i, x.col + j);
}

template <Scalar T>
Index compute_on_arrays(const Context& context, Problem& problem, bool& intact) {
  std::vector<c_api::Array<T>> arrays;
  arrays.reserve(problem.operands.size());
  for (const Operand& x : problem.operands) {
    arrays.push_back({{reinterpret_cast<T*>(element_of(problem, x, 0, 0)), x.rows, x.cols, x.ld},
                      x.uplo,
                      x.written,
                      x.read});
  }
  c_api::Staging<T> staging(context, arrays, problem.flops, true);
  Sequence sequence = staging.sequence();
  std::vector<MatrixBase> matrices;
  matrices.reserve(arrays.size());
  while (matrices.size() < arrays.size()) matrices.push_back(staging.next());
  staging.copy_in();
  // Copies have no home in the program's arrays.
  intact = std::ranges::none_of(
      matrices, [](const MatrixBase& x) { return detail::Internals::storage(x).home != nullptr; });
  const Index info = problem.solve(staging.context(), sequence, matrices, [&] {
    intact = false;
    staging.copy_back();
  });
  for (Index k = 0; k < problem.pivots.writes(); ++k) problem.write_pivot(k, problem.a().row + k);
  for (Index k = 0; k < problem.tau.writes(); ++k) problem.write_tau(k, problem.a().col + k);
  return info;
}

double gpu_flops(const Context& context, bool single) {
  double flops = 0;
  for (const cudablas::Device& gpu : detail::Internals::engine(context)->topology().gpus) {
    flops += gpu.flops * (single ? gpu.single_speedup : 1);
  }
  return flops;
}

}  // namespace

bool serve_arrays(ServedCall& served, Problem& problem) {
  const Call& call = problem.call;
  if (!served.allowed()) return false;
  problem.make_lists();
  for (Index k = 0; k < problem.pivots.reads(); ++k) problem.read_pivot(k, problem.a().row + k);
  for (Index k = 0; k < problem.tau.reads(); ++k) problem.read_tau(k, problem.a().col + k);
  if (!problem.pivots_suit()) return false;
  if (!served.runs_alone() && !served.start(&runtime::Communicator::without_mpi)) return false;
  if (gpu_flops(*served.shared.context, call.single()) < call.least_gpu_flops) return false;
  return conclude(
      problem,
      [&](bool& intact) {
        return with_scalar(call, [&]<class T>(T) {
          return compute_on_arrays<T>(*served.shared.context, problem, intact);
        });
      },
      [&](const Operand& x) {
        for (Index j = 0; j < x.cols; ++j) {
          const Index first = x.uplo == Uplo::Lower ? j : 0;
          const Index end = x.uplo == Uplo::Upper ? j + 1 : x.rows;
          std::memset(element_of(problem, x, first, j), nan_byte, (end - first) * problem.element);
        }
      });
}

bool serve_lapack(const Call& call) {
  Problem problem(call);
  const auto stored = [](const Operand& x) {
    return std::max<Index>(x.rows, 1) <= x.ld && x.ld <= INT_MAX;
  };
  if (!problem.legal() || !std::ranges::all_of(problem.operands, stored)) return false;
  ServedCall served;
  return serve_arrays(served, problem);
}

}  // namespace anole::dropin
