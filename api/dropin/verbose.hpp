// ANOLE_VERBOSE, under a drop-in library. It only asks for messages, so no value is an error.
#pragma once

#include <strings.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>

namespace anole::dropin {

inline bool verbose() {
  const char* const text = std::getenv("ANOLE_VERBOSE");
  std::array<char, 8> word{};
  if (text == nullptr || std::sscanf(text, "%7s", word.data()) != 1) return false;
  return std::ranges::none_of(std::array{"0", "no", "off", "false"},
                              [&](const char* no) { return strcasecmp(word.data(), no) == 0; });
}

}  // namespace anole::dropin
