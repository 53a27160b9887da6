#include "api/dropin/problem.hpp"

#include <cstdlib>

#include "api/dropin/formats.hpp"
#include "api/dropin/workspaces.hpp"
#include "api/scalapack/descriptor.hpp"
#include "control/storage.hpp"

namespace anole::dropin {
namespace {

using routines::Kind;
using routines::Parameter;
using routines::Part;

// `visit(description)`, for the call's routine.
auto with_routine(Problem& problem, auto visit) {
  const auto made = [&]<class R>(R* /*type*/) {
    if constexpr (std::derived_from<R, formats::InLapacksFormat>) {
      return R{formats::InLapacksFormat{problem, problem.call}};
    } else {
      return R{};
    }
  };
#define ANOLE_VISIT(name)                    \
  if (problem.call.routine == Routine::name) \
    return visit(made(static_cast<formats::name*>(nullptr)));
  ANOLE_SERVED(ANOLE_VISIT)
  std::abort();  // libraries of different versions refuse each other
}

// 1 for a scalar that the routine lacks.
template <Scalar T>
T value_of(const Call& call, Word Arguments::*scalar) {
  if (call.*scalar == nullptr) return 1;
  const bool real = call.routine == Routine::Herk ||
                    (call.routine == Routine::Her2k && scalar == &Arguments::beta);
  return real ? *static_cast<const Real<T>*>(call.*scalar) : *static_cast<const T*>(call.*scalar);
}
bool is_zero(const Call& call, Word Arguments::*scalar) {
  return with_scalar(call, [&]<class T>(T zero) { return value_of<T>(call, scalar) == zero; });
}

routines::Values values_of(const Call& call) {
  using namespace routines;
  const bool by_place = call.letter(call.range) == 'I';
  return {.complex = call.complex(),
          .beta_is_zero = is_zero(call, &Arguments::beta),
          .trans = from_letter(call.letter(call.transa), any_trans),
          .transb = from_letter(call.letter(call.transb), any_trans),
          .side = from_letter(call.letter(call.side), sides),
          .uplo = from_letter(call.letter(call.uplo), parts),
          .diag = from_letter(call.letter(call.diag), diagonals),
          .job = from_letter(call.letter(call.jobz), eigen_jobs),
          .itype = call.integer(call.itype),
          .m = call.integer(call.m),
          .n = call.integer(call.n),
          .k = call.integer(call.k),
          .nrhs = call.integer(call.nrhs),
          .first = by_place ? call.integer(call.il) : 1,
          .last = call.integer(by_place ? call.iu : call.n)};
}

// Where matrix 0, 1 or 2 is.
Operand locate(const Call& call, int slot) {
  const auto of = [slot](auto... words) { return std::array{words...}.at(slot); };
  Operand x{};
  x.data = of(call.a, call.b, call.c);
  x.ld = call.integer(of(call.lda, call.ldb, call.ldc));
  if (!call.distributed()) return x;
  x.descriptor = static_cast<const int*>(of(call.desca, call.descb, call.descc));
  x.ld = Descriptor(x.descriptor).ld;
  x.row = call.integer(of(call.ia, call.ib, call.ic)) - 1;
  x.col = call.integer(of(call.ja, call.jb, call.jc)) - 1;
  return x;
}

}  // namespace

Problem::Problem(const Call& call)
    : call(call),
      element(with_scalar(call, [](auto x) { return Index{sizeof x}; })),
      values(values_of(call)),
      description_(with_routine(*this, [this](auto routine) { return routine.describe(values); })) {
  flops = description_.work.value_or(description_.flops);
  for (const Parameter& p : description_.parameters) {
    if (!p.is_operand() || !p.wanted) continue;
    Operand& x = operands.emplace_back(locate(call, p.slot()));
    x.rows = p.rows;
    x.cols = p.cols;
    x.uplo = p.extent(values);
    x.written = p.written != Part::Nothing;
    x.read = p.read != Part::Nothing && (x.written || !is_zero(call, &Arguments::alpha));
  }
}

bool Problem::legal() const {
  const auto allowed = [this](auto& p) { return p.value == nullptr || p.allows(values.*p.value); };
  return std::ranges::all_of(description_.parameters, allowed) &&
         (call.lwork == nullptr || (suffices_for_work(call, values) && formats::covers(*this)));
}

void Problem::make_lists() {
  for (const Parameter& p : description_.parameters) {
    const auto make = [&](auto& list) {
      list.values.resize(p.rows);
      list.read = p.read != Part::Nothing;
      list.written = p.written != Part::Nothing;
    };
    if (p.kind == Kind::Pivots) make(pivots);
    if (p.kind == Kind::Reflectors) make(tau);
  }
}

bool Problem::pivots_suit() const {
  return !pivots.read || std::ranges::all_of(pivots.values, [](int row) { return row > 0; });
}

void Problem::read_pivot(Index k, Index place) {
  const Index row = call.integer(call.ipiv, place) - a().row;
  pivots.values[k] = 0 < row && row <= a().rows ? static_cast<int>(row) : 0;
}

void Problem::write_pivot(Index k, Index place) const {
  call.set_integer(call.ipiv, pivots.values[k] + a().row, place);
}

void Problem::read_tau(Index k, Index place) {
  with_scalar(call, [&]<class T>(T) { tau.values[k] = static_cast<const T*>(call.tau)[place]; });
}

void Problem::write_tau(Index k, Index place) const {
  with_scalar(call, [&]<class T>(T) {
    static_cast<T*>(call.tau)[place] = routines::Argument{tau.values[k]}.as<T>();
  });
}

Index Problem::solve(const Context& context, Sequence& sequence,
                     std::span<const MatrixBase> matrices, const std::function<void()>& then) {
  return with_scalar(call, [&]<class T>(T) {
    routines::Call<T> c{sequence, routines::Level::Lapack, values,
                        value_of<T>(call, &Arguments::alpha), value_of<T>(call, &Arguments::beta)};
    if (pivots.read) c.pivots = Pivots(context, pivots.values);
    auto next = matrices.begin();
    for (const Parameter& p : description_.parameters) {
      if (p.kind == Kind::List) c.lists.emplace_back(p.rows);
      if (!p.is_operand()) continue;
      c.operand(p) = p.wanted ? detail::Internals::typed<T>(*next++) : c.a().view(0, 0, 0, 0);
    }
    const Index first = with_routine(*this, [&](auto routine) { return info_of(routine, c); });
    then();
    const Index info = std::max(first, sequence.wait());
    if (pivots.written) pivots.values = c.pivots.to_lapack();
    if (info == 0 && !c.lists.empty()) std::ranges::copy(c.list(), static_cast<Real<T>*>(call.w));
    call.set_real(call.scale, 1);
    return info;
  });
}

}  // namespace anole::dropin
