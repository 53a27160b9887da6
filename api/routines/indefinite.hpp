// <chameleon/indefinite.h>
#pragma once

#include "api/routines/qr.hpp"

namespace anole::routines {

struct HetrfAa {
  static Description describe(const Values& v) {
    return with_reflectors({triangle, n, in("A", v.n, v.n, Part::Triangle), reflectors},
                           ANOLE_COUNT(potrf)(v.n));
  }
  static Index run(auto& c) { return hetrf(c.uplo(), c.a(), c.kept->ldl); }
};
struct SytrfAa : HetrfAa {
  static Index run(auto& c) { return sytrf(c.uplo(), c.a(), c.kept->ldl); }
};

struct HetrsAa {
  static Description describe(const Values& v) {
    return with_reflectors({n, nrhs, reflectors, inout("B", v.n, v.nrhs)},
                           ANOLE_COUNT(potrs)(v.n, v.nrhs));
  }
  static void run(auto& c) { hetrs(c.kept->ldl, c.b()); }
};

}  // namespace anole::routines

#define ANOLE_INDEFINITE(X)                      \
  X(SytrfAa, sdcz, blocking, sytrf_aa, sytrf_aa) \
  X(HetrfAa, cz, blocking, , hetrf_aa)
#define ANOLE_INDEFINITE_SOLVES(X)               \
  X(HetrsAa, sdcz, blocking, sytrs_aa, sytrs_aa) \
  X(HetrsAa, cz, blocking, , hetrs_aa)
