// Derives a Kernel from a codelet: a struct whose fields are the task's arguments, with
//
//   static constexpr auto name;
//   auto access() const;                     an array with an Access per operand
//   double flops(Shape...) const;            optional: without it, memory traffic sets the cost
//   void cpu(Tile<T>...) const;              or Index, to return LAPACK's info
//   void cuda(Queue&, Tile<T>...) const;     optional; enqueues, never waits
//   void conclude(Index info) const;         optional; takes `cuda`'s info, as no failure
//   void opencl(clblas::Queue&, Block<T>...) const;   optional; enqueues, never waits
//
// A last parameter of type Tiles<T>, or Blocks<T>, takes any number of operands.
#pragma once

#include <anole/config.h>

#include <utility>
#include <vector>

#include "runtime/task.hpp"

namespace anole::runtime {

struct Shape {
  double rows, cols;
};

template <class T>
struct Tiles {
  std::span<const Tile<void>> untyped;

  [[nodiscard]] std::size_t size() const { return untyped.size(); }
  Tile<T> operator[](std::size_t k) const {
    return {static_cast<T*>(untyped[k].data), untyped[k].rows, untyped[k].cols, untyped[k].ld};
  }
  [[nodiscard]] std::vector<Tile<T>> listed() const {
    std::vector<Tile<T>> tiles(size());
    for (std::size_t k = 0; k < size(); ++k) tiles[k] = (*this)[k];
    return tiles;
  }
};

template <class T>
struct Blocks {
  std::span<const clblas::Block<void>> untyped;

  clblas::Block<T> operator[](std::size_t k) const { return untyped[k].template as<T>(); }
};

namespace derive {

// Becomes whichever kind of parameter the body has at its position.
template <class Untyped>
struct Argument {
  std::span<const Untyped> rest;
  template <class T>
  operator Tile<T>() const {
    return Tiles<T>{rest}[0];
  }
  template <class T>
  operator Tiles<T>() const {
    return {rest};
  }
  template <class T>
  operator clblas::Block<T>() const {
    return Blocks<T>{rest}[0];
  }
  template <class T>
  operator Blocks<T>() const {
    return {rest};
  }
};

template <class Codelet, class Result, class... Parameters>
constexpr std::size_t arity(Result (Codelet::* /*body*/)(Parameters...) const) {
  return sizeof...(Parameters);
}

template <class Codelet, class Untyped>
auto call(const void* arguments, std::span<const Untyped> tiles, auto body, auto&... queue) {
  return [&]<std::size_t... K>(std::index_sequence<K...>) {
    if constexpr (std::is_empty_v<Codelet>) {
      return (Codelet{}.*body)(queue..., Argument<Untyped>{tiles.subspan(K)}...);
    } else {
      return (static_cast<const Codelet*>(arguments)->*body)(
          queue..., Argument<Untyped>{tiles.subspan(K)}...);
    }
  }
  (std::make_index_sequence<arity(&Codelet::cpu)>{});
}

template <class Codelet>
std::shared_ptr<const void> keep(const void* arguments) {
  if constexpr (std::is_empty_v<Codelet>) {
    return nullptr;
  } else {
    return std::make_shared<const Codelet>(*static_cast<const Codelet*>(arguments));
  }
}

template <class Codelet>
Index cpu(const void* arguments, std::span<const Tile<void>> tiles) {
  if constexpr (std::is_void_v<decltype(call<Codelet>(arguments, tiles, &Codelet::cpu))>) {
    call<Codelet>(arguments, tiles, &Codelet::cpu);
    return 0;
  } else {
    return call<Codelet>(arguments, tiles, &Codelet::cpu);
  }
}

template <class Codelet>
constexpr decltype(Kernel::cuda) cuda() {
#ifdef ANOLE_USE_CUDA
  if constexpr (requires { &Codelet::cuda; }) {
    return [](const void* arguments, Queue& queue, std::span<const Tile<void>> tiles) {
      call<Codelet>(arguments, tiles, &Codelet::cuda, queue);
    };
  }
#endif
  return nullptr;
}

template <class Codelet>
constexpr decltype(Kernel::conclude) conclude() {
  if constexpr (requires { &Codelet::conclude; }) {
    return [](const void* arguments, Index info) {
      static_cast<const Codelet*>(arguments)->conclude(info);
    };
  }
  return nullptr;
}

// A task's precision is that of its last operand.
template <template <class> class Operand, class T>
constexpr char precision_of(std::type_identity<Operand<T>> /*operand*/) {
  return clblas::precision<std::remove_const_t<T>>;
}
template <class Codelet, class... Operands>
constexpr char precision_of(void (Codelet::* /*body*/)(clblas::Queue&, Operands...) const) {
  return precision_of(
      std::get<sizeof...(Operands) - 1>(std::tuple<std::type_identity<Operands>...>{}));
}

template <class Codelet>
constexpr Kernel kernel() {
  Kernel kernel{Codelet::name, keep<Codelet>, cpu<Codelet>, cuda<Codelet>(), conclude<Codelet>()};
  if (std::is_trivially_copyable_v<Codelet> && !std::is_empty_v<Codelet> &&
      sizeof(Codelet) <= Kernel::most_plain_bytes) {
    kernel.plain_bytes = sizeof(Codelet);
  }
#ifdef ANOLE_USE_OPENCL
  if constexpr (requires { &Codelet::opencl; }) {
    kernel.opencl = [](const void* arguments, clblas::Queue& queue,
                       std::span<const clblas::Block<void>> tiles) {
      call<Codelet>(arguments, tiles, &Codelet::opencl, queue);
    };
    kernel.precision = precision_of(&Codelet::opencl);
  }
#endif
  return kernel;
}

}  // namespace derive

template <class Codelet>
inline constexpr Kernel kernel_of = derive::kernel<Codelet>();

}  // namespace anole::runtime
