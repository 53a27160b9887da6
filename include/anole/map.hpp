// The program's own functions on tiles.
//
// <anole/anole.hpp> says what is collective, what blocks and what is thrown.
#pragma once

#include <algorithm>
#include <anole/queue.hpp>
#include <anole/sequence.hpp>
#include <functional>
#include <mutex>
#include <span>
#include <variant>

namespace anole {

/// Gets a tile in host memory, and the row and column of the matrix at which the tile starts.
template <class T>
using TileFunction = std::function<void(Tile<T> tile, Index row, Index col)>;

/// A matrix, and what a function does with its tiles, which it gets as `Tile<Element>`.
template <class Element>
struct Mapped {
  Matrix<std::remove_const_t<Element>> matrix;
  bool read;
};
template <Scalar T>
Mapped<const T> reads(Matrix<T> a) {
  return {std::move(a), true};
}
/// The function sets every element of the `uplo` part, and reads none before it has.
template <Scalar T>
Mapped<T> writes(Matrix<T> a) {
  return {std::move(a), false};
}
template <Scalar T>
Mapped<T> updates(Matrix<T> a) {
  return {std::move(a), true};
}

/// A function for cores, or nullptr, and one for GPUs. With both, the scheduler chooses; with only
/// the second, every rank needs a GPU. That one gets a `Queue&` first, and tiles in device memory.
/// It enqueues its work on the queue's stream or cuBLAS handle, and does not wait.
template <class Cpu, class Cuda>
struct Bodies {
  Cpu cpu;
  Cuda cuda;
};
template <class Cpu, class Cuda>
Bodies(Cpu, Cuda) -> Bodies<Cpu, Cuda>;

namespace detail {

struct MapOperand {
  std::variant<Matrix<float>, Matrix<double>, Matrix<std::complex<float>>,
               Matrix<std::complex<double>>>
      matrix;
  bool read, written;
};
struct MapBodies {
  std::function<void(std::span<const Tile<void>>, Index, Index)> cpu;
  std::function<void(std::span<const Tile<void>>, Index, Index, Queue&)> cuda;
};
ANOLE_API void map_tiles(Sequence& sequence, Uplo uplo, MapBodies bodies,
                         std::vector<MapOperand> operands);
/// The bytes of all ranks, one after the other. Collective.
ANOLE_API std::string join_ranks(const MatrixBase& a, const std::string& mine);

template <class... Elements, std::size_t... K>
auto with_typed_tiles(auto body, std::index_sequence<K...> /*places*/) {
  if constexpr (std::is_null_pointer_v<decltype(body)>) {
    return nullptr;
  } else {
    return [body = std::move(body)](std::span<const Tile<void>> t, Index row, Index col,
                                    auto&... queue) mutable {
      body(queue...,
           Tile<Elements>{static_cast<Elements*>(t[K].data), t[K].rows, t[K].cols, t[K].ld}..., row,
           col);
    };
  }
}

}  // namespace detail

namespace async {

/// Calls `body(tiles..., row, col)` for each tile that meets `uplo`, with that part of one to three
/// matrices of one size, and the row and column at which it starts. `body` is a function, or
/// `Bodies`. It runs on the tile's rank, from several threads at once, and may not call a routine.
/// An exception from it becomes an Error on every rank.
///
/// The tiles are those of the first matrix that is written, or else of the first. A matrix that is
/// cut otherwise, transposed or conjugated is copied, and so is a second output on other ranks.
template <class Cpu, class Cuda, class... Elements>
void map(Sequence& sequence, Uplo uplo, Bodies<Cpu, Cuda> body, const Mapped<Elements>&... all) {
  static_assert(1 <= sizeof...(all) && sizeof...(all) <= 3, "map takes one to three matrices");
  const std::index_sequence_for<Elements...> places;
  detail::map_tiles(sequence, uplo,
                    {detail::with_typed_tiles<Elements...>(std::move(body.cpu), places),
                     detail::with_typed_tiles<Elements...>(std::move(body.cuda), places)},
                    {{all.matrix, all.read, !std::is_const_v<Elements>}...});
}
template <class Body, class... Elements>
void map(Sequence& sequence, Uplo uplo, Body body, const Mapped<Elements>&... all) {
  async::map(sequence, uplo, Bodies{std::move(body), nullptr}, all...);
}

/// The same, for one matrix that is updated.
template <Scalar T>
void map(Sequence& sequence, Uplo uplo, Matrix<T> a, Value<TileFunction<T>> function) {
  if (!function) return async::map(sequence, uplo, nullptr, updates(a));
  async::map(sequence, uplo, std::move(function), updates(a));
}

}  // namespace async

// The same routines, blocking.

template <class Body, class First, class... Others>
void map(Uplo uplo, Body body, const Mapped<First>& first, const Mapped<Others>&... others) {
  detail::blocking(first.matrix,
                   [&](Sequence& s) { async::map(s, uplo, std::move(body), first, others...); });
}

template <Scalar T>
void map(Uplo uplo, const Matrix<T>& a, const Value<TileFunction<T>>& function) {
  detail::blocking(a, [&](Sequence& s) { async::map(s, uplo, a, function); });
}

/// Calls `function(tiles..., row, col)` on cores as `map` does, and folds its results into
/// `initial` with `combine(so_far, result)`. The order is that of the tiles, by columns, whatever
/// the ranks. Blocks; every rank gets the same value.
///
/// Reads one to three matrices (m x n).
template <class Result, class Function, class Combine, Scalar First, Scalar... Others>
Result reduce(Uplo uplo, Function function, Result initial, Combine combine,
              const Matrix<First>& first, const Matrix<Others>&... others) {
  static_assert(std::is_trivially_copyable_v<Result>, "results travel between ranks as bytes");
  const detail::Caller caller(__func__);
  struct Term {
    Index col, row;
    Result value;
  };
  std::string bytes;
  std::mutex mutex;
  const auto add = [&](Tile<const First> a, Tile<const Others>... more, Index row, Index col) {
    const Term term{col, row, static_cast<Result>(function(a, more..., row, col))};
    const std::lock_guard lock(mutex);
    bytes.append(reinterpret_cast<const char*>(&term), sizeof term);
  };
  anole::map(uplo, add, reads(first), reads(others)...);
  bytes = detail::join_ranks(first, bytes);
  std::vector<Term> terms(bytes.size() / sizeof(Term), {0, 0, initial});
  bytes.copy(reinterpret_cast<char*>(terms.data()), bytes.size());
  std::ranges::sort(terms, {}, [](const Term& term) { return std::pair(term.col, term.row); });
  for (const Term& term : terms) initial = combine(initial, term.value);
  return initial;
}

}  // namespace anole
