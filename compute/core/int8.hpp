// The two steps of a product in int8. compute/core/int8_products.hpp submits them.
#pragma once

#include <bit>

#include "compute/core/gemm.hpp"
#include "coreblas/int8.hpp"
#include "cudablas/int8.hpp"

namespace anole::detail {

/// What the tasks on a strip share besides its tile.
struct Encoding {
  Index vectors, depth;  ///< Padded.
  /// The host knows it before any product starts, so a product can choose its kernels without
  /// waiting for the GPU.
  modular::Spread spread{.level = modular::Spread::unusable};

  template <class Byte>
  [[nodiscard]] modular::Strip<Byte> in(Tile<Byte> tile) const {
    return {tile.data, vectors, depth};
  }
};

/// The rows, or the columns, of some stored tiles, one after the other.
template <Scalar T>
modular::Source<T> source_of(bool rows, const auto& tiles) {
  modular::Source<T> all{};
  for (std::size_t s = 0; s < tiles.size(); ++s) all.append(rows, tiles[s]);
  return all;
}

/// Encodes the rows, or the columns, of some stored tiles.
template <Scalar T>
struct Encode {
  static constexpr auto name = "int8_encode";
  std::shared_ptr<Encoding> encoding;
  bool rows;
  modular::Bound bound;

  void cpu(Tile<std::int8_t> strip, runtime::Tiles<const T> tiles) const {
    encoding->spread = coreblas::encode(source_of<T>(rows, tiles), bound, encoding->in(strip));
  }
  void cuda(Queue& queue, Tile<std::int8_t> strip, runtime::Tiles<const T> tiles) const {
    cudablas::encode(queue, source_of<T>(rows, tiles), bound, encoding->in(strip), queue.info());
  }
  void conclude(Index info) const { encoding->spread = std::bit_cast<modular::Spread>(info); }
};

/// Only finds the Spread of a tile's rows, or columns.
template <Scalar T>
struct Probe {
  static constexpr auto name = "int8_probe";
  modular::Spread* spread;
  bool rows;
  modular::Bound bound;

  static modular::Strip<std::int8_t> without_memory(const modular::Source<T>& all) {
    return {nullptr, modular::padded(all.vectors), modular::padded(all.length)};
  }
  void cpu(Tile<const T> a) const {
    const auto source = source_of<T>(rows, std::array{a});
    *spread = coreblas::encode(source, bound, without_memory(source));
  }
  void cuda(Queue& queue, Tile<const T> a) const {
    const auto source = source_of<T>(rows, std::array{a});
    cudablas::encode(queue, source, bound, without_memory(source), queue.info());
  }
  void conclude(Index info) const { *spread = std::bit_cast<modular::Spread>(info); }
};

/// The `uplo` part of C = alpha (strip A) (strip B) + beta C. If that would not meet the bound, the
/// product is formed natively from `terms`, the tiles of A and B in turn.
template <Scalar T>
struct Int8Gemm {
  static constexpr auto name = "int8_gemm";
  using Bytes = Tile<const std::int8_t>;
  std::shared_ptr<const Encoding> left, right;
  modular::Criterion<T> criterion;
  Op opa, opb;
  T alpha, beta;
  Uplo uplo;
  bool hermitian;
  ProductCounts* counts;

  void run(Bytes a, Bytes b, runtime::Tiles<const T> terms, auto int8, auto gemm,
           auto rank_k) const {
    Route route = Route::OutOfRange;
    if (criterion.admits(left->spread, right->spread)) {
      const modular::Product<T> product{
          {left->in(a), left->spread.level, opa == Op::ConjTrans && Complex<T>},
          {right->in(b), right->spread.level, opb == Op::ConjTrans && Complex<T>},
          alpha,
          beta,
          {uplo},
          hermitian};
      route = int8(product) ? Route::Int8 : Route::NoMemory;
    }
    counts->add(route, static_cast<Index>(terms.size() / 2));
    for (std::size_t k = 0; route != Route::Int8 && k < terms.size(); k += 2) {
      const T factor = k == 0 ? beta : 1;
      uplo == Uplo::General ? gemm(terms[k], terms[k + 1], factor) : rank_k(terms[k], factor);
    }
  }
  void cpu(Bytes a, Bytes b, Tile<T> c, runtime::Tiles<const T> terms) const {
    run(
        a, b, terms, [&](const auto& product) { return coreblas::modular_gemm(product, c), true; },
        [&](auto x, auto y, T factor) { coreblas::gemm(opa, opb, alpha, x, y, factor, c); },
        [&](auto x, T factor) { coreblas::rank_k(hermitian, uplo, opa, alpha, x, factor, c); });
  }
  void cuda(Queue& queue, Bytes a, Bytes b, Tile<T> c, runtime::Tiles<const T> terms) const {
    run(
        a, b, terms, [&](const auto& product) { return cudablas::modular_gemm(queue, product, c); },
        [&](auto x, auto y, T factor) { cudablas::gemm(queue, opa, opb, alpha, x, y, factor, c); },
        [&](auto x, T factor) {
          cudablas::rank_k(queue, hermitian, uplo, opa, alpha, x, factor, c);
        });
  }
};

}  // namespace anole::detail
