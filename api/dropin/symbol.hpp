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

  /// Whether a call whose smallest dimension is `size` may be worth serving. This comes first.
  bool considers(int size) { return size >= gate_.load(std::memory_order_acquire) && admits(size); }
  /// False if the call is to be forwarded after all.
  bool serves(Call call);

  template <class... Arguments>
  void forward(Arguments... arguments) const {
    reinterpret_cast<void (*)(Arguments...)>(next_.load(std::memory_order_relaxed))(arguments...);
  }

  /// Prints the counts of all that have been called.
  static void report();

 private:
  [[gnu::cold]] bool admits(int size);
  void enrol();

  const char* name_;
  const char* mangled_;
  std::atomic<int> gate_ = INT_MIN;  // smaller calls need no further thought
  std::atomic<void*> next_ = nullptr;
  std::atomic<long> served_ = 0, forwarded_ = 0;
  Symbol* older_ = nullptr;
};

}  // namespace anole::dropin

/// Defines a Fortran routine. The last three arguments are in parentheses: its parameters, the
/// fields of its Call, and its parameters' names.
#define ANOLE_SYMBOL(name, size, parameters, fields, arguments)                 \
  extern "C" ANOLE_API void name##_ parameters {                                \
    static constinit Symbol symbol(#name, #name "_");                           \
    if (symbol.considers(size) && symbol.serves({ANOLE_UNWRAP fields})) return; \
    symbol.forward arguments;                                                   \
  }
#define ANOLE_UNWRAP(...) __VA_ARGS__

/// `define(name, routine)` for each precision. The prefix is p, or nothing.
#define ANOLE_FOR_COMPLEX(define, prefix, name, routine) \
  define(prefix##c##name, Routine::routine) define(prefix##z##name, Routine::routine)
#define ANOLE_FOR_REAL(define, prefix, name, routine) \
  define(prefix##s##name, Routine::routine) define(prefix##d##name, Routine::routine)
#define ANOLE_FOR_ALL(...) ANOLE_FOR_REAL(__VA_ARGS__) ANOLE_FOR_COMPLEX(__VA_ARGS__)
