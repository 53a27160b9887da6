#include "api/dropin/workspaces.hpp"

namespace anole::dropin {
namespace {

Lengths for_eigenvalues(const Call& call, double n, bool vectors) {
  const bool complex = call.complex();
  if (call.isuppz != nullptr) return {complex ? 2 * n : 26 * n, 24 * n, 10 * n};  // syevr
  if (call.ifail != nullptr) return {complex ? 2 * n : 8 * n};                    // syevx
  if (call.liwork == nullptr) return {complex ? 2 * n - 1 : 3 * n - 1};           // syev
  if (!vectors) return {complex ? n + 1 : 2 * n + 1, n, 1};                       // syevd
  const double real = 1 + 5 * n + 2 * n * n;
  return {complex ? 2 * n + n * n : n + real, real, 3 + 5 * n};
}

double for_singular_values(const Call& call, double least, double most) {
  const char job = call.letter(call.jobz);  // of gesdd
  const double square = least * least;
  if (call.complex()) {
    if (job == 'S') return square + 3 * least;
    return (job == 'O' ? 2 * square : job == 'A' ? square : 0) + 2 * least + most;
  }
  switch (job) {
    case 'N': return 3 * least + std::max(most, 7 * least);
    case 'O': return 3 * least + std::max(most, 5 * square + 4 * least);
    case 'S': return 4 * square + 7 * least;
    case 'A': return 4 * square + 6 * least + most;
    default: return std::max(3 * least + most, 5 * least);
  }
}

Lengths in_lapack(const Call& call, const routines::Values& v) {
  const auto m = static_cast<double>(v.m);
  const auto n = static_cast<double>(v.n);
  const double least = std::min(m, n);
  switch (call.routine) {
    case Routine::Getri:
    case Routine::Geqrf:
    case Routine::Ungqr: return {n};
    case Routine::Unmqr: return {v.side == ChamLeft ? n : m};
    case Routine::Geqp3: return {call.complex() ? n + 1 : 3 * n + 1};
    case Routine::Gels: return {least + std::max(least, static_cast<double>(v.nrhs))};
    case Routine::Eigen: return for_eigenvalues(call, n, v.job == ChamVec);
    case Routine::Svd: return {for_singular_values(call, least, std::max(m, n))};
    default: return {};
  }
}

// Most of its queries give the least lengths. The others have no simple rule, so we serve some
// calls whose workspace ScaLAPACK would find too short.
Lengths in_scalapack(const Call& call, const routines::Values& v) {
  const auto n = static_cast<double>(v.n);
  if (call.range != nullptr) return {n, n};
  return call.routine == Routine::Hegst ? Lengths{1} : Lengths{};
}

}  // namespace

bool suffices_for_work(const Call& call, const routines::Values& v) {
  const Lengths least = call.distributed() ? in_scalapack(call, v) : in_lapack(call, v);
  const auto has = [&](Word length, double best, double enough) {
    // The best may have been rounded up, or come from a block size of 0.
    if (best > 0 || std::isinf(enough)) enough = std::min(enough, best * (1 - 0x1p-22));
    return length == nullptr || static_cast<double>(call.integer(length)) >= enough;
  };
  return has(call.lwork, call.best.work, least.work) &&
         has(call.lrwork, call.best.rwork, least.rwork) &&
         has(call.liwork, call.best.iwork, least.iwork);
}

}  // namespace anole::dropin
