// Errors, warnings and remarks.
#pragma once

#include <fmt/core.h>

#include <anole/error.hpp>
#include <atomic>
#include <cstdio>

namespace anole {

template <class... Arguments>
[[noreturn]] void fail(Code code, fmt::format_string<Arguments...> cause,
                       Arguments&&... arguments) {
  throw Error(code, fmt::format(cause, std::forward<Arguments>(arguments)...));
}

/// Rejects a bad argument.
template <class... Arguments>
void require(bool holds, fmt::format_string<Arguments...> cause, Arguments&&... arguments) {
  if (!holds) fail(Code::IllegalValue, cause, std::forward<Arguments>(arguments)...);
}

/// Lines on stderr that the user can switch on and off.
struct Channel {
  const char* prefix;
  std::atomic<bool> enabled;

  template <class... Arguments>
  void operator()(fmt::format_string<Arguments...> text, Arguments&&... arguments) const {
    if (!enabled) return;
    const std::string line = fmt::format(text, std::forward<Arguments>(arguments)...);
    std::fprintf(stderr, "%s%s\n", prefix, line.c_str());
  }
};

inline Channel warn{"CHAMELEON WARNING: ", true};
inline Channel remark{"anole: ", false};

}  // namespace anole
