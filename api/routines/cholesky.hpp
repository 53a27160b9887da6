// <chameleon/cholesky.h>, and the definite solver of <chameleon/mixed.h>
#pragma once

#include "api/routines/call.hpp"

namespace anole::routines {

inline Description on_triangle(const Values& v, double flops) {
  return {{triangle, n, inout("A", v.n, v.n, Part::Triangle)}, flops};
}

struct Potrf {
  static Description describe(const Values& v) { return on_triangle(v, ANOLE_COUNT(potrf)(v.n)); }
  static void run(auto& c) { async::potrf(c.s, c.uplo(), c.a()); }
};

struct Potrs {
  static Description describe(const Values& v) {
    return {{triangle, n, nrhs, in("A", v.n, v.n, Part::Triangle), inout("B", v.n, v.nrhs)},
            ANOLE_COUNT(potrs)(v.n, v.nrhs)};
  }
  static void run(auto& c) { async::potrs(c.s, c.uplo(), c.a(), c.b()); }
};

struct Posv {
  static Description describe(const Values& v) {
    return {{triangle, n, nrhs, inout("A", v.n, v.n, Part::Triangle), inout("B", v.n, v.nrhs)},
            ANOLE_COUNT(potrf)(v.n) + ANOLE_COUNT(potrs)(v.n, v.nrhs)};
  }
  static Index run(auto& c) {
    return c.either([&] { return posv(c.uplo(), c.a(), c.b()); },
                    [&] { async::posv(c.s, c.uplo(), c.a(), c.b()); });
  }
};

struct Trtri {
  static Description describe(const Values& v) {
    return {{triangle, diag, n, inout("A", v.n, v.n, Part::Triangle)}, ANOLE_COUNT(trtri)(v.n)};
  }
  static Index run(auto& c) {
    return c.either([&] { return trtri(c.uplo(), c.diag(), c.a()); },
                    [&] { async::trtri(c.s, c.uplo(), c.diag(), c.a()); });
  }
};

struct Lauum {
  static Description describe(const Values& v) {
    return on_triangle(v, ANOLE_COUNT(potri)(v.n) - ANOLE_COUNT(trtri)(v.n));
  }
  static void run(auto& c) { async::lauum(c.s, c.uplo(), c.a()); }
};

struct Potri {
  static Description describe(const Values& v) { return on_triangle(v, ANOLE_COUNT(potri)(v.n)); }
  static Index run(auto& c) {
    return c.either([&] { return potri(c.uplo(), c.a()); },
                    [&] { async::potri(c.s, c.uplo(), c.a()); });
  }
};

struct Poinv {
  static Description describe(const Values& v) {
    return on_triangle(v, ANOLE_COUNT(potrf)(v.n) + ANOLE_COUNT(potri)(v.n));
  }
  static void run(auto& c) { async::poinv(c.s, c.uplo(), c.a()); }
};

struct Pocon {
  static Description describe(const Values& v) {
    return {.parameters{triangle, n, in("A", v.n, v.n, Part::Triangle), anorm, result},
            .blocks = true};
  }
  static void run(auto& c) { c.result = pocon(c.uplo(), c.a(), c.magnitude); }
};

struct Logdet {
  static Description describe(const Values& v) {
    return {.parameters{n, in("A", v.n, v.n), result.as(Kind::WideResult)}, .blocks = true};
  }
  static void run(auto& c) { c.result = logdet(c.a()); }
};

/// Gives a mixed-precision solver's result in LAPACK's form.
Index as_iter_and_info(auto& c, const Refinement& outcome) {
  const bool refined = outcome.fallback == Fallback::None;
  c.iterations = refined ? outcome.iterations : static_cast<int>(outcome.fallback);
  return outcome.info;
}

struct MixedPosv {
  static Description describe(const Values& v) {
    return {.parameters{triangle, n, nrhs, inout("A", v.n, v.n, Part::Triangle),
                        in("B", v.n, v.nrhs), out("C", v.n, v.nrhs), iter},
            .flops = Posv::describe(v).flops,
            .blocks = true};
  }
  static Index run(auto& c) {
    return as_iter_and_info(c, mixed_posv(c.uplo(), c.a(), c.b(), c.c()));
  }
};

}  // namespace anole::routines

#define ANOLE_CHOLESKY(X)              \
  X(Potrf, sdcz, all, potrf, potrf)    \
  X(Potrs, sdcz, all, potrs, potrs)    \
  X(Posv, sdcz, all, posv, posv)       \
  X(Trtri, sdcz, all, trtri, trtri)    \
  X(Lauum, sdcz, all, lauum, lauum)    \
  X(Potri, sdcz, all, potri, potri)    \
  X(Poinv, sdcz, all, poinv, poinv)    \
  X(Pocon, sdcz, all, pocon, pocon)    \
  X(Logdet, sdcz, all, logdet, logdet) \
  X(MixedPosv, dz, blocking, sposv, cposv)
