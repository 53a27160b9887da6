// The parameters that `anole run` sweeps over: how they are typed, and how they are printed.
#pragma once

#include <charconv>
#include <complex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace anole::cli {

/// A size, a seed or an enumerator; or a scalar.
using Setting = std::variant<long long, std::complex<double>>;

/// Of one parameter, in all its lists.
inline constexpr std::size_t most_settings = 1'000'000;

struct Enumerator {
  int value;
  std::string_view word;     ///< For output.
  std::string_view synonym;  ///< Its name in the C interface, where that differs.
};

struct Parameter {
  enum Kind { Size, Seed, Number, Word };

  std::string_view name;
  char letter;  ///< Of the short option, or 0.
  Kind kind;
  std::string_view meaning;
  std::span<const Enumerator> choices{};

  /// Reads `a,b,c` or `start:end[:step]`. Throws std::invalid_argument, which names the cause.
  [[nodiscard]] std::vector<Setting> parse(std::string_view list) const;
  [[nodiscard]] std::string format(const Setting& setting, bool complex, bool human) const;
  /// Of its column, for people.
  [[nodiscard]] int width(bool complex) const;
};

std::span<const Parameter> parameters();
const Parameter& parameter(std::string_view name);

/// Reads decimal digits, whatever zeros lead them.
template <class Integer>
std::optional<Integer> integer(std::string_view text) {
  Integer value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc{} && end == text.end() ? std::optional(value) : std::nullopt;
}

std::string lower_case(std::string_view text);
std::string_view trimmed(std::string_view text, std::string_view blanks = " \t\r");
/// For a message: in quotes, cut short, and with escapes that reveal a no-break space, for one.
std::string shown(std::string_view text);

/// The pieces between separators, without the blanks around them. Parentheses protect a separator.
std::vector<std::string_view> split(std::string_view text, char separator);

}  // namespace anole::cli
