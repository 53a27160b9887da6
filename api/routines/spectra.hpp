// <chameleon/eigen.h>
#pragma once

#include "api/routines/call.hpp"

namespace anole::routines {

inline constexpr Parameter jobz{Kind::Choice, "jobz", &Values::job, eigen_jobs},
    itype = Parameter{Kind::Integer, "itype", &Values::itype}.between(1, 3),
    unused_t{Kind::Ignored, "T"};

constexpr Parameter list(Index size) { return {.kind = Kind::List, .rows = size}; }

/// A Hermitian A, which its eigenvectors may replace.
inline Parameter replaced(const Values& v, Part without_vectors) {
  return in("A", v.n, v.n, Part::Triangle)
      .writing(v.job == ChamVec ? Part::Whole : without_vectors);
}

inline Description spectral(std::vector<Parameter> parameters, double flops) {
  return {.parameters = std::move(parameters), .flops = flops, .blocks = true, .needs_tiles = true};
}

struct Heevd {
  static Description describe(const Values& v) {
    return spectral({jobz, triangle, n, replaced(v, Part::Nothing), list(v.n), unused_t},
                    ANOLE_COUNT(sytrd)(v.n) + ANOLE_COUNT(gemm)(v.n, v.n, v.n));
  }
  static Index run(auto& c) { return heevd(c.job(), c.uplo(), c.a(), c.list()); }
};

struct Heevdx {
  static Description describe(const Values& v) {
    constexpr Parameter il{Kind::Integer, "il", &Values::first};
    constexpr Parameter iu{Kind::Integer, "iu", &Values::last};
    const Index count = v.last - v.first + 1;
    return spectral(
        {jobz, triangle, n, in("A", v.n, v.n, Part::Triangle), il.between(1),
         iu.between(v.first - 1, v.n), list(count), out("C", v.n, count).only_if(v.job == ChamVec)},
        ANOLE_COUNT(sytrd)(v.n) + ANOLE_COUNT(gemm)(v.n, v.n, count));
  }
  static Index run(auto& c) {
    // In C++, a Z without columns asks for no vectors.
    if (c.job() == Job::Vectors && c.c().cols() == 0 && !c.list().empty()) {
      throw Error(Code::IllegalValue, "Z has no columns");
    }
    return heevdx(c.uplo(), c.a(), c.v.first - 1, c.list(), c.c());
  }
};

struct Hetrd {
  static Description describe(const Values& v) {
    return spectral({jobz, triangle, n, in("A", v.n, v.n, Part::Triangle), list(v.n), list(v.n - 1),
                     unused_t, out("C", v.n, v.n).as(Kind::Array).only_if(v.job == ChamVec)},
                    ANOLE_COUNT(sytrd)(v.n));
  }
  static void run(auto& c) { hetrd(c.uplo(), c.a(), c.list(0), c.list(1), c.c()); }
};

struct Hegst {
  static Description describe(const Values& v) {
    const double work = ANOLE_COUNT(gemm)(v.n, v.n, v.n);
    return {{itype, triangle, n, inout("A", v.n, v.n, Part::Triangle),
             in("B", v.n, v.n, Part::Triangle)},
            work / 2,
            work};
  }
  static void run(auto& c) {
    async::hegst(c.s, static_cast<Pencil>(c.v.itype), c.uplo(), c.a(), c.b());
  }
};

struct Hegvd {
  static Description describe(const Values& v) {
    constexpr Parameter factored{Kind::Integer, "factored", &Values::factored};
    const Parameter b = (v.factored == 0 ? inout : in)("B", v.n, v.n, Part::Triangle);
    return spectral(
        {itype, jobz, triangle, n, replaced(v, Part::Triangle), b, factored.between(0, 1),
         list(v.n)},
        ANOLE_COUNT(potrf)(v.n) + ANOLE_COUNT(sytrd)(v.n) + 2 * ANOLE_COUNT(gemm)(v.n, v.n, v.n));
  }
  static Index run(auto& c) {
    return hegvd(static_cast<Pencil>(c.v.itype), c.job(), c.uplo(), c.a(), c.b(), c.list(),
                 c.v.factored != 0 ? Given::Factor : Given::Matrix);
  }
};

struct Gesvd {
  static Description describe(const Values& v) {
    constexpr Parameter jobu{Kind::Choice, "jobu", &Values::jobu, svd_jobs};
    constexpr Parameter jobvt{Kind::Choice, "jobvt", &Values::jobvt, svd_jobs};
    const Index least = std::min(v.m, v.n);
    const Parameter u = out("B", v.m, v.jobu == ChamAllVec ? v.m : least).as(Kind::Array);
    const Parameter vt = out("C", v.jobvt == ChamAllVec ? v.n : least, v.n).as(Kind::Array);
    Description all =
        spectral({jobu, jobvt, m, n, in("A", v.m, v.n), list(least), unused_t,
                  u.only_if(v.jobu != ChamNoVec), vt.only_if(v.jobvt != ChamNoVec)},
                 ANOLE_COUNT(gebrd)(v.m, v.n) + ANOLE_COUNT(gemm)(v.m + v.n, least, least));
    all.work = ANOLE_COUNT(geqrf)(v.m, v.n) + 20 * ANOLE_COUNT(gemm)(least, least, least);
    return all;
  }
  static Index run(auto& c) { return gesvd(c.a(), c.list(), c.b(), c.c()); }
};

struct Gelsd {
  static Description describe(const Values& v) {
    constexpr Parameter rcond{Kind::Alpha, "rcond"}, rank{Kind::Iterations, "rank"};
    const auto [least, most] = std::minmax(v.m, v.n);
    Description all = spectral(
        {m, n, nrhs, in("A", v.m, v.n), inout("B", most, v.nrhs), list(least), rcond, rank},
        ANOLE_COUNT(gebrd)(v.m, v.n) + 2 * ANOLE_COUNT(gemm)(most, v.nrhs, least));
    all.work = Gesvd::describe(v).work;
    return all;
  }
  static Index run(auto& c) {
    const Fit fit = gelsd(c.a(), c.b(), c.list(), std::real(c.alpha));
    c.iterations = static_cast<int>(fit.rank);
    return fit.info;
  }
};

struct Polar {
  /// A step by QR takes 4 products of squares, and one by Cholesky 5/3.
  static double flops(const Values& v, PolarSteps steps) {
    const Index least = std::min(v.m, v.n);
    return (4.0 * steps.qr + 5.0 / 3 * steps.cholesky) * ANOLE_COUNT(gemm)(least, least, least) +
           ANOLE_COUNT(gemm)(v.n, v.n, v.m);
  }
  static Description describe(const Values& v) {
    return spectral({m, n, inout("A", v.m, v.n), out("B", v.n, v.n), {Kind::Steps}},
                    flops(v, {.qr = 2, .cholesky = 4}));
  }
  static Index run(auto& c) {
    if (c.b().cols() == 0 && c.a().cols() > 0) throw Error(Code::IllegalValue, "H has no columns");
    c.steps = polar(c.a(), c.b());
    c.result = flops(c.v, c.steps);
    return c.steps.info;
  }
};

}  // namespace anole::routines

#define ANOLE_SPECTRA(X)               \
  X(Heevd, sdcz, all, syevd, heevd)    \
  X(Heevdx, sdcz, all, syevdx, heevdx) \
  X(Hetrd, sdcz, all, sytrd, hetrd)    \
  X(Hegst, sdcz, all, sygst, hegst)    \
  X(Hegvd, sdcz, all, sygvd, hegvd)    \
  X(Gesvd, sdcz, all, gesvd, gesvd)    \
  X(Gelsd, sdcz, all, gelsd, gelsd)    \
  X(Polar, sdcz, all, gepdf_qdwh, gepdf_qdwh)
