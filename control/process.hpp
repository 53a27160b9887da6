// The process of the running context: it may fork, or exit in the middle of a call.
#pragma once

#include <functional>

namespace anole::detail {

/// Tells the process that made it from a child of fork, which has none of its threads.
class ProcessId {
 public:
  ProcessId();
  [[nodiscard]] bool forked() const;

 private:
  int id_;
};

/// While it lives, `function` is called if the process exits, before the exit handlers of the
/// libraries that have started so far. One lives at a time.
class ExitHook {
 public:
  explicit ExitHook(std::function<void()> function);
  ~ExitHook();
  ExitHook(const ExitHook&) = delete;
  ExitHook& operator=(const ExitHook&) = delete;

  /// Whether this process is a child that was forked while one lived.
  static bool inherited();

 private:
  std::function<void()> function_;
  ProcessId process_;
};

}  // namespace anole::detail
