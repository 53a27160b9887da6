// <chameleon/qr.h>
#pragma once

#include "api/routines/call.hpp"

namespace anole::routines {

inline constexpr Parameter reflectors{Kind::Reflectors, "T"};

/// As in Chameleon, all of these block. T outlives the call, so its tiles must be the context's.
inline Description with_reflectors(std::vector<Parameter> parameters, double flops) {
  return {.parameters = std::move(parameters), .flops = flops, .blocks = true, .needs_tiles = true};
}

Apply q_or_adjoint(const auto& c) { return c.v.trans == ChamNoTrans ? Apply::Q : Apply::Adjoint; }

struct Geqrf {
  static Description describe(const Values& v) {
    return with_reflectors({m, n, inout("A", v.m, v.n), reflectors}, ANOLE_COUNT(geqrf)(v.m, v.n));
  }
  static void run(auto& c) { async::geqrf(c.s, c.a(), c.kept->t); }
};
struct Gelqf {
  static Description describe(const Values& v) {
    return with_reflectors({m, n, inout("A", v.m, v.n), reflectors}, ANOLE_COUNT(gelqf)(v.m, v.n));
  }
  static void run(auto& c) { async::gelqf(c.s, c.a(), c.kept->t); }
};

struct Ungqr {
  static Description describe(const Values& v) {
    return with_reflectors({m, n.between(0, v.m), k.between(0, v.m), in("A", v.m, v.k), reflectors,
                            out("C", v.m, v.n)},
                           ANOLE_COUNT(ungqr)(v.m, v.n, v.k));
  }
  static void run(auto& c) { async::ungqr(c.s, c.a(), c.kept->t, c.c()); }
};
struct Unglq {
  static Description describe(const Values& v) {
    return with_reflectors(
        {m, n.between(v.m), k.between(0, v.n), in("A", v.k, v.n), reflectors, out("C", v.m, v.n)},
        ANOLE_COUNT(unglq)(v.m, v.n, v.k));
  }
  static void run(auto& c) { async::unglq(c.s, c.a(), c.kept->t, c.c()); }
};

inline Description product_with_q(const Values& v, const Parameter& factors) {
  return with_reflectors({side, trans_among(no_transpose, v), m, n, k.between(0, v.order()),
                          factors, reflectors, inout("C", v.m, v.n)},
                         ANOLE_COUNT(unmqr)(v.cham_side(), v.m, v.n, v.k));
}
struct Unmqr {
  static Description describe(const Values& v) {
    return product_with_q(v, in("A", v.order(), v.k));
  }
  static void run(auto& c) {
    async::unmqr(c.s, c.side(), q_or_adjoint(c), c.a(), c.kept->t, c.c());
  }
};
struct Unmlq {
  static Description describe(const Values& v) {
    return product_with_q(v, in("A", v.k, v.order()));
  }
  static void run(auto& c) {
    async::unmlq(c.s, c.side(), q_or_adjoint(c), c.a(), c.kept->t, c.c());
  }
};

struct Geqrs {
  static Description describe(const Values& v) {
    return with_reflectors(
        {m, n.between(0, v.m), nrhs, in("A", v.m, v.n), reflectors, inout("B", v.m, v.nrhs)},
        ANOLE_COUNT(geqrs)(v.m, v.n, v.nrhs));
  }
  static void run(auto& c) { async::geqrs(c.s, c.a(), c.kept->t, c.b()); }
};
struct Gelqs {
  static Description describe(const Values& v) {
    return with_reflectors(
        {m, n.between(v.m), nrhs, in("A", v.m, v.n), reflectors, inout("B", v.n, v.nrhs)},
        ANOLE_COUNT(geqrs)(v.n, v.m, v.nrhs));
  }
  static void run(auto& c) { async::gelqs(c.s, c.a(), c.kept->t, c.b()); }
};

struct Gels {
  static Description describe(const Values& v) {
    const auto [least, most] = std::minmax(v.m, v.n);
    return with_reflectors(
        {trans_among(no_transpose, v), m, n, nrhs, inout("A", v.m, v.n), reflectors,
         inout("B", most, v.nrhs)},
        ANOLE_COUNT(geqrf)(most, least) + ANOLE_COUNT(geqrs)(most, least, v.nrhs));
  }
  static Index run(auto& c) {
    return c.either([&] { return gels(c.op(c.a()), c.kept->t, c.b()); },
                    [&] { async::gels(c.s, c.op(c.a()), c.kept->t, c.b()); });
  }
};

}  // namespace anole::routines

#define ANOLE_QR(X)                 \
  X(Geqrf, sdcz, all, geqrf, geqrf) \
  X(Gelqf, sdcz, all, gelqf, gelqf) \
  X(Ungqr, sdcz, all, orgqr, ungqr) \
  X(Unglq, sdcz, all, orglq, unglq) \
  X(Unmqr, sdcz, all, ormqr, unmqr) \
  X(Unmlq, sdcz, all, ormlq, unmlq) \
  X(Geqrs, sdcz, all, geqrs, geqrs) \
  X(Gelqs, sdcz, all, gelqs, gelqs) \
  X(Gels, sdcz, all, gels, gels)
