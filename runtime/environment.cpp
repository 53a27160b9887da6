#include "runtime/environment.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdlib>
#include <sstream>

#include "runtime/report.hpp"

namespace anole::environment {

std::optional<std::string> text(const char* name) {
  const char* raw = std::getenv(name);
  std::string value = raw == nullptr ? "" : raw;
  constexpr auto blanks = " \t\r\n";
  value.erase(value.find_last_not_of(blanks) + 1);
  value.erase(0, value.find_first_not_of(blanks));
  if (value.empty()) return std::nullopt;
  return value;
}

std::optional<std::string> word(const char* name) {
  auto value = text(name);
  if (!value) return std::nullopt;
  for (char& c : *value) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return value;
}

std::optional<int> integer(const char* name, int least, int most) {
  const auto text = word(name);
  if (!text) return std::nullopt;
  int value = 0;
  const char* last = text->data() + text->size();
  const auto [end, error] = std::from_chars(text->data(), last, value);
  require(error == std::errc{} && end == last && least <= value && value <= most,
          "{}={} is not an integer from {} to {}", name, std::getenv(name), least, most);
  return value;
}

std::vector<int> integers(const char* name) {
  const std::string value = text(name).value_or("");
  std::string spaced = value;
  std::ranges::replace(spaced, ',', ' ');
  std::istringstream words(spaced);
  std::vector<int> numbers;
  while (!(words >> std::ws).eof()) {
    require(static_cast<bool>(words >> numbers.emplace_back()), "{}={} is not a list of numbers",
            name, value);
  }
  return numbers;
}

std::optional<bool> flag(const char* name) {
  const auto position = choice(name, {"0", "1"});
  return position ? std::optional(*position == 1) : std::nullopt;
}

std::optional<std::size_t> choice(const char* name, const std::vector<std::string_view>& choices) {
  const auto text = word(name);
  if (!text) return std::nullopt;
  const auto found = std::find(choices.begin(), choices.end(), *text);
  require(found != choices.end(), "{}={} is not one of: {}", name, std::getenv(name),
          fmt::join(choices, ", "));
  return found - choices.begin();
}

void Overrides::set(const std::string& name, const std::string& value) {
  const char* former = std::getenv(name.c_str());
  former_.emplace_back(name, former == nullptr ? std::nullopt : std::optional<std::string>(former));
  setenv(name.c_str(), value.c_str(), 1);
}

void Overrides::suggest(const std::string& name, const std::string& value) {
  if (!word(name.c_str())) set(name, value);
}

Overrides::~Overrides() {
  for (const auto& [name, value] : former_) {
    if (value) {
      setenv(name.c_str(), value->c_str(), 1);
    } else {
      unsetenv(name.c_str());
    }
  }
}

}  // namespace anole::environment
