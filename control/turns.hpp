// Which thread may use a context, and when.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>

namespace anole::detail {

/// Threads use a context one after the other, a call at a time.
class Turns : public std::enable_shared_from_this<Turns> {
 public:
  /// Waits for this thread's turn, which lasts as long as its outermost Caller. Returns whether
  /// another thread was in a call.
  bool take();
  /// Whether any thread is in a call.
  [[nodiscard]] bool taken() const { return callers_ > 0; }
  /// A short turn that does not count as a call, for a destructor.
  [[nodiscard]] std::unique_lock<std::recursive_mutex> borrow() { return std::unique_lock(mutex_); }

 private:
  std::recursive_mutex mutex_;
  std::atomic<int> callers_ = 0;  // those that wait included
};

/// While it lives, this thread runs a function of the program's that a routine waits for.
class Callback {
 public:
  Callback() { ++depth; }
  ~Callback() { --depth; }
  Callback(const Callback&) = delete;
  Callback& operator=(const Callback&) = delete;

  /// Also true in any task of StarPU's.
  static bool running();

 private:
  static inline thread_local int depth = 0;
};

/// Throws in a callback, and in a child that was forked while a context ran.
void require_outside_calls();
[[noreturn]] void refuse_child();

}  // namespace anole::detail
