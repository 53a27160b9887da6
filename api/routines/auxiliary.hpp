// <chameleon/elementwise.h> and <chameleon/norms.h>. These touch each element once, so their arrays
// are never worth copying: their `work` is 0.
#pragma once

#include "api/routines/call.hpp"

namespace anole::routines {

struct Laset {
  static Description describe(const Values& v) {
    return {{uplo, m, n, alpha, beta, out("A", v.m, v.n, Part::Triangle)}};
  }
  static void run(auto& c) { async::laset(c.s, c.uplo(), c.alpha, c.beta, c.a()); }
};

struct Lacpy {
  static Description describe(const Values& v) {
    return {{uplo, m, n, in("A", v.m, v.n, Part::Triangle), out("B", v.m, v.n, Part::Triangle)}};
  }
  static void run(auto& c) { async::lacpy(c.s, c.uplo(), c.a(), c.b()); }
};

struct Latro {
  static Description describe(const Values& v) {
    return {{uplo, trans, m, n, in("A", v.m, v.n, Part::Triangle),
             out("B", v.m, v.n, Part::Triangle).op(v.trans)}};
  }
  static void run(auto& c) { async::latro(c.s, c.uplo(), c.trans(), c.a(), c.b()); }
};

struct Geadd {
  static Description describe(const Values& v) {
    return {{trans, m, n, alpha, in("A", v.m, v.n).op(v.trans), beta,
             times_beta(inout("B", v.m, v.n), v)},
            ANOLE_COUNT(gemm)(v.m, v.n, 1),
            0};
  }
  static void run(auto& c) { async::geadd(c.s, c.alpha, c.op(c.a()), c.beta, c.b()); }
};

struct Tradd {
  static Description describe(const Values& v) {
    return {{uplo, trans, m, n, alpha, in("A", v.m, v.n, Part::Triangle).op(v.trans), beta,
             times_beta(inout("B", v.m, v.n, Part::Triangle), v)},
            ANOLE_COUNT(gemm)(v.m, v.n, 1) / 2,
            0};
  }
  static void run(auto& c) { async::tradd(c.s, c.uplo(), c.alpha, c.op(c.a()), c.beta, c.b()); }
};

struct Lascal {
  static Description describe(const Values& v) {
    return {{uplo, m, n, alpha, inout("A", v.m, v.n, Part::Triangle)}};
  }
  static void run(auto& c) { async::lascal(c.s, c.uplo(), c.alpha, c.a()); }
};

inline Description some_norm(std::vector<Parameter> parameters, double elements) {
  parameters.push_back(result.as(Kind::Returned));
  return {.parameters = std::move(parameters), .flops = elements, .work = 0, .blocks = true};
}

struct Lange {
  static Description describe(const Values& v) {
    constexpr Parameter any_norm{Kind::Choice, "norm", &Values::norm, norms};
    return some_norm({any_norm, m, n, in("A", v.m, v.n)}, 1.0 * v.m * v.n);
  }
  static void run(auto& c) {
    c.result = c.v.norm == ChamTwoNorm ? genm2(0.1F, c.a()) : lange(c.norm(), c.a());
  }
};

struct Genm2 {
  static Description describe(const Values& v) {
    constexpr Parameter tol{Kind::Magnitude, "tol"};
    return some_norm({tol, m, n, in("A", v.m, v.n)}, 1.0 * v.m * v.n);
  }
  static void run(auto& c) { c.result = genm2(c.magnitude, c.a()); }
};

struct Lansy {
  static Description describe(const Values& v) {
    return some_norm({norm, triangle, n, in("A", v.n, v.n, Part::Triangle)}, 1.0 * v.n * v.n);
  }
  static void run(auto& c) { c.result = lansy(c.norm(), c.uplo(), c.a()); }
};
struct Lanhe : Lansy {
  static void run(auto& c) { c.result = lanhe(c.norm(), c.uplo(), c.a()); }
};

struct Lantr {
  static Description describe(const Values& v) {
    return some_norm({norm, triangle, diag, m, n, in("A", v.m, v.n, Part::Triangle)},
                     0.5 * v.m * v.n);
  }
  static void run(auto& c) { c.result = lantr(c.norm(), c.uplo(), c.diag(), c.a()); }
};

inline constexpr Parameter bump{Kind::Alpha, "bump"}, seed{Kind::Seed, "seed"};

struct Plrnt {
  static Description describe(const Values& v) { return {{m, n, out("A", v.m, v.n), seed}}; }
  static void run(auto& c) { async::plrnt(c.s, c.a(), c.seeds[0]); }
};

struct Plgsy {
  static Description describe(const Values& v) {
    return {.parameters{bump, uplo, n, out("A", v.n, v.n, Part::Triangle), seed},
            .fills_diagonal_tiles = true};
  }
  static void run(auto& c) { async::plgsy(c.s, c.alpha, c.uplo(), c.a(), c.seeds[0]); }
};
struct Plghe : Plgsy {
  static void run(auto& c) { async::plghe(c.s, std::real(c.alpha), c.uplo(), c.a(), c.seeds[0]); }
};

struct Plgtr {
  static Description describe(const Values& v) {
    return {.parameters{bump, uplo, m, n, out("A", v.m, v.n, Part::Triangle), seed},
            .fills_diagonal_tiles = true};
  }
  static void run(auto& c) { async::plgtr(c.s, c.alpha, c.uplo(), c.a(), c.seeds[0]); }
};

struct Print {
  static Description describe(const Values& v) {
    return {.parameters{{Kind::File}, {Kind::Text}, uplo, m, n, in("A", v.m, v.n, Part::Triangle)},
            .blocks = true};
  }
  static void run(auto& c) { print(c.file, c.text, c.uplo(), c.a()); }
};

}  // namespace anole::routines

#define ANOLE_AUXILIARY(X)             \
  X(Laset, sdcz, all, laset, laset)    \
  X(Lacpy, sdcz, all, lacpy, lacpy)    \
  X(Latro, sdcz, all, latro, latro)    \
  X(Geadd, sdcz, all, geadd, geadd)    \
  X(Tradd, sdcz, all, tradd, tradd)    \
  X(Lascal, sdcz, all, lascal, lascal) \
  X(Lange, sdcz, all, lange, lange)    \
  X(Genm2, sdcz, all, genm2, genm2)    \
  X(Lansy, sdcz, all, lansy, lansy)    \
  X(Lanhe, cz, all, , lanhe)           \
  X(Lantr, sdcz, all, lantr, lantr)    \
  X(Plrnt, sdcz, all, plrnt, plrnt)    \
  X(Plgsy, sdcz, all, plgsy, plgsy)    \
  X(Plghe, cz, all, , plghe)           \
  X(Plgtr, sdcz, all, plgtr, plgtr)    \
  X(Print, sdcz, blocking, print, print)
