// The part of a drop-in library that every call meets. It needs nothing but the C library, so a
// process that makes no large call loads neither CUDA, MPI nor a second BLAS.
#pragma once

#include <algorithm>
#include <atomic>
#include <climits>
#include <cstddef>

#include "api/dropin/call.hpp"

namespace anole::dropin {

// Fortran's arguments. The lengths of strings follow all others.
using Letter = const char*;
using Int = const int*;
using Number = const void*;
using Length = std::size_t;

/// The definition that the program would have reached without this library, or null.
void* find_next(const char* name);
/// The one that libanole, which must be loaded, was linked with.
void* find_ours(const char* name);

/// Loads libanole. Null, after one warning, if that fails.
const Service* service();

/// Each library has its own.
bool offer(const Service& service, const Call& call);

/// A routine that we define in front of another library.
class Symbol {
 public:
  /// Such as "pzgemm" and "pzgemm_".
  constexpr Symbol(const char* name, const char* mangled) : name_(name), mangled_(mangled) {}

  /// The routine that we stand in front of.
  void* next();
  /// Whether a call whose smallest dimension is `size` needs no further thought.
  [[nodiscard]] bool passes(int size) const { return size < gate_.load(std::memory_order_relaxed); }
  /// Whether it may be worth serving. If not, it counts as forwarded.
  bool admits(int size);
  /// False if the call is to be forwarded after all.
  bool serves(Call call);
  void count_forwarded() { ++forwarded_; }

  /// Prints the counts of all that have been called.
  static void report();

 private:
  bool has_our_integers();

  const char* name_;
  const char* mangled_;
  std::atomic<int> gate_ = INT_MIN;
  std::atomic<int> integer_bits_ = 0;  // of the next library, once we know
  std::atomic<void*> next_ = nullptr;
  std::atomic<long> served_ = 0, forwarded_ = 0;
  Symbol* older_ = nullptr;
};

}  // namespace anole::dropin

/// Defines a Fortran routine; its parameters and their names are in parentheses. `served` is an
/// expression in them, `symbol` and `next`; if it is false, the call is forwarded. A small call
/// costs a comparison and a jump. The jump goes through a table, because GCC copies all arguments
/// on the stack if there is a branch.
// clang-format off
#define ANOLE_ENTRY(name, size, parameters, arguments, served)                              \
  static void name##_considered parameters;                                                 \
  static constinit Symbol name##_symbol(#name, #name "_");                                  \
  static constinit std::atomic<decltype(&name##_considered)> name##_ways[]{                 \
      name##_considered, name##_considered};                                                \
  static void name##_considered parameters {                                                \
    Symbol& symbol = name##_symbol;                                                         \
    auto* const next = reinterpret_cast<decltype(&name##_considered)>(symbol.next());       \
    name##_ways[1].store(next, std::memory_order_relaxed);                                  \
    if (!(served)) next arguments;                                                          \
  }                                                                                         \
  extern "C" ANOLE_API void name##_ parameters {                                            \
    name##_ways[int{name##_symbol.passes(size)}].load(std::memory_order_relaxed) arguments; \
  }
// clang-format on

/// The same, for a routine whose Call has these fields, in parentheses.
#define ANOLE_SYMBOL(name, size, parameters, fields, arguments) \
  ANOLE_ENTRY(name, size, parameters, arguments,                \
              symbol.admits(size) && symbol.serves({ANOLE_UNWRAP fields}))
#define ANOLE_UNWRAP(...) __VA_ARGS__

/// `define(name, routine)` for each precision. The prefix is p, or nothing.
#define ANOLE_FOR_COMPLEX(define, prefix, name, routine) \
  define(prefix##c##name, Routine::routine) define(prefix##z##name, Routine::routine)
#define ANOLE_FOR_REAL(define, prefix, name, routine) \
  define(prefix##s##name, Routine::routine) define(prefix##d##name, Routine::routine)
#define ANOLE_FOR_ALL(...) ANOLE_FOR_REAL(__VA_ARGS__) ANOLE_FOR_COMPLEX(__VA_ARGS__)
