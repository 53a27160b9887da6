// libanole_scalapack: the Fortran symbols of the PBLAS and ScaLAPACK.
#include <anole/mpi.h>

#include <cstdio>

#include "api/dropin/libraries.hpp"
#include "api/dropin/routines.hpp"
#include "api/scalapack/descriptor.hpp"

namespace anole::dropin {
namespace {

// The program's BLACS, which may be in any library.
struct Blacs {
  template <class Function>
  static Function* find(const char* name) {
    return reinterpret_cast<Function*>(find_next(name));
  }

  Blacs() {
    const char* lack = nullptr;
    if (grid_info == nullptr || get == nullptr || communicator == nullptr) {
      lack = "the program's BLACS has no C interface";
    } else if (find_next("PMPI_Comm_size") != find_ours("PMPI_Comm_size")) {
      lack = "the program uses another MPI than Anole was built with";
    }
    usable = lack == nullptr;
    if (!usable) std::fprintf(stderr, "anole: all calls are forwarded: %s\n", lack);
  }

  using GridInfo = void(int context, int* rows, int* cols, int* row, int* col);
  using Get = void(int context, int what, int* value);
  using Communicator = MPI_Comm(int handle);
  GridInfo* grid_info = find<GridInfo>("Cblacs_gridinfo");
  Get* get = find<Get>("Cblacs_get");
  Communicator* communicator = find<Communicator>("Cblacs2sys_handle");
  bool usable;
};

}  // namespace

bool offer(const Service& service, Call call) {
  static const Blacs blacs;
  if (!blacs.usable || call.wide) return false;
  const int context = Descriptor(static_cast<const int*>(call.desca)).context;
  MPI_Comm comm{};
  ProcessGrid grid{&comm, -1, -1, -1, -1};
  blacs.grid_info(context, &grid.rows, &grid.cols, &grid.row, &grid.col);
  if (grid.row < 0) return false;
  constexpr int system_handle = 10;
  int handle = 0;
  blacs.get(context, system_handle, &handle);
  comm = blacs.communicator(handle);
  call.processes = grid.rows * grid.cols;
  return service.scalapack(call, grid);
}

// clang-format off
#define MATRIX(_, x) _(x) _(i##x) _(j##x) _(desc##x)
#define LENGTH(_, k) _(length##k)

#define GETRI(_, Z) _(n) MATRIX(_, a) _(ipiv) WORK(_) _(iwork) _(liwork) _(info)
#define HEEV(_, Z) _(jobz) _(uplo) _(n) MATRIX(_, a) _(w) MATRIX(_, c) WORK(_) Z(_, rwork) \
  Z(_, lrwork) _(info) LENGTHS2(_)
#define HEEVD(_, Z) _(jobz) _(uplo) _(n) MATRIX(_, a) _(w) MATRIX(_, c) ALL_WORK(_, Z) _(info) LENGTHS2(_)
#define HEEVR(_, Z) _(jobz) _(range) _(uplo) _(n) MATRIX(_, a) BOUNDS(_) _(found) _(nz) _(w) \
  MATRIX(_, c) ALL_WORK(_, Z) _(info) LENGTHS3(_)
#define SUBSET(_, Z) BOUNDS(_) _(abstol) _(found) _(nz) _(w) _(orfac) MATRIX(_, c) ALL_WORK(_, Z) \
  _(ifail) _(iclustr) _(gap) _(info) LENGTHS3(_)
#define HEEVX(_, Z) _(jobz) _(range) _(uplo) _(n) MATRIX(_, a) SUBSET(_, Z)
#define HEGVX(_, Z) _(itype) _(jobz) _(range) _(uplo) _(n) MATRIX(_, a) MATRIX(_, b) SUBSET(_, Z)
#define HEGST(_, Z) _(itype) _(uplo) _(n) MATRIX(_, a) MATRIX(_, b) _(scale) _(info) LENGTH(_, 1)
#define HENGST(_, Z) \
  _(itype) _(uplo) _(n) MATRIX(_, a) MATRIX(_, b) _(scale) WORK(_) _(info) LENGTH(_, 1)

#define SPELLING(x, T, name, routine, list) \
  ANOLE_ENTRY(p##x##name##_, p##x##name, routine, AsNext, x, list, Fortran)

ANOLE_SHARED_ROUTINES(SPELLING)
ANOLE_IN_sdcz(SPELLING, syngst, hengst, Hegst, HENGST)

// ScaLAPACK 2.2's real norm estimator branches on `estimate` before it has set it, and callers such
// as pdporfs leave it unset. With what Anole leaves on the stack, processes part ways and hang.
#define LACON(name, Real)                                                                        \
  extern "C" ANOLE_API void name(Word n, Word v, Word iv, Word jv, Word descv, Word x, Word ix,  \
                                 Word jx, Word descx, Word signs, Real* estimate, int* step) {   \
    static auto* const next = reinterpret_cast<decltype(&name)>(require_next(#name));            \
    if (*step == 0) *estimate = 0;                                                               \
    next(n, v, iv, jv, descv, x, ix, jx, descx, signs, estimate, step);                          \
  }

LACON(pslacon_, float)
LACON(pdlacon_, double)
// clang-format on

}  // namespace anole::dropin
