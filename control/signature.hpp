// A call in words, for the ranks to compare.
#pragma once

#include <anole/types.hpp>
#include <array>
#include <string>
#include <vector>

namespace anole::detail {

/// A routine's name, and those of its scalars and options that its matrices do not show.
class Signature {
 public:
  template <class... Values>
  Signature(const char* name, Values... values)
      : name_(name), values_{number(values)...}, count_(sizeof...(Values)) {}

  /// As a call, whose last arguments are `matrices`.
  [[nodiscard]] std::string text(const std::vector<std::string>& matrices) const;

 private:
  template <class Value>
  static std::complex<double> number(Value value) {
    if constexpr (Complex<Value>) {
      return value;
    } else {
      return static_cast<double>(value);
    }
  }

  const char* name_;
  std::array<std::complex<double>, 3> values_;
  std::size_t count_;
};

}  // namespace anole::detail
