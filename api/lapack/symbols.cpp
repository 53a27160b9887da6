// libanole_lapack: the Fortran symbols of BLAS and LAPACK.
#include "api/dropin/routines.hpp"

using namespace anole::dropin;

bool anole::dropin::offer(const Service& service, const Call& call) { return service.lapack(call); }

#define MATRIX(x) void *x, Int ld##x
#define FIELD(x) .x = {x, *ld##x}
#define NAMES(x) x, ld##x

ANOLE_DEFINE_ROUTINES()
