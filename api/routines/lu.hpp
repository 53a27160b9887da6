// <chameleon/lu.h>, and the general solver of <chameleon/mixed.h>
#pragma once

#include <fmt/format.h>

#include "api/routines/cholesky.hpp"

namespace anole::routines {

inline double solver_flops(const Values& v) {
  return ANOLE_COUNT(getrf)(v.n, v.n) + ANOLE_COUNT(getrs)(v.n, v.nrhs);
}

struct Getrf {
  static Description describe(const Values& v) {
    return {{m, n, inout("A", v.m, v.n), new_pivots(std::min(v.m, v.n)), ws},
            ANOLE_COUNT(getrf)(v.m, v.n)};
  }
  static void run(auto& c) { async::getrf(c.s, c.a(), c.pivots); }
};

struct Getrs {
  static Description describe(const Values& v) {
    return {
        {trans, n, nrhs, in("A", v.n, v.n), given_pivots(1, v.n, v.n), inout("B", v.n, v.nrhs), ws},
        ANOLE_COUNT(getrs)(v.n, v.nrhs)};
  }
  static void run(auto& c) { async::getrs(c.s, c.trans(), c.a(), c.pivots, c.b()); }
};

struct Gesv {
  static Description describe(const Values& v) {
    return {{n, nrhs, inout("A", v.n, v.n), new_pivots(v.n), inout("B", v.n, v.nrhs), ws},
            solver_flops(v)};
  }
  static Index run(auto& c) {
    return c.either([&] { return gesv(c.a(), c.pivots, c.b()); },
                    [&] { async::gesv(c.s, c.a(), c.pivots, c.b()); });
  }
};

struct Laswp {
  static Description describe(const Values& v) {
    constexpr Parameter dir{Kind::Choice, "dir", &Values::dir, directions};
    constexpr Parameter k1{Kind::Integer, "K1", &Values::first};
    constexpr Parameter k2{Kind::Integer, "K2", &Values::last};
    return {{side, dir, m, n, inout("A", v.m, v.n), k1.between(1), k2.between(0, v.order()),
             given_pivots(v.first, v.last, v.order()), ws}};
  }
  static void run(auto& c) {
    if (c.v.last > c.pivots.size()) {
      throw Error(Code::IllegalValue,
                  fmt::format("K2 is {}, but there are {} pivots", c.v.last, c.pivots.size()));
    }
    async::laswp(c.s, c.side(), static_cast<Direction>(c.v.dir), c.a(),
                 c.v.last < c.v.first ? Pivots() : c.pivots.only(c.v.first - 1, c.v.last));
  }
};

struct Getri {
  static Description describe(const Values& v) {
    return {{n, inout("A", v.n, v.n), given_pivots(1, v.n, v.n)}, ANOLE_COUNT(getri)(v.n)};
  }
  static Index run(auto& c) {
    return c.either([&] { return getri(c.a(), c.pivots); },
                    [&] { async::getri(c.s, c.a(), c.pivots); });
  }
};

struct Gecon {
  static Description describe(const Values& v) {
    constexpr Parameter one_or_inf{Kind::Choice, "norm", &Values::norm, {norms, 2}};
    return {.parameters{one_or_inf, n, in("A", v.n, v.n), anorm, result}, .blocks = true};
  }
  static void run(auto& c) { c.result = gecon(c.norm(), c.a(), c.magnitude); }
};

struct GetrfNopiv {
  static Description describe(const Values& v) {
    return {{m, n, inout("A", v.m, v.n), ws}, ANOLE_COUNT(getrf)(v.m, v.n)};
  }
  static void run(auto& c) { async::getrf_nopiv(c.s, c.a()); }
};

struct GetrsNopiv {
  static Description describe(const Values& v) {
    const Parameter array_trans = trans.with(&Parameter::only_arrays, true);
    return {{array_trans, n, nrhs, in("A", v.n, v.n), inout("B", v.n, v.nrhs)},
            ANOLE_COUNT(getrs)(v.n, v.nrhs)};
  }
  static void run(auto& c) { async::getrs_nopiv(c.s, c.trans(), c.a(), c.b()); }
};

struct GesvNopiv {
  static Description describe(const Values& v) {
    return {{n, nrhs, inout("A", v.n, v.n), inout("B", v.n, v.nrhs), ws}, solver_flops(v)};
  }
  static Index run(auto& c) {
    return c.either([&] { return gesv_nopiv(c.a(), c.b()); },
                    [&] { async::gesv_nopiv(c.s, c.a(), c.b()); });
  }
};

struct MixedGesv {
  static Description describe(const Values& v) {
    return {.parameters{n, nrhs, inout("A", v.n, v.n), new_pivots(v.n), in("B", v.n, v.nrhs),
                        out("C", v.n, v.nrhs), iter},
            .flops = solver_flops(v),
            .blocks = true};
  }
  static Index run(auto& c) {
    return as_iter_and_info(c, mixed_gesv(c.a(), c.pivots, c.b(), c.c()));
  }
};

}  // namespace anole::routines

#define ANOLE_LU(X)                                  \
  X(Getrf, sdcz, all, getrf, getrf)                  \
  X(Getrs, sdcz, all, getrs, getrs)                  \
  X(Gesv, sdcz, all, gesv, gesv)                     \
  X(Laswp, sdcz, all, laswp, laswp)                  \
  X(Getri, sdcz, all, getri, getri)                  \
  X(Gecon, sdcz, all, gecon, gecon)                  \
  X(GetrfNopiv, sdcz, all, getrf_nopiv, getrf_nopiv) \
  X(GetrsNopiv, sdcz, all, getrs_nopiv, getrs_nopiv) \
  X(GesvNopiv, sdcz, all, gesv_nopiv, gesv_nopiv)    \
  X(MixedGesv, dz, blocking, sgesv, cgesv)
