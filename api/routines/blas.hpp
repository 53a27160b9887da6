// <chameleon/blas.h> and <chameleon/vectors.h>
#pragma once

#include "api/routines/call.hpp"

namespace anole::routines {

struct Gemv {
  static Description describe(const Values& v) {
    const Parameter op_a = in("A", v.m, v.n).op(v.trans);
    return {{trans, m, n, alpha, in("A", v.m, v.n), in("B", op_a.cols, 1).as(Kind::Vector), beta,
             times_beta(inout("C", op_a.rows, 1), v).as(Kind::Vector)},
            ANOLE_COUNT(gemv)(v.m, v.n)};
  }
  static void run(auto& c) { async::gemv(c.s, c.alpha, c.op(c.a()), c.b(), c.beta, c.c()); }
};

struct Symv {
  static Description describe(const Values& v) {
    return {
        {triangle, n, alpha, in("A", v.n, v.n, Part::Triangle), in("B", v.n, 1).as(Kind::Vector),
         beta, times_beta(inout("C", v.n, 1), v).as(Kind::Vector)},
        ANOLE_COUNT(symv)(v.n)};
  }
  static void run(auto& c) { async::symv(c.s, c.uplo(), c.alpha, c.a(), c.b(), c.beta, c.c()); }
};
struct Hemv : Symv {
  static void run(auto& c) { async::hemv(c.s, c.uplo(), c.alpha, c.a(), c.b(), c.beta, c.c()); }
};

struct Gemm {
  static Description describe(const Values& v) {
    constexpr Parameter transa{Kind::Choice, "transA", &Values::trans, any_trans};
    constexpr Parameter transb{Kind::Choice, "transB", &Values::transb, any_trans};
    return {{transa, transb, m, n, k, alpha, in("A", v.m, v.k).op(v.trans),
             in("B", v.k, v.n).op(v.transb), beta, times_beta(inout("C", v.m, v.n), v), ws},
            ANOLE_COUNT(gemm)(v.m, v.n, v.k)};
  }
  static void run(auto& c) {
    async::gemm(c.s, c.alpha, c.op(c.a()), c.op(c.b(), c.v.transb), c.beta, c.c());
  }
};

struct Symm {
  static Description describe(const Values& v) {
    return {{side, triangle, m, n, alpha, in("A", v.order(), v.order(), Part::Triangle),
             in("B", v.m, v.n), beta, times_beta(inout("C", v.m, v.n), v), ws},
            ANOLE_COUNT(symm)(v.cham_side(), v.m, v.n)};
  }
  static void run(auto& c) {
    async::symm(c.s, c.side(), c.uplo(), c.alpha, c.a(), c.b(), c.beta, c.c());
  }
};
struct Hemm : Symm {
  static void run(auto& c) {
    async::hemm(c.s, c.side(), c.uplo(), c.alpha, c.a(), c.b(), c.beta, c.c());
  }
};

inline Description rank_k(std::span<const Enumerator> allowed, const Values& v) {
  return {{triangle, trans_among(allowed, v), n, k, alpha, in("A", v.n, v.k).op(v.trans), beta,
           times_beta(inout("C", v.n, v.n, Part::Triangle), v)},
          ANOLE_COUNT(syrk)(v.k, v.n)};
}
struct Syrk {
  static Description describe(const Values& v) { return rank_k(no_conjugate, v); }
  static void run(auto& c) { async::syrk(c.s, c.uplo(), c.alpha, c.op(c.a()), c.beta, c.c()); }
};
struct Herk {
  static Description describe(const Values& v) { return rank_k(no_transpose, v); }
  static void run(auto& c) {
    async::herk(c.s, c.uplo(), std::real(c.alpha), c.op(c.a()), std::real(c.beta), c.c());
  }
};

inline Description rank_2k(std::span<const Enumerator> allowed, const Values& v) {
  return {
      {triangle, trans_among(allowed, v), n, k, alpha, in("A", v.n, v.k).op(v.trans),
       in("B", v.n, v.k).op(v.trans), beta, times_beta(inout("C", v.n, v.n, Part::Triangle), v)},
      ANOLE_COUNT(syr2k)(v.k, v.n)};
}
struct Syr2k {
  static Description describe(const Values& v) { return rank_2k(no_conjugate, v); }
  static void run(auto& c) {
    async::syr2k(c.s, c.uplo(), c.alpha, c.op(c.a()), c.op(c.b()), c.beta, c.c());
  }
};
struct Her2k {
  static Description describe(const Values& v) { return rank_2k(no_transpose, v); }
  static void run(auto& c) {
    async::her2k(c.s, c.uplo(), c.alpha, c.op(c.a()), c.op(c.b()), std::real(c.beta), c.c());
  }
};

struct Trmm {
  static Description describe(const Values& v) {
    return {{side, triangle, trans, diag, m, n, alpha,
             in("A", v.order(), v.order(), Part::Triangle), inout("B", v.m, v.n)},
            ANOLE_COUNT(trmm)(v.cham_side(), v.m, v.n)};
  }
  static void run(auto& c) {
    async::trmm(c.s, c.side(), c.op_uplo(), c.diag(), c.alpha, c.op(c.a()), c.b());
  }
};
struct Trsm : Trmm {
  static void run(auto& c) {
    async::trsm(c.s, c.side(), c.op_uplo(), c.diag(), c.alpha, c.op(c.a()), c.b());
  }
};

}  // namespace anole::routines

#define ANOLE_BLAS(X)               \
  X(Gemv, sdcz, all, gemv, gemv)    \
  X(Symv, sdcz, all, symv, symv)    \
  X(Hemv, cz, all, , hemv)          \
  X(Gemm, sdcz, all, gemm, gemm)    \
  X(Symm, sdcz, all, symm, symm)    \
  X(Hemm, cz, all, , hemm)          \
  X(Syrk, sdcz, all, syrk, syrk)    \
  X(Herk, cz, all, , herk)          \
  X(Syr2k, sdcz, all, syr2k, syr2k) \
  X(Her2k, cz, all, , her2k)        \
  X(Trmm, sdcz, all, trmm, trmm)    \
  X(Trsm, sdcz, all, trsm, trsm)
