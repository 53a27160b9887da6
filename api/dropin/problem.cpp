#include "api/dropin/problem.hpp"

#include <cstdlib>

#include "api/routines/all.hpp"
#include "control/storage.hpp"

namespace anole::dropin {
namespace {

using routines::Kind;
using routines::Parameter;
using routines::Part;

// `visit(description)`, for the call's routine.
auto with_routine(const Call& call, auto visit) {
#define ANOLE_VISIT(name) \
  if (call.routine == Routine::name) return visit(routines::name{});
  ANOLE_SERVED(ANOLE_VISIT)
  std::abort();  // libraries of different versions refuse each other
}

// 1 for a scalar that the routine lacks.
template <Scalar T>
T value_of(const Call& call, const void* scalar) {
  if (scalar == nullptr) return 1;
  return call.routine == Routine::Herk ? *static_cast<const Real<T>*>(scalar)
                                       : *static_cast<const T*>(scalar);
}
bool is_zero(const Call& call, const void* scalar) {
  return with_scalar(call, [&]<class T>(T zero) { return value_of<T>(call, scalar) == zero; });
}

routines::Values values_of(const Call& call) {
  using namespace routines;
  return {.complex = call.precision == 'c' || call.precision == 'z',
          .beta_is_zero = is_zero(call, call.beta),
          .trans = from_letter(call.transa, any_trans),
          .transb = from_letter(call.transb, any_trans),
          .side = from_letter(call.side, sides),
          .uplo = from_letter(call.uplo, parts),
          .diag = from_letter(call.diag, diagonals),
          .job = from_letter(call.job, eigen_jobs),
          .m = call.m,
          .n = call.n,
          .k = call.k,
          .nrhs = call.nrhs,
          .last = call.n};
}

}  // namespace

Problem::Problem(const Call& call)
    : call(call),
      element(with_scalar(call, [](auto x) { return Index{sizeof x}; })),
      values_(values_of(call)),
      description_(with_routine(call, [this](auto routine) { return routine.describe(values_); })) {
  flops = description_.work.value_or(description_.flops);
  for (const Parameter& p : description_.parameters) {
    const bool written = p.written != Part::Nothing;
    if (p.kind == Kind::Pivots) (written ? pivots_written : pivots_read) = static_cast<int>(p.rows);
    if (!p.is_operand() || !p.wanted) continue;
    const bool read = p.read != Part::Nothing && (written || !is_zero(call, call.alpha));
    operands.push_back({std::array{call.a, call.b, call.c}.at(p.slot()), static_cast<int>(p.rows),
                        static_cast<int>(p.cols), p.extent(values_), read, written});
  }
}

bool Problem::legal() const {
  return call.enough_workspace && std::ranges::all_of(description_.parameters, [this](auto& p) {
           return p.value == nullptr || p.allows(values_.*p.value);
         });
}

Index Problem::submit(Sequence& sequence, std::span<const MatrixBase> matrices,
                      Pivots& pivots) const {
  return with_scalar(call, [&]<class T>(T) {
    routines::Call<T> c{sequence, routines::Level::Lapack, values_, value_of<T>(call, call.alpha),
                        value_of<T>(call, call.beta)};
    c.pivots = pivots;
    auto next = matrices.begin();
    for (const Parameter& p : description_.parameters) {
      if (p.kind == Kind::List) c.lists.emplace_back(p.rows);
      if (!p.is_operand()) continue;
      c.operand(p) = p.wanted ? detail::Internals::typed<T>(*next++) : c.a().view(0, 0, 0, 0);
    }
    const Index info = with_routine(call, [&]<class R>(R) { return routines::run<R>(c); });
    pivots = c.pivots;
    if (info == 0 && !c.lists.empty()) {
      std::ranges::copy(c.list(), static_cast<Real<T>*>(call.eigenvalues));
    }
    return info;
  });
}

}  // namespace anole::dropin
