// <chameleon/tasks.h>
#include "api/chameleon/descriptor.hpp"
#include "api/chameleon/invocation.hpp"
#include "api/chameleon/sequence.hpp"
#include "api/indirect.hpp"
#include "api/routines/blas.hpp"
#include "api/routines/cholesky.hpp"
#include "api/routines/precisions.hpp"
#include "compute/cholesky/potrf.hpp"

namespace anole::c_api {
namespace {

struct PotrfTask {
  static routines::Description describe(const routines::Values& v) {
    routines::Description all = routines::Potrf::describe(v);
    all.parameters.push_back({routines::Kind::Given});
    return all;
  }
  static void run(auto& c) {
    detail::Tasks tasks(c.s, "potrf", {{c.a(), c.uplo()}});
    if (c.a().rows() == 0) return;
    detail::tile::potrf(tasks, c.uplo() == Uplo::Lower ? c.a() : adjoint(c.a()),
                        c.given[0].template as<Index>());
  }
};

// The arguments are those of the LAPACK layout, with `nb` after the sizes, and tiles for arrays.
template <class Routine, Scalar T>
void insert(Sequence& sequence, std::span<const routines::Argument> arguments) {
  using routines::Kind;
  routines::Call<T> call{sequence, routines::Level::Async, {.complex = Complex<T>}};
  const auto* next = arguments.data();
  for (const routines::Parameter& p : Routine::describe(call.v).parameters) {
    if (p.value == nullptr) break;
    require_allowed(p, call.v.*p.value = next++->as<int>());
  }
  ++next;
  for (const routines::Parameter& p : Routine::describe(call.v).parameters) {
    if (p.kind == Kind::Alpha) call.alpha = next++->as<T>();
    if (p.kind == Kind::Beta) call.beta = next++->as<T>();
    if (p.kind == Kind::Given) call.given.push_back(*next++);
    if (!p.is_operand()) continue;
    const auto* desc = next[0].as<const CHAM_desc_t*>();
    const int row = next[1].as<int>();
    const int col = next[2].as<int>();
    next += 3;
    stored_tile(desc, row, col);  // or it throws
    call.operand(p) = matrix_of<T>(desc)(row, col).view(0, 0, p.rows, p.cols);
  }
  Routine::run(call);
}

template <const char* Name, class Routine, Scalar T, class Prototype>
struct TaskFunction;

template <const char* Name, class Routine, Scalar T, class... Types>
struct TaskFunction<Name, Routine, T, void(const RUNTIME_option_t*, Types...)> {
  static void call(const RUNTIME_option_t* options, Types... arguments) {
    const std::array all{routines::Argument::of(arguments)...};
    guarded(Name, [&] {
      const RUNTIME_option_t& own = given(options, "options");
      submit(Name, own.sequence, own.request, [&](Sequence& s) { insert<Routine, T>(s, all); });
    });
  }
};

}  // namespace
}  // namespace anole::c_api

#define ANOLE_TASK_NAMED(function, T, Routine)  \
  constexpr char name_##function[] = #function; \
  ANOLE_DEFINE_AS(                              \
      function,                                 \
      anole::c_api::TaskFunction<name_##function, anole::Routine, T, decltype(function)>::call)
#define ANOLE_TASK(letter, T, name, Routine) \
  ANOLE_TASK_NAMED(INSERT_TASK_##letter##name, T, Routine)

ANOLE_IN_sdcz(ANOLE_TASK, potrf, potrf, c_api::PotrfTask);
ANOLE_IN_sdcz(ANOLE_TASK, trsm, trsm, routines::Trsm);
ANOLE_IN_sdcz(ANOLE_TASK, syrk, syrk, routines::Syrk);
ANOLE_IN_cz(ANOLE_TASK, , herk, routines::Herk);
ANOLE_IN_sdcz(ANOLE_TASK, gemm, gemm, routines::Gemm);
