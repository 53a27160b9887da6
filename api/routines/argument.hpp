// An argument of a C routine, whatever its type.
#pragma once

#include <anole/types.hpp>
#include <cstdint>

namespace anole::routines {

struct Argument {
  std::complex<double> number = 0;  ///< Or an integer, or an enumerator.
  void* pointer = nullptr;
  std::uint64_t seed = 0;

  template <class Type>
  static Argument of(Type value) {
    if constexpr (std::is_pointer_v<Type>) {
      return {.pointer = const_cast<void*>(static_cast<const void*>(value))};
    } else if constexpr (std::same_as<Type, unsigned long long>) {
      return {.seed = value};
    } else if constexpr (Complex<Type>) {
      return {value};
    } else {
      return {static_cast<double>(value)};
    }
  }

  template <class Type>
  [[nodiscard]] Type as() const {
    if constexpr (std::is_pointer_v<Type>) {
      return static_cast<Type>(pointer);
    } else if constexpr (std::same_as<Type, unsigned long long>) {
      return seed;
    } else if constexpr (Complex<Type>) {
      return static_cast<Type>(number);
    } else if constexpr (std::is_enum_v<Type>) {
      return static_cast<Type>(as<int>());
    } else {
      return static_cast<Type>(number.real());
    }
  }
};

}  // namespace anole::routines
