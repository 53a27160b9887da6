// Seeded choices. Every rank draws the same ones, whatever the context.
#pragma once

#include <cstdint>
#include <iterator>
#include <random>

namespace anole::testing {

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : random_(seed) {}

  std::uint64_t bits() { return random_(); }
  std::int64_t below(std::int64_t bound) { return static_cast<std::int64_t>(bits() % bound); }
  bool coin() { return below(2) == 0; }
  const auto& pick(const auto& options) { return std::data(options)[below(std::ssize(options))]; }
  template <class Option>
  Option any(std::initializer_list<Option> options) {
    return pick(options);
  }

 private:
  std::mt19937_64 random_;
};

}  // namespace anole::testing
