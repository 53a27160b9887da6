// <chameleon/derived.h>: Chameleon's routines that are made of others. The longer ones are defined
// in api/chameleon/derived.cpp.
#pragma once

#include "api/routines/auxiliary.hpp"
#include "api/routines/blas.hpp"
#include "api/routines/lu.hpp"
#include "api/routines/qr.hpp"

namespace anole::routines {

struct Sytrf : Potrf {
  template <Scalar T>
  static void run(Call<T>& c);
};

struct Sytrs : Potrs {
  template <Scalar T>
  static void run(Call<T>& c);
};

/// Throws unless B suits the square A, before either is touched.
void require_system(const MatrixBase& a, const MatrixBase& b);

struct Sysv : Posv {
  static void run(auto& c) {
    require_system(c.a(), c.b());
    Sytrf::run(c);
    Sytrs::run(c);
  }
};

struct Potrimm {
  static Description describe(const Values& v) {
    return {
        {triangle, n, inout("A", v.n, v.n, Part::Triangle), in("B", v.n, v.n), out("C", v.n, v.n)},
        Poinv::describe(v).flops + ANOLE_COUNT(gemm)(v.n, v.n, v.n)};
  }
  template <Scalar T>
  static void run(Call<T>& c);
};

struct Plrnk {
  static Description describe(const Values& v) {
    return {.parameters{m,
                        n,
                        k.as(Kind::Integer),
                        out("A", v.m, v.n),
                        {Kind::Seed, "seedA"},
                        {Kind::Seed, "seedB"}},
            .flops = ANOLE_COUNT(gemm)(v.m, v.n, v.k),
            .blocks = true};
  }
  template <Scalar T>
  static void run(Call<T>& c);
};

struct Gram {
  static Description describe(const Values& v) {
    return {.parameters{uplo, n, inout("A", v.n, v.n, Part::Triangle), ws}, .blocks = true};
  }
  template <Scalar T>
  static void run(Call<T>& c);
};

inline constexpr Parameter given{Kind::Given};

struct Cesca {
  static Description describe(const Values& v) {
    const Parameter sums = given.with(&Parameter::only_blocking, true);
    return {.parameters{given, given, given, m, n, inout("A", v.m, v.n), sums, sums, ws},
            .blocks = true};
  }
  template <Scalar T>
  static void run(Call<T>& c);
};

struct Latms {
  static Description describe(const Values& v) {
    return {.parameters{m, n, given, seed, given, given, given, given, given, out("A", v.m, v.n)},
            .flops = 3 * ANOLE_COUNT(geqrf)(v.m, v.n),
            .blocks = true};
  }
  template <Scalar T>
  static void run(Call<T>& c);
};

// The factors of these are opaque, so they are getrf's, and the workspace keeps the pivots.

inline constexpr Parameter unused_ipiv{Kind::Ignored, "ipiv"};

struct GetrfIncpiv {
  static Description describe(const Values& v) {
    return with_reflectors({m, n, inout("A", v.m, v.n), reflectors, unused_ipiv},
                           Getrf::describe(v).flops);
  }
  static void run(auto& c) { async::getrf(c.s, c.a(), c.kept->pivots); }
};

struct GesvIncpiv {
  static Description describe(const Values& v) {
    return with_reflectors(
        {n, nrhs, inout("A", v.n, v.n), reflectors, unused_ipiv, inout("B", v.n, v.nrhs)},
        solver_flops(v));
  }
  static Index run(auto& c) { return gesv(c.a(), c.kept->pivots, c.b()); }
};

struct Trsmpl {
  static Description describe(const Values& v) {
    return with_reflectors(
        {n, nrhs, in("A", v.n, v.n), reflectors, unused_ipiv, inout("B", v.n, v.nrhs)},
        ANOLE_COUNT(trsm)(ChamLeft, v.n, v.nrhs));
  }
  template <Scalar T>
  static void run(Call<T>& c);
};

struct GetrsIncpiv {
  static Description describe(const Values& v) {
    Description all = Trsmpl::describe(v);
    all.parameters.insert(all.parameters.begin(), trans.with(&Parameter::only_arrays, true));
    return all;
  }
  static void run(auto& c) { async::getrs(c.s, c.trans(), c.a(), c.kept->pivots, c.b()); }
};

/// Throws unless all operands have as many tiles as A.
void require_batch(const MatrixBase& a, const MatrixBase& other);

/// Each tile is a problem of its own.
template <class Routine>
struct Batch : Routine {
  static void run(auto& c) {
    for (const auto& operand : c.operands) {
      if (operand) require_batch(c.a(), *operand);
    }
    auto one = c;
    for (Index k = 0; k < c.a().mt() * c.a().nt(); ++k) {
      for (std::size_t slot = 0; slot < c.operands.size(); ++slot) {
        const auto& whole = c.operands[slot];
        if (whole) one.operands[slot] = (*whole)(k % whole->mt(), k / whole->mt());
      }
      Routine::run(one);
    }
  }
};

/// A batch's tile, with a seed of its own.
struct PlgheTile {
  static Description describe(const Values& v) { return {{bump, out("A", v.m, v.n), seed}}; }
  template <Scalar T>
  static void run(Call<T>& c);
};

using GemmBatch = Batch<Gemm>;
using SyrkBatch = Batch<Syrk>;
using HerkBatch = Batch<Herk>;
using TrsmBatch = Batch<Trsm>;
using PotrfBatch = Batch<Potrf>;
using PlgheBatch = Batch<PlgheTile>;

}  // namespace anole::routines

#define ANOLE_DERIVED(X)                  \
  X(Sytrf, cz, all, , sytrf)              \
  X(Sytrs, cz, all, , sytrs)              \
  X(Sysv, cz, all, , sysv)                \
  X(Potrimm, sdcz, all, potrimm, potrimm) \
  X(Plrnk, sdcz, all, plrnk, plrnk)       \
  X(Gram, sdcz, all, gram, gram)
#define ANOLE_DERIVED_OTHERS(X)                         \
  X(Cesca, sdcz, all, cesca, cesca)                     \
  X(Latms, sdcz, all, latms, latms)                     \
  X(GetrfIncpiv, sdcz, all, getrf_incpiv, getrf_incpiv) \
  X(GetrsIncpiv, sdcz, all, getrs_incpiv, getrs_incpiv) \
  X(GesvIncpiv, sdcz, all, gesv_incpiv, gesv_incpiv)    \
  X(Trsmpl, sdcz, all, trsmpl, trsmpl)                  \
  X(GemmBatch, sdcz, tiles, gemm_batch, gemm_batch)     \
  X(SyrkBatch, sd, tiles, syrk_batch, )                 \
  X(HerkBatch, cz, tiles, , herk_batch)                 \
  X(TrsmBatch, sdcz, tiles, trsm_batch, trsm_batch)     \
  X(PotrfBatch, sdcz, tiles, potrf_batch, potrf_batch)  \
  X(PlgheBatch, sdcz, tiles, plgsy_batch, plghe_batch)
