// From a list of arguments to an exported function.
#pragma once

#include <utility>

#include "api/dropin/symbol.hpp"
#include "api/routines/precisions.hpp"

namespace anole::dropin {

/// A calling convention: a struct with the arguments, and these two functions.
struct Fortran : Arguments {
  /// The value of an integer argument, or its low half.
  static int low_half(Word x) { return *static_cast<const int*>(x); }

  /// Has the symbol serve the call, or `forward` it.
  void pass(Symbol& symbol, auto forward) const {
    symbol.handle(*this, [&forward](const Arguments& changed) { forward(Fortran{changed}); });
  }
};

/// The functions that take these fields of a convention, in this order.
template <class Convention, auto... Fields>
class Signature {
  template <auto Field>
  using Type = std::remove_reference_t<decltype(std::declval<Convention&>().*Field)>;
  using Function = void(Type<Fields>...);

  [[gnu::noinline]] static void consider(Symbol& symbol, Function* next, Type<Fields>... values) {
    Convention given{};
    ((given.*Fields = values), ...);
    given.pass(symbol, [next](const Convention& x) { next(x.*Fields...); });
  }

  template <Symbol& Of>
  static void slowly(Type<Fields>... values) {
    auto* const next = reinterpret_cast<Function*>(Of.next());
    ways<Of>[1].store(next, std::memory_order_relaxed);
    consider(Of, next, values...);
  }

  template <Symbol& Of>
  static inline constinit std::atomic<Function*> ways[2]{slowly<Of>, slowly<Of>};

 public:
  /// Where a call with this `n` goes. A small one costs a comparison and a jump. That goes through
  /// a table, because GCC copies all arguments on the stack if there is a branch.
  template <Symbol& Of>
  static Function* way(Word n) {
    return ways<Of>[int{Of.passes(Convention::low_half(n))}].load(std::memory_order_relaxed);
  }
};

}  // namespace anole::dropin

/// Defines `function`, whose reports call it `name`. `letter` is its precision, `list` is as in
/// routines.hpp, and the last argument is its convention.
// clang-format off
#define ANOLE_ENTRY(function, name, routine, integers, letter, list, ...)                          \
  namespace entry_##function {                                                                     \
    using Given = __VA_ARGS__;                                                                     \
    constinit Symbol symbol(#name, #function, Routine::routine, Integers::integers);               \
    extern "C" ANOLE_API void function(ANOLE_REST(list(ANOLE_PARAMETER, ANOLE_ONLY_##letter))) {   \
      Signature<Given list(ANOLE_FIELD, ANOLE_ONLY_##letter)>::way<symbol>(n)(                     \
          ANOLE_REST(list(ANOLE_NAME, ANOLE_ONLY_##letter)));                                      \
    }                                                                                              \
  }
// clang-format on

#define ANOLE_PARAMETER(x) , decltype(Given::x) x
#define ANOLE_FIELD(x) , &Given::x
#define ANOLE_NAME(x) , x
#define ANOLE_REST(...) ANOLE_AFTER_COMMA(__VA_ARGS__)
#define ANOLE_AFTER_COMMA(nothing, ...) __VA_ARGS__

#define ANOLE_ONLY_s(_, x)
#define ANOLE_ONLY_d(_, x)
#define ANOLE_ONLY_c(_, x) _(x)
#define ANOLE_ONLY_z(_, x) _(x)
