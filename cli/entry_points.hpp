// Every routine of the C interface, callable from its description.
#pragma once

#include <array>
#include <string_view>

#include "api/routines/argument.hpp"
#include "api/routines/description.hpp"

namespace anole::cli {

/// A C function of any prototype.
class Function {
 public:
  Function() = default;
  template <class Result, class... Types>
  Function(Result (*function)(Types...))
      : function_(reinterpret_cast<void (*)()>(function)),
        call_(caller<Result, Types...>(std::index_sequence_for<Types...>{})),
        arity_(sizeof...(Types)) {}

  /// 0 if there is no such function.
  [[nodiscard]] std::size_t arity() const { return arity_; }
  /// Returns the status, or a norm.
  double operator()(std::span<const routines::Argument> arguments) const {
    return call_(function_, arguments.data());
  }

 private:
  using Caller = double (*)(void (*)(), const routines::Argument*);

  template <class Result, class... Types, std::size_t... K>
  static Caller caller(std::index_sequence<K...> /*places*/) {
    return [](void (*function)(), const routines::Argument* arguments) -> double {
      return reinterpret_cast<Result (*)(Types...)>(function)(arguments[K].as<Types>()...);
    };
  }

  void (*function_)() = nullptr;
  Caller call_ = nullptr;
  std::size_t arity_ = 0;
};

/// A routine in one precision.
struct EntryPoints {
  char precision;
  std::string_view name;         ///< Without that letter, such as "orgqr".
  std::string_view description;  ///< The name of its struct, such as "Ungqr".
  routines::Description (*describe)(const routines::Values&);
  std::array<Function, 3> levels;

  [[nodiscard]] const Function& at(routines::Level level) const {
    return levels.at(static_cast<int>(level));
  }
};

std::span<const EntryPoints> entry_points();

}  // namespace anole::cli
