// Environment variables. Blanks around a value and the case of a keyword do not matter, an empty
// variable counts as unset, and a bad value throws an Error that names it.
#pragma once

#include <initializer_list>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace anole::environment {

std::optional<std::string> text(const char* name);

/// The value in lower case.
std::optional<std::string> word(const char* name);

std::optional<int> integer(const char* name, int least, int most = std::numeric_limits<int>::max());

/// Numbers with blanks or commas between them.
std::vector<int> integers(const char* name);

std::optional<bool> flag(const char* name);

/// The value's position among `choices`.
std::optional<std::size_t> choice(const char* name, const std::vector<std::string_view>& choices);

/// Sets variables for a library that reads them as it starts, and takes them back afterwards.
class Overrides {
 public:
  Overrides() = default;
  ~Overrides();
  Overrides(const Overrides&) = delete;
  Overrides& operator=(const Overrides&) = delete;

  void set(const std::string& name, const std::string& value);
  /// Leaves a variable alone if the user has set it.
  void suggest(const std::string& name, const std::string& value);

 private:
  std::vector<std::pair<std::string, std::optional<std::string>>> former_;
};

}  // namespace anole::environment
