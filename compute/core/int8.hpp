// The two steps of a product in int8. compute/core/int8_products.hpp submits them.
#pragma once

#include "compute/core/gemm.hpp"
#include "coreblas/int8.hpp"
#include "cudablas/int8.hpp"

namespace anole::detail {

/// What the tasks on a strip share besides its tile.
struct Encoding {
  Index vectors, depth;  ///< Padded.
  /// Whether the vectors could be encoded. The host knows before any product starts, so a product
  /// can choose its kernels without waiting for the GPU.
  std::atomic<bool> usable = false;

  template <class Byte>
  [[nodiscard]] modular::Strip<Byte> in(Tile<Byte> tile) const {
    return {tile.data, vectors, depth};
  }
};

/// Encodes the rows, or the columns, of some stored tiles.
template <modular::Double T>
struct Encode {
  static constexpr auto name = "int8_encode";
  std::shared_ptr<Encoding> encoding;
  bool rows, must_be_even;

  modular::Source<T> source(runtime::Tiles<const T> tiles) const {
    modular::Source<T> all{
        {}, static_cast<int>(tiles.size()), rows ? tiles[0].rows : tiles[0].cols, 0};
    for (int s = 0; s < all.size; ++s) {
      const Tile<const T> a = tiles[s];
      all.segments[s] = {a.data, rows ? 1 : a.ld, rows ? a.ld : 1, rows ? a.cols : a.rows};
      all.length += all.segments[s].length;
    }
    return all;
  }
  void cpu(Tile<std::int8_t> strip, runtime::Tiles<const T> tiles) const {
    encoding->usable = coreblas::encode(source(tiles), must_be_even, encoding->in(strip));
  }
  void cuda(Queue& queue, Tile<std::int8_t> strip, runtime::Tiles<const T> tiles) const {
    cudablas::encode(queue, source(tiles), must_be_even, encoding->in(strip));
  }
  void conclude(Index info) const { encoding->usable = info == 0; }
};

/// C = alpha (strip A) (strip B) + beta C. If either is unusable, the product is formed natively
/// from `terms`, the tiles of A and B in turn.
template <modular::Double T>
struct Int8Gemm {
  static constexpr auto name = "int8_gemm";
  using Bytes = Tile<const std::int8_t>;
  std::shared_ptr<const Encoding> left, right;
  Op opa, opb;
  T alpha, beta;
  ProductCounts* counts;

  void run(Bytes a, Bytes b, runtime::Tiles<const T> terms, auto int8, auto native) const {
    const bool usable = left->usable && right->usable;
    counts->add(usable ? Route::Int8 : Route::OutOfRange, static_cast<Index>(terms.size() / 2));
    if (usable) {
      return int8(modular::Factor{left->in(a), opa == Op::ConjTrans},
                  modular::Factor{right->in(b), opb == Op::ConjTrans});
    }
    for (std::size_t k = 0; k < terms.size(); k += 2)
      native(terms[k], terms[k + 1], k == 0 ? beta : 1);
  }
  void cpu(Bytes a, Bytes b, Tile<T> c, runtime::Tiles<const T> terms) const {
    run(
        a, b, terms, [&](auto x, auto y) { coreblas::modular_gemm(alpha, x, y, beta, c); },
        [&](auto x, auto y, T factor) { coreblas::gemm(opa, opb, alpha, x, y, factor, c); });
  }
  void cuda(Queue& queue, Bytes a, Bytes b, Tile<T> c, runtime::Tiles<const T> terms) const {
    run(
        a, b, terms, [&](auto x, auto y) { cudablas::modular_gemm(queue, alpha, x, y, beta, c); },
        [&](auto x, auto y, T factor) { cudablas::gemm(queue, opa, opb, alpha, x, y, factor, c); });
  }
};

}  // namespace anole::detail
