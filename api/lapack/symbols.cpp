// libanole_lapack: the Fortran symbols of BLAS and LAPACK.
#include "api/dropin/routines.hpp"

using namespace anole::dropin;

bool anole::dropin::offer(const Service& service, const Call& call) { return service.lapack(call); }

#define MATRIX(x) void *x, Int ld##x
#define FIELD(x) .x = {x, *ld##x}
#define NAMES(x) x, ld##x

ANOLE_DEFINE_ROUTINES()

namespace {

// LAPACK's query gives the best lengths. These are the least that it accepts.
template <class Real>
bool serve_eigenproblem(Symbol& symbol, const Call& call, const Workspaces<Real>& given,
                        auto forward) {
  if (given.queried()) {
    forward();
    if (*call.info == 0) given.round_up();
    return true;
  }
  if (!symbol.admits(call.n)) return false;
  const double n = call.n;
  const bool complex = given.rwork != nullptr;
  if (n <= 1) return given.serve(symbol, call, {1, 1, 1});
  if (call.job != 'V' && call.job != 'v') {
    return given.serve(symbol, call, {complex ? n + 1 : 2 * n + 1, n, 1});
  }
  const double real = 1 + 5 * n + 2 * n * n;
  return given.serve(symbol, call, {complex ? 2 * n + n * n : n + real, real, 3 + 5 * n});
}

}  // namespace

// clang-format off
#define HEEVD_NAMES(RWORK_NAMES) \
  (job, uplo, n, NAMES(a), w, work, lwork, ANOLE_UNWRAP RWORK_NAMES iwork, liwork, info, l1, l2)
#define HEEVD(name, Real, RWORK, RWORK_NAMES) ANOLE_ENTRY(name, *n,                               \
  (Letter job, Letter uplo, Int n, MATRIX(a), void* w, Real* work, Int lwork, ANOLE_UNWRAP RWORK  \
   int* iwork, Int liwork, int* info, Length l1, Length l2),                                      \
  HEEVD_NAMES(RWORK_NAMES),                                                                       \
  serve_eigenproblem<Real>(symbol,                                                                \
    {.routine = Routine::Heevd, .uplo = *uplo, .job = *job, .n = *n, FIELD(a),                    \
     .eigenvalues = w, .info = info},                                                             \
    {work, lwork, iwork, liwork, ANOLE_UNWRAP RWORK_NAMES},                                       \
    [&] { next HEEVD_NAMES(RWORK_NAMES); }))
// clang-format on

ANOLE_FOR_EIGENSOLVERS(HEEVD, )
