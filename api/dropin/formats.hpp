// The descriptions of the served routines. Most are those of the C interface. The others differ
// from it in their arguments, or in the form of their results.
#pragma once

#include <numeric>

#include "api/dropin/problem.hpp"
#include "api/routines/all.hpp"
#include "api/routines/argument.hpp"
#include "compute/core/normalizer.hpp"
#include "compute/core/zero_diagonal.hpp"

namespace anole::dropin::formats {

using namespace routines;
using routines::Part;

struct InLapacksFormat {
  Problem& problem;
  const dropin::Call& given;

  template <Scalar T>
  void write_tau(routines::Call<T>& c, const Reflectors<T>& t) const {
    const Matrix<T> tau = detail::in_square_tiles(c.a(), std::ssize(problem.tau.values), 1);
    async::get_tau(c.s, c.a(), t, tau);
    std::ranges::copy(all_gather(tau), problem.tau.values.begin());
  }

  template <Scalar T>
  [[nodiscard]] Reflectors<T> read_tau(routines::Call<T>& c, const Matrix<T>& vectors) const {
    std::vector<T> tau;
    for (const auto x : problem.tau.values) tau.push_back(Argument{x}.as<T>());
    Reflectors<T> t;
    larft(vectors, detail::on_first_rank<T>({tau.data(), c.v.k, 1, c.v.k}, vectors), t);
    return t;
  }
};

constexpr Parameter new_tau(Index count) { return out("tau", count, 1).as(Kind::Reflectors); }
constexpr Parameter given_tau(Index count) { return in("tau", count, 1).as(Kind::Reflectors); }

/// For a routine with a workspace, whose other arguments the next library has accepted. We leave it
/// empty problems, and a geqp3 with columns that must come first.
inline bool covers(const Problem& problem) {
  const dropin::Call& call = problem.call;
  for (Word side : {call.m, call.n, call.k, call.nrhs}) {
    if (side != nullptr && (call.integer(side) == 0 || call.integer(side) > INT_MAX)) return false;
  }
  for (Index j = 0; call.routine == Routine::Geqp3 && j < problem.values.n; ++j) {
    if (call.integer(call.ipiv, j) != 0) return false;
  }
  return true;
}

struct Trtrs {
  static Description describe(const Values& v) {
    return {{triangle, trans, diag, n, nrhs, in("A", v.n, v.n, Part::Triangle),
             inout("B", v.n, v.nrhs)},
            ANOLE_COUNT(trsm)(ChamLeft, v.n, v.nrhs)};
  }
  static Index run(auto& c) {
    const auto solve = [&](Sequence& s) {
      async::trsm(s, Side::Left, c.op_uplo(), c.diag(), 1, c.op(c.a()), c.b());
    };
    if (c.diag() == Diag::Unit) return solve(c.s), 0;
    Sequence own(c.a());
    return detail::invert_unless_singular(own, c.uplo(), c.a(), solve);
  }
};

struct Geqrf : InLapacksFormat {
  static Description describe(const Values& v) {
    return {{inout("A", v.m, v.n), new_tau(std::min(v.m, v.n))}, ANOLE_COUNT(geqrf)(v.m, v.n)};
  }
  template <Scalar T>
  void run(routines::Call<T>& c) const {
    Reflectors<T> t;
    async::geqrf(c.s, c.a(), t);
    write_tau(c, t);
  }
};

struct Geqp3 : Geqrf {
  template <Scalar T>
  void run(routines::Call<T>& c) const {
    Reflectors<T> t;
    geqp3(c.a(), t, c.pivots);
    write_tau(c, t);
    std::vector<int> order(c.v.n);
    std::iota(order.begin(), order.end(), 1);
    for (int k = 0; const int other : c.pivots.to_lapack()) std::swap(order[k++], order[other - 1]);
    for (Index j = 0; j < c.v.n; ++j) given.set_integer(given.ipiv, order[j], j);
  }
};

struct Ungqr : InLapacksFormat {
  static Description describe(const Values& v) {
    return {{inout("A", v.m, v.n), given_tau(v.k)}, ANOLE_COUNT(ungqr)(v.m, v.n, v.k)};
  }
  void run(auto& c) const {
    const auto vectors = c.a().view(0, 0, c.v.m, c.v.k);
    async::ungqr(c.s, vectors, read_tau(c, vectors), c.a());
  }
};

struct Unmqr : InLapacksFormat {
  static Description describe(const Values& v) {
    return {{in("A", v.order(), v.k), given_tau(v.k), inout("C", v.m, v.n)},
            ANOLE_COUNT(unmqr)(v.cham_side(), v.m, v.n, v.k)};
  }
  void run(auto& c) const {
    async::unmqr(c.s, c.side(), q_or_adjoint(c), c.a(), read_tau(c, c.a()), c.c());
  }
};

struct Gels : routines::Gels {
  static Index run(auto& c) { return gels(c.op(c.a()), c.b()); }
};

struct Gelsd : InLapacksFormat {
  static Description describe(const Values& v) { return routines::Gelsd::describe(v); }
  template <Scalar T>
  Index run(routines::Call<T>& c) const {
    const double rcond = given.real(given.rcond);
    constexpr double roundoff = std::numeric_limits<Real<T>>::epsilon() / 2;
    const double cut = rcond <= 0 || rcond >= 1 ? roundoff : rcond;
    const Fit fit = gelsd(c.a(), c.b(), c.list(), static_cast<Real<T>>(cut));
    given.set_integer(given.rank, fit.rank);
    return fit.info;
  }
};

/// gesvd and gesdd. A job is the letter A, S, O or N, for all vectors, those with a singular value,
/// the same in place of A, or none.
struct Svd : InLapacksFormat {
  [[nodiscard]] char job(Word letter, bool is_longer) const {
    if (given.jobz == nullptr) return given.letter(letter) == 'V' ? 'S' : given.letter(letter);
    return given.letter(given.jobz) == 'O' && !is_longer ? 'S' : given.letter(given.jobz);
  }
  [[nodiscard]] char jobu(const Values& v) const { return job(given.jobu, v.m >= v.n); }
  [[nodiscard]] char jobvt(const Values& v) const { return job(given.jobvt, v.m < v.n); }

  [[nodiscard]] Description describe(Values v) const {
    const auto apart = [](char job) {
      return job == 'A' ? ChamAllVec : job == 'S' ? ChamSVec : ChamNoVec;
    };
    v.jobu = apart(jobu(v));
    v.jobvt = apart(jobvt(v));
    Description all = Gesvd::describe(v);
    for (Parameter& p : all.parameters) {
      const bool is_a = p.is_operand() && p.slot() == 0;
      if (is_a && (jobu(v) == 'O' || jobvt(v) == 'O')) p.written = Part::Whole;
    }
    return all;
  }
  Index run(auto& c) const {
    const Index least = std::min(c.v.m, c.v.n);
    return gesvd(c.a(), c.list(), jobu(c.v) == 'O' ? c.a().view(0, 0, c.v.m, least) : c.b(),
                 jobvt(c.v) == 'O' ? c.a().view(0, 0, least, c.v.n) : c.c());
  }
};

/// All Hermitian eigensolvers, standard and generalized. Their arguments tell them apart.
struct Eigen : InLapacksFormat {
  [[nodiscard]] bool generalized() const { return given.itype != nullptr; }
  [[nodiscard]] bool has_z() const { return given.ldc != nullptr || given.descc != nullptr; }
  [[nodiscard]] bool by_value() const { return given.letter(given.range) == 'V'; }

  /// With a range of values, LAPACK's Z may have no more columns than there are vectors, so it
  /// cannot be an operand.
  [[nodiscard]] Description describe(const Values& v) const {
    const Index count = v.last - v.first + 1;
    const Parameter a = in("A", v.n, v.n, Part::Triangle);
    const Part without_vectors = generalized() ? Part::Triangle : Part::Nothing;
    const bool vectors = has_z() && v.job == ChamVec && (!by_value() || given.distributed());
    return {
        {has_z() ? a.writing(without_vectors) : replaced(v, without_vectors),
         inout("B", v.n, v.n, Part::Triangle).only_if(generalized()),
         (by_value() ? inout : out)("C", v.n, count, Part::Whole).only_if(vectors), list(count)},
        Heevd::describe(v).flops};
  }

  Index run(auto& c) const {
    const Index info = by_value() ? solve_by_value(c) : solve_by_place(c);
    const Index found = info == 0 ? std::ssize(c.list()) : 0;
    const Index vectors = c.job() == Job::Vectors ? found : 0;
    given.set_integer(given.found, found);
    if (c.job() == Job::Vectors) given.set_integer(given.nz, vectors);
    // LAPACK gives the supports only for a whole spectrum, so programs may have no room otherwise.
    for (Index k = 0; vectors == c.v.n && !by_value() && k < 2 * vectors; ++k) {
      given.set_integer(given.isuppz, k % 2 == 0 ? 1 : c.v.n, k);
    }
    for (Index k = 0; k < vectors; ++k) given.set_integer(given.ifail, 0, k);
    if (!given.distributed()) return info;

    for (Index k = 0; c.job() == Job::Vectors && k < given.processes; ++k) {
      given.set_integer(given.iclustr, 0, 2 * k);
      given.set_integer(given.iclustr, 0, 2 * k + 1);
      given.set_real(given.gap, -1, k);
    }
    constexpr Index not_definite = 16;
    if (info > c.v.n) given.set_integer(given.ifail, info - c.v.n);
    return info > c.v.n ? not_definite : info;
  }

 private:
  Index solve_by_place(auto& c) const {
    const auto z = has_z() || c.job() == Job::Values ? c.c() : c.a();
    if (!generalized()) return heevdx(c.uplo(), c.a(), c.v.first - 1, c.list(), z);
    return unless_overflowing(c, [&](Pencil pencil) {
      return hegvdx(pencil, c.uplo(), c.a(), c.b(), c.v.first - 1, c.list(), z);
    });
  }

  template <Scalar T>
  Index solve_by_value(routines::Call<T>& c) const {
    const auto low = static_cast<Real<T>>(given.real(given.vl));
    const auto high = static_cast<Real<T>>(given.real(given.vu));
    const auto deliver = [&](const Eigenpairs<T>& pairs) {
      const Matrix<T>& z = pairs.vectors;
      c.lists[0] = pairs.values;
      if (z.cols() > 0 && given.distributed()) {
        lacpy(Uplo::General, z, c.c().view(0, 0, z.rows(), z.cols()));
      } else if (z.cols() > 0) {
        gather(z, {static_cast<T*>(given.c), z.rows(), z.cols(), given.integer(given.ldc)});
      }
      return pairs.info;
    };
    if (!generalized()) return deliver(heevdx(c.job(), c.uplo(), c.a(), low, high));
    return unless_overflowing(c, [&](Pencil pencil) {
      return deliver(hegvdx(pencil, c.job(), c.uplo(), c.a(), c.b(), low, high));
    });
  }

  // A bad value has the call forwarded. An overflow in the reduction comes too late for that, and
  // counts as a failure to converge, as it does in LAPACK.
  static Index unless_overflowing(auto& c, auto solve) {
    detail::require_finite("A", lanhe(Norm::Max, c.uplo(), c.a()));
    detail::require_finite("B", lanhe(Norm::Max, c.uplo(), c.b()));
    try {
      return solve(static_cast<Pencil>(c.v.itype));
    } catch (const Error& error) {
      if (error.code() != Code::IllegalValue) throw;
      return 1;
    }
  }
};

}  // namespace anole::dropin::formats
