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
Index compute_on_arrays(const Context& context, const Problem& problem, std::span<const int> ipiv,
                        bool& intact) {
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
  Pivots pivots(staging.context(), ipiv);
  std::vector<MatrixBase> matrices;
  matrices.reserve(arrays.size());
  while (matrices.size() < arrays.size()) matrices.push_back(staging.next());
  staging.copy_in();
  // Copies have no home in the program's arrays.
  intact = std::ranges::none_of(
      matrices, [](const MatrixBase& x) { return detail::Internals::storage(x).home != nullptr; });
  const Index info = problem.submit(sequence, matrices, pivots);
  intact = false;
  staging.copy_back();
  const Index later = sequence.wait();
  if (problem.pivots_written > 0) {
    const int top = problem.call.a.row;
    std::ranges::transform(pivots.to_lapack(), problem.call.pivots + top,
                           [top](int row) { return top + row; });
  }
  return std::max(info, later);
}

}  // namespace

bool serve_arrays(ServedCall& served, const Problem& problem) {
  if (!served.allowed()) return false;
  // ScaLAPACK's pivots, and their places, count the rows of the whole matrix.
  const int top = problem.call.a.row;
  std::vector<int> ipiv(problem.pivots_read);
  for (int k = 0; k < problem.pivots_read; ++k) {
    const int row = problem.call.pivots[top + k];
    if (row <= top || row - top > problem.pivots_read) return false;
    ipiv[k] = row - top;
  }
  if (!served.runs_alone() && !served.start(&runtime::Communicator::without_mpi)) return false;
  return conclude(
      problem,
      [&](bool& intact) {
        return with_scalar(problem.call, [&]<class T>(T) {
          return compute_on_arrays<T>(*served.shared.context, problem, ipiv, intact);
        });
      },
      [&](const Operand& x) {
        for (int j = 0; j < x.cols; ++j) {
          const int first = x.uplo == Uplo::Lower ? j : 0;
          const int end = x.uplo == Uplo::Upper ? j + 1 : x.rows;
          std::memset(element_of(problem, x, first, j), nan_byte, (end - first) * problem.element);
        }
      });
}

bool serve_lapack(const Call& call) {
  const Problem problem(call);
  const auto stored = [](const Operand& x) { return x.ld >= std::max(x.rows, 1); };
  if (!problem.legal() || !std::ranges::all_of(problem.operands, stored)) return false;
  ServedCall served;
  return serve_arrays(served, problem);
}

}  // namespace anole::dropin
