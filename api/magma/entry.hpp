// What the functions of <magma_v2.h> share. Each names its arguments in the order of its prototype;
// they are checked, converted, and passed on to a routine of <anole/gpu.hpp>.
#pragma once

#include <fmt/format.h>
#include <magma_v2.h>

#include <algorithm>
#include <anole/gpu.hpp>
#include <cstdio>
#include <tuple>

struct magma_queue {
  anole::Queue queue;
  std::shared_ptr<cusparseContext> sparse{};  ///< Made on demand, unless it is the caller's.
};

namespace anole::magma {

struct Refusal {
  int code;
  std::string cause;
};

inline void check(cudaError_t status, int out_of_memory = MAGMA_ERR_DEVICE_ALLOC) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  throw Refusal{status == cudaErrorMemoryAllocation ? out_of_memory : MAGMA_ERR_UNKNOWN,
                fmt::format("CUDA: {}", cudaGetErrorString(status))};
}

/// Throws if there is no GPU.
int current_device();

/// Prints the cause of the exception that is being handled, and returns its code.
int report(const char* function) noexcept;

/// The place that a call has reached in its arguments.
struct Position {
  int passed = 0;

  /// Judges the next one. As in LAPACK, its code is minus its position.
  template <class... Values>
  void next(bool good, fmt::format_string<Values...> cause, Values&&... values) {
    ++passed;
    if (good) return;
    throw Refusal{-passed, fmt::format("argument {}: {}", passed,
                                       fmt::format(cause, std::forward<Values>(values)...))};
  }
};

// Each `take` returns a tuple of what the routine gets for one or two arguments.

template <class To, class From>
struct Choice {
  From value;
  From least, most;
  const char* names;
};
template <class To, class From>
std::tuple<To> take(Position& at, Choice<To, From> choice) {
  const auto [value, least, most, names] = choice;
  at.next(least <= value && value <= most, "it must be {}, not {}", names, static_cast<int>(value));
  return {static_cast<To>(value)};
}
inline auto take(Position& at, magma_trans_t value) {
  return take(at, Choice<Trans, int>{value, MagmaNoTrans, MagmaConjTrans,
                                     "MagmaNoTrans, MagmaTrans or MagmaConjTrans"});
}
inline auto take(Position& at, magma_uplo_t value) {
  return take(at, Choice<Uplo, int>{value, MagmaUpper, MagmaLower, "MagmaUpper or MagmaLower"});
}
inline auto or_full(magma_uplo_t value) {
  return Choice<Uplo, int>{value, MagmaUpper, MagmaFull, "MagmaUpper, MagmaLower or MagmaFull"};
}
inline auto take(Position& at, magma_diag_t value) {
  return take(at, Choice<Diag, int>{value, MagmaNonUnit, MagmaUnit, "MagmaNonUnit or MagmaUnit"});
}
inline auto take(Position& at, magma_side_t value) {
  return take(at, Choice<Side, int>{value, MagmaLeft, MagmaRight, "MagmaLeft or MagmaRight"});
}
inline auto take(Position& at, magma_direct_t value) {
  return take(at, Choice<Direction, int>{value, MagmaForward, MagmaBackward,
                                         "MagmaForward or MagmaBackward"});
}
inline auto take(Position& at, magma_storev_t value) {
  return take(at, Choice<gpu::Stored, int>{value, MagmaColumnwise, MagmaRowwise,
                                           "MagmaColumnwise or MagmaRowwise"});
}

/// The trans of a routine whose only transposition is the adjoint.
struct Adjoint {
  magma_trans_t trans;
  bool complex;
};
inline auto take(Position& at, Adjoint adjoint) {
  Position(at).next(!adjoint.complex || adjoint.trans != MagmaTrans,
                    "it must be MagmaNoTrans or MagmaConjTrans");
  return take(at, adjoint.trans);
}

/// A size, which the routine finds in its operands.
struct Size {
  Index value, least = 0, most = std::numeric_limits<int>::max();
};
inline std::tuple<> take(Position& at, Size size) {
  const bool low = size.value < size.least;
  at.next(!low && size.value <= size.most, "it is {}, but must be at {} {}", size.value,
          low ? "least" : "most", low ? size.least : size.most);
  return {};
}
inline auto take(Position& at, int size) { return take(at, Size{size}); }

template <Scalar T>
std::tuple<T> take(Position& at, T scalar) {
  ++at.passed;
  return {scalar};
}

/// An array that the routine's body reaches by itself.
struct Given {
  const void* address;
  bool needed = true;
};
inline std::tuple<> take(Position& at, Given given) {
  at.next(given.address != nullptr || !given.needed, "it is NULL");
  return {};
}

template <class T>
std::tuple<Tile<T>> take(Position& at, Tile<T> a) {
  take(at, Given{a.data, a.rows > 0 && a.cols > 0});
  take(at, Size{a.ld, std::max<Index>(a.rows, 1)});
  return {a};
}

/// With a negative increment, BLAS starts at the end.
template <class T>
std::tuple<gpu::Vector<T>> take(Position& at, gpu::Vector<T> x) {
  take(at, Given{x.data, x.size > 0});
  at.next(x.step != 0, "the increment is 0");
  if (x.step < 0 && x.size > 0) x.data -= (x.size - 1) * x.step;
  return {x};
}

/// A workspace and its length. Queues have their own, but a program must also suit MAGMA.
struct Work {
  const void* address;
  Index length, least;
};
inline std::tuple<> take(Position& at, Work work) {
  take(at, Given{work.address, work.least > 0});
  at.next(work.length >= work.least, "the workspace has {} elements, but needs {}", work.length,
          work.least);
  return {};
}

inline std::tuple<Queue&> take(Position& at, magma_queue_t queue) {
  at.next(queue != nullptr, "the queue is NULL");
  return {queue->queue};
}

/// An array of `count` addresses, of which `needed(k)` says whether one may not be NULL.
template <class Pointer, class Needed>
struct Each {
  Pointer* list;
  int count;
  Needed needed;
};
template <class Pointer, class Needed>
Each<Pointer, Needed> each(Pointer* list, int count, Needed needed) {
  return {list, count < 1 || count > MagmaMaxGPUs ? 0 : count, needed};
}
inline auto each(magma_queue_t* queues, int count) {
  return each(queues, count, [](int /*k*/) { return true; });
}
template <class Pointer, class Needed>
std::tuple<> take(Position& at, Each<Pointer, Needed> each) {
  for (int k = 0; each.list != nullptr && k < each.count; ++k) {
    Position(at).next(each.list[k] != nullptr || !each.needed(k), "element {} is NULL", k);
  }
  return take(at, Given{each.list});
}

/// Returns what `routine` does, if anything, or the code of a failure.
int enter(const char* function, auto routine, auto... arguments) noexcept {
  try {
    [[maybe_unused]] Position at;
    const std::tuple<decltype(take(at, arguments))...> taken{take(at, arguments)...};  // in order
    const auto joined =
        std::apply([](const auto&... all) { return std::tuple_cat(all...); }, taken);
    if constexpr (std::is_void_v<decltype(std::apply(routine, joined))>) {
      std::apply(routine, joined);
      return MAGMA_SUCCESS;
    } else {
      return static_cast<int>(std::apply(routine, joined));
    }
  } catch (...) {
    return report(function);
  }
}

/// The same, where the queue is the prototype's last argument and the routine's first.
int enqueue(const char* function, magma_queue_t queue, auto routine, auto... arguments) noexcept {
  const auto rotated = [&](auto&&... taken) {
    const std::tuple all = std::tie(taken...);
    [&]<std::size_t... K>(std::index_sequence<K...>) { routine(queue->queue, std::get<K>(all)...); }
    (std::make_index_sequence<sizeof...(taken) - 1>{});
  };
  return enter(function, rotated, arguments..., queue);
}

/// One of the three kinds of memory.
enum class Place { Device, Host, Pinned };
int allocate(const char* function, Place place, void** result, std::size_t count, std::size_t size);

}  // namespace anole::magma
