// Calls on a BLACS grid. Its processes serve a call together, or all forward it.
#include <cstring>

#include "api/scalapack/distributed.hpp"
#include "control/storage.hpp"
#include "runtime/report.hpp"

namespace anole::dropin {
namespace {

MPI_Comm comm_of(const ProcessGrid& grid) { return *static_cast<const MPI_Comm*>(grid.comm); }

// Copies of a matrix on all rows or columns, which the PBLAS allow, count as illegal here.
bool legal_on(const Problem& problem, const ProcessGrid& grid) {
  const Descriptor a = describe(problem.a(), grid);
  const auto stored = [&](const Operand& x) {
    const Descriptor d = describe(x, grid);
    return d.context == a.context && d.rows.holds(x.rows) && d.cols.holds(x.cols) && d.ld >= 1 &&
           (d.ld >= d.rows.local_size(grid.row) || d.cols.local_size(grid.col) == 0);
  };
  // ScaLAPACK's own routines, which are those with an `info`, ask for more than the PBLAS. Those
  // with a workspace have been asked.
  const auto lined_up = [&](const Operand& x) {
    const Descriptor d = describe(x, grid);
    return d.type == 1 && d.rows.starts_whole() && d.rows.block == a.cols.block &&
           d.rows.owner(0) == a.rows.owner(0);
  };
  return problem.legal() && std::ranges::all_of(problem.operands, stored) &&
         (problem.call.info == nullptr || problem.call.lwork != nullptr ||
          (a.cols.starts_whole() && std::ranges::all_of(problem.operands, lined_up)));
}

// Calls `visit(k, local index)` for those of the first `count` indices that are at `place`.
void for_each_local(const Cyclic& side, Index count, int place, auto visit) {
  for (Index k = 0; k < count; ++k) {
    if (side.owner(k) == place) visit(k, side.local(k, place));
  }
}

// Of the arguments that must be the same on all processes.
std::size_t digest(const Problem& problem) {
  const routines::Values& v = problem.values;
  std::vector<Index> values{static_cast<int>(problem.call.routine),
                            v.side,
                            v.uplo,
                            v.trans,
                            v.transb,
                            v.diag,
                            v.itype,
                            v.k,
                            v.first};
  for (const Operand& x : problem.operands) {
    values.insert(values.end(), {x.rows, x.cols, x.row, x.col, x.read});
    const Descriptor d(x.descriptor);
    for (const Cyclic& side : {d.rows, d.cols}) {
      values.insert(values.end(), {side.size, side.first_block, side.block, side.source});
    }
  }
  return std::hash<std::string_view>{}(
      {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Index)});
}

bool mpi_takes_our_thread() {
  int level = 0;
  MPI_Query_thread(&level);
  static std::once_flag once;
  if (level >= MPI_THREAD_SERIALIZED) return true;
  std::call_once(once, [] {
    warn(
        "calls on several processes are forwarded: MPI was started below MPI_THREAD_SERIALIZED; "
        "link libanole_scalapack before MPI, or preload it");
  });
  return false;
}

// -1 unless the context spans the grid's processes, in any order.
int rank_in_context(const ServedCall& served, const ProcessGrid& grid) {
  if (!served.shared.context || served.runs_alone()) return -1;
  const auto& ours = detail::Internals::engine(*served.shared.context)->communicator();
  int likeness = MPI_UNEQUAL;
  MPI_Comm_compare(*static_cast<const MPI_Comm*>(ours.native()), comm_of(grid), &likeness);
  return likeness == MPI_UNEQUAL ? -1 : ours.rank();
}

// Returns the context's rank of each process, row by row; nothing if the call is to be forwarded.
// A process may have left the context for a smaller grid's, and then all start anew.
std::vector<int> assemble(ServedCall& served, const Problem& problem, const ProcessGrid& grid) {
  struct Vote {
    std::size_t digest;
    int place, rank;
    bool willing;
  };
  const Vote mine{digest(problem), grid.row * grid.cols + grid.col, rank_in_context(served, grid),
                  served.allowed() && legal_on(problem, grid) && mpi_takes_our_thread()};
  int size = 0;
  MPI_Comm_size(comm_of(grid), &size);
  if (size != grid.rows * grid.cols) return {};
  std::vector<Vote> votes(size);
  MPI_Allgather(&mine, sizeof mine, MPI_BYTE, votes.data(), sizeof mine, MPI_BYTE, comm_of(grid));
  const auto agrees = [&](const Vote& vote) { return vote.willing && vote.digest == mine.digest; };
  if (!std::ranges::all_of(votes, agrees)) return {};

  const bool anew = std::ranges::any_of(votes, [](const Vote& vote) { return vote.rank < 0; });
  if (anew && !served.start(grid.comm)) return {};
  std::vector<int> ranks(size);
  for (int k = 0; k < size; ++k) ranks[votes[k].place] = anew ? k : votes[k].rank;
  return ranks;
}

// Each column of the grid has all pivots, next to A's rows, and each row has `tau`, next to A's
// columns. The holder of the diagonal element speaks for all.
void read_lists(Problem& problem, const ProcessGrid& grid) {
  const Descriptor a = describe(problem.a(), grid);
  for_each_local(a.rows, problem.pivots.reads(), grid.row, [&](Index k, Index i) {
    if (a.cols.owner(k) == grid.col) problem.read_pivot(k, i);
  });
  for_each_local(a.cols, problem.tau.reads(), grid.col, [&](Index k, Index j) {
    if (a.rows.owner(k) == grid.row) problem.read_tau(k, j);
  });
  const auto share = [&](auto& list, MPI_Datatype type) {
    if (!list.read) return;
    MPI_Allreduce(MPI_IN_PLACE, list.values.data(), static_cast<int>(list.reads()), type, MPI_SUM,
                  comm_of(grid));
  };
  share(problem.pivots, MPI_INT);
  share(problem.tau, MPI_C_DOUBLE_COMPLEX);
}

void write_lists(const Problem& problem, const ProcessGrid& grid) {
  const Descriptor a = describe(problem.a(), grid);
  for_each_local(a.rows, problem.pivots.writes(), grid.row,
                 [&](Index k, Index i) { problem.write_pivot(k, i); });
  for_each_local(a.cols, problem.tau.writes(), grid.col,
                 [&](Index k, Index j) { problem.write_tau(k, j); });
}

}  // namespace

bool serve_scalapack(const Call& call, const ProcessGrid& grid) {
  Problem problem(call);
  ServedCall served;
  if (grid.rows * grid.cols == 1) return legal_on(problem, grid) && serve_arrays(served, problem);
  const std::vector<int> ranks = assemble(served, problem, grid);
  if (ranks.empty()) return false;
  problem.make_lists();
  read_lists(problem, grid);
  if (!problem.pivots_suit()) return false;

  const auto compute = [&](bool& intact) {
    const Context& context = *served.shared.context;
    const Distributed distributed(served.shared, problem, grid, ranks);
    distributed.copy_in();
    intact = !distributed.in_place();
    Sequence sequence(context);
    const Index info = problem.solve(context, sequence, distributed.matrices(), [] {});
    intact = false;
    distributed.copy_back();
    write_lists(problem, grid);
    return info;
  };
  return conclude(problem, compute, [&](const Operand& x) {
    const Descriptor d = describe(x, grid);
    for_each_local(d.cols, x.cols, grid.col, [&](Index k, Index j) {
      const Index first = d.rows.local(x.uplo == Uplo::Lower ? k : 0, grid.row);
      const Index end = d.rows.local(x.uplo == Uplo::Upper ? k + 1 : x.rows, grid.row);
      std::memset(problem.address(x, first, j), nan_byte, (end - first) * problem.element);
    });
  });
}

}  // namespace anole::dropin
