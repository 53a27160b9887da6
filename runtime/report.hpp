// Errors, warnings and remarks.
#pragma once

#include <fmt/format.h>

#include <anole/error.hpp>
#include <atomic>
#include <cstdio>
#include <string_view>

namespace anole {

/// The public function that a thread works for.
struct CurrentCall {
  std::string_view name;
  bool names_errors;  ///< The C interface prints its own names.
};
inline thread_local constinit CurrentCall current_call{};

/// The cause of an error, after the name of the routine.
inline std::string with_routine(std::string cause) {
  if (!current_call.names_errors) return cause;
  const std::string prefix = fmt::format("{}: ", current_call.name);
  return cause.starts_with(prefix) ? cause : prefix + cause;
}

template <class... Arguments>
[[noreturn]] void fail(Code code, fmt::format_string<Arguments...> cause,
                       Arguments&&... arguments) {
  throw Error(code, with_routine(fmt::format(cause, std::forward<Arguments>(arguments)...)));
}

/// Rejects a bad argument.
template <class... Arguments>
void require(bool holds, fmt::format_string<Arguments...> cause, Arguments&&... arguments) {
  if (!holds) fail(Code::IllegalValue, cause, std::forward<Arguments>(arguments)...);
}

/// See Context::set_interrupted.
inline constinit std::atomic<bool> interrupted = false;

/// Comes before a task's body.
inline void fail_if_interrupted() {
  if (interrupted.load(std::memory_order_relaxed)) fail(Code::Unexpected, "interrupted");
}

/// Lines on stderr that the user can switch on and off.
struct Log {
  const char* prefix;
  std::atomic<bool> enabled;

  template <class... Arguments>
  void operator()(fmt::format_string<Arguments...> text, Arguments&&... arguments) const {
    if (!enabled) return;
    const std::string line = fmt::format(text, std::forward<Arguments>(arguments)...);
    std::fprintf(stderr, "%s%s\n", prefix, line.c_str());
  }
};

inline Log warn{"CHAMELEON WARNING: ", true};
inline Log remark{"anole: ", false};

}  // namespace anole
