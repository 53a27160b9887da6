// The part of a drop-in library that every call meets. It needs nothing but the C and C++
// libraries, so a process that makes no large call loads neither CUDA, MPI nor a second BLAS.
#pragma once

#include <atomic>
#include <climits>
#include <functional>

#include "api/dropin/call.hpp"
#include "api/dropin/tally.hpp"

namespace anole::dropin {

/// Each library has its own.
bool offer(const Service& service, Call call);

/// Libraries with 64-bit integers may use the usual names.
enum class Integers { Narrow, Wide, AsNext };

/// A routine that we define in front of another library.
class Symbol {
 public:
  /// Such as "dgemm" and "scipy_dgemm_64_".
  constexpr Symbol(const char* name, const char* exported, Routine routine, Integers integers)
      : routine(routine), exported_(exported), integers_(integers), tally_(name) {}

  /// The routine that we stand in front of.
  void* next();
  /// Whether a call with this `n` needs no further thought.
  [[nodiscard]] bool passes(int n) const { return n < gate_.load(std::memory_order_relaxed); }

  /// Calls the next library, perhaps with other workspaces.
  using Forward = std::function<void(const Arguments&)>;
  /// Serves a call, or forwards it.
  void handle(const Arguments& given, const Forward& forward);

  const Routine routine;

 private:
  Outcome attempt(Call& call, const Forward& forward);

  const char* exported_;
  std::atomic<Integers> integers_;
  std::atomic<int> gate_ = INT_MIN;
  std::atomic<void*> next_ = nullptr;
  Tally tally_;
};

}  // namespace anole::dropin
