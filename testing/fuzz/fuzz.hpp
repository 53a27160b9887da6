// Feeds parsers with damaged copies of valid inputs. A case depends on its number alone.
#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <functional>
#include <optional>
#include <random>
#include <string>
#include <vector>

namespace anole::fuzz {

using Texts = std::vector<std::string>;

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : random_(seed) {}

  std::size_t below(std::size_t count) { return random_() % count; }
  const auto& pick(const auto& choices) { return choices[below(std::size(choices))]; }

 private:
  std::mt19937_64 random_;
};

/// Runs `accepts`, which says whether the parser did, on the samples and then on as many mutants as
/// ANOLE_TEST_CASES says. No allocation may exceed `most_bytes`. Stops at the first failure.
void for_each_mutant(const Texts& samples, std::size_t most_bytes,
                     const std::function<bool(const std::string&, Dice&)>& accepts);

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
