// libanole_scalapack: the Fortran symbols of the PBLAS and ScaLAPACK.
#include <anole/mpi.h>

#include <array>
#include <cstdio>

#include "api/dropin/routines.hpp"
#include "api/scalapack/descriptor.hpp"

using namespace anole::dropin;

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

// A bad index stays bad.
int from_zero(Int index) { return std::max(*index, 0) - 1; }

}  // namespace

bool anole::dropin::offer(const Service& service, const Call& call) {
  static const Blacs blacs;
  if (!blacs.usable) return false;
  const int context = Descriptor(call.a.descriptor).context;
  MPI_Comm comm{};
  ProcessGrid grid{&comm, -1, -1, -1, -1};
  blacs.grid_info(context, &grid.rows, &grid.cols, &grid.row, &grid.col);
  if (grid.row < 0) return false;
  constexpr int system_handle = 10;
  int handle = 0;
  blacs.get(context, system_handle, &handle);
  comm = blacs.communicator(handle);
  return service.scalapack(call, grid);
}

#define MATRIX(x) void *x, Int i##x, Int j##x, Int desc##x
#define FIELD(x) .x = {x, Descriptor(desc##x).ld, desc##x, from_zero(i##x), from_zero(j##x)}
#define NAMES(x) x, i##x, j##x, desc##x

ANOLE_DEFINE_ROUTINES(p)

namespace {

// These routines have many rules, so the next library's own query judges the arguments.
template <class Real>
bool serve_eigenproblem(Symbol& symbol, const Call& call, const Workspaces<Real>& given,
                        auto forward) {
  if (given.queried()) {
    forward(given.work, given.lwork, given.rwork, given.lrwork, given.iwork, given.liwork);
    if (*call.info == 0) given.round_up();
    return true;
  }
  if (!symbol.admits(call.n)) return false;
  std::array<Real, 2> work{};
  Real rwork = 0;
  int iwork = 0;
  const int ask = -1;
  forward(work.data(), &ask, &rwork, &ask, &iwork, &ask);
  if (*call.info != 0) return symbol.count_forwarded(), true;  // its error handler has run
  if (!given.serve(symbol, call, {work[0], rwork, static_cast<double>(iwork)})) return false;
  given.round_up();
  return true;
}

}  // namespace

// clang-format off
#define HEEVD_NAMES(RWORK_NAMES)                                                                \
  (job, uplo, n, NAMES(a), w, NAMES(c), work, lwork, ANOLE_UNWRAP RWORK_NAMES iwork, liwork,    \
   info, l1, l2)
#define HEEVD(name, Real, RWORK, RWORK_NAMES) ANOLE_ENTRY(name, *n,                             \
  (Letter job, Letter uplo, Int n, MATRIX(a), void* w, MATRIX(c), Real* work, Int lwork,        \
   ANOLE_UNWRAP RWORK int* iwork, Int liwork, int* info, Length l1, Length l2),                 \
  HEEVD_NAMES(RWORK_NAMES),                                                                     \
  serve_eigenproblem<Real>(symbol,                                                              \
    {.routine = Routine::Heevdx, .uplo = *uplo, .job = *job, .n = *n, FIELD(a),                 \
     FIELD(c), .eigenvalues = w, .info = info},                                                 \
    {work, lwork, iwork, liwork, ANOLE_UNWRAP RWORK_NAMES},                                     \
    [&](Real* work, Int lwork, [[maybe_unused]] Real* rwork, [[maybe_unused]] Int lrwork,       \
        int* iwork, Int liwork) { next HEEVD_NAMES(RWORK_NAMES); }))
// clang-format on

ANOLE_FOR_EIGENSOLVERS(HEEVD, p)

// ScaLAPACK 2.2's real norm estimator branches on `estimate` before it has set it, and callers such
// as pdporfs leave it unset. With what Anole leaves on the stack, processes part ways and hang.
// clang-format off
#define LACON(name, Real)                                                                       \
  extern "C" ANOLE_API void name##_(Int n, MATRIX(v), MATRIX(x), int* signs, Real* estimate,    \
                                    int* step) {                                                \
    static constinit Symbol symbol(#name, #name "_");                                           \
    if (*step == 0) *estimate = 0;                                                              \
    reinterpret_cast<decltype(&name##_)>(symbol.next())(n, NAMES(v), NAMES(x), signs, estimate, \
                                                        step);                                  \
  }
// clang-format on

LACON(pslacon, float)
LACON(pdlacon, double)
