// What the targets of libFuzzer are written with. Each compares a parser with a second reading.
#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "testing/dice.hpp"

namespace anole::fuzz {

using Texts = std::vector<std::string>;
using testing::Dice;  // for further choices, which follow from the input

/// Enters a target, as a static object. `accepts` says whether the parser did, and it must for the
/// samples. An expectation that fails ends the program.
struct Target {
  Target(const char* name, Texts samples, std::function<bool(const std::string&, Dice&)> accepts);

  Texts samples;
  std::function<bool(const std::string&, Dice&)> accepts;
};

/// The path of a file that has this text until the next call.
const std::string& file_with(const std::string& text);

/// The message of the `Exception` that `action` throws, if it does.
template <class Exception>
std::optional<std::string> refusal(const std::function<void()>& action) {
  try {
    action();
    return std::nullopt;
  } catch (const Exception& error) {
    return error.what();
  }
}

/// Expects one short line of printable ASCII, which starts so.
void expect_message(const std::string& message, const std::string& start);

// The pieces of the second readings, which share no code with the parsers.

Texts cut(const std::string& text, char separator);
std::string stripped(const std::string& text, const char* blanks = " \t");
/// Without a byte order mark.
Texts lines_of(std::string text);
/// Decimal digits, or with `minus_zero`, a negative zero too.
std::optional<std::uint64_t> whole(const std::string& text, std::uint64_t least, std::uint64_t most,
                                   bool minus_zero = true);

/// The same lines, with other ends, blanks around them, and empty ones between them.
std::string respelled(const std::string& text, Dice& dice);

}  // namespace anole::fuzz
