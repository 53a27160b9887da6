// ANOLE_CHECK: the ranks compare notes before each step that they must take together.
#pragma once

#include <anole/types.hpp>
#include <array>
#include <optional>
#include <string>
#include <utility>

#include "runtime/communicator.hpp"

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

/// While it lives, the steps of this thread are those of a function of the C interface.
class Caller {
 public:
  explicit Caller(const char* function) : outer_(std::exchange(current, function)) {}
  ~Caller() { current = outer_; }
  Caller(const Caller&) = delete;
  Caller& operator=(const Caller&) = delete;

  static inline thread_local const char* current = nullptr;

 private:
  const char* outer_;
};

/// Collective. Compares the ranks' texts, line by line, and returns the first difference in words,
/// as in "rank 0 <line>, but rank 2 <line>". Warns if the others are long in coming.
std::optional<std::string> first_difference(const runtime::Communicator& communicator,
                                            const std::string& lines);

}  // namespace anole::detail
