// The symbols of <chameleon/routines.h>, for every routine, precision and level.
#include "api/chameleon/invocation.hpp"
#include "api/indirect.hpp"
#include "api/routines/all.hpp"

namespace anole::c_api {
namespace {

template <const auto& Entry, class Prototype>
struct Function;

template <const auto& Entry, class Result, class... Types>
struct Function<Entry, Result(Types...)> {
  static Result call(Types... arguments) {
    const std::array all{routines::Argument::of(arguments)...};
    return static_cast<Result>(invoke(Entry, all));
  }
};

}  // namespace
}  // namespace anole::c_api

using namespace anole;

#define ANOLE_FUNCTION(level, function, Routine, T)                                     \
  constexpr c_api::EntryPoint<T> entry_##function{#function, routines::Level::level,    \
                                                  routines::Routine::describe,          \
                                                  routines::run<routines::Routine, T>}; \
  ANOLE_DEFINE_AS(function, c_api::Function<entry_##function, decltype(function)>::call)
#define ANOLE_PRECISION(letter, T, name, Routine, levels) \
  ANOLE_AT_##levels(ANOLE_FUNCTION, CHAMELEON_##letter##name, Routine, T)
#define ANOLE_ROUTINE(Routine, precisions, levels, real_name, complex_name) \
  ANOLE_IN_##precisions(ANOLE_PRECISION, real_name, complex_name, Routine, levels)

ANOLE_ROUTINES(ANOLE_ROUTINE)
ANOLE_OTHER_ROUTINES(ANOLE_ROUTINE)
