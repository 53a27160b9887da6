// Tasks on tiles of any precision.
#pragma once

#include "compute/core/codelet.hpp"
#include "cudablas/reduced.hpp"

namespace anole::detail {

/// How to read a stored tile.
struct Format {
  Precision precision = Precision::Double;
  double unit = 1;

  template <Scalar T>
  [[nodiscard]] ReducedTile of(Tile<void> tile) const {
    return ReducedTile::of(tile, Complex<T>, precision, unit);
  }
};

template <Scalar T>
struct Recast {
  static constexpr auto name = "recast";
  Format from, to;

  void cpu(Tile<void> a, Tile<void> b) const {
    coreblas::recast(from.of<T>(a), false, to.of<T>(b));
  }
  void cuda(Queue& queue, Tile<void> a, Tile<void> b) const {
    cudablas::recast(queue, from.of<T>(a), false, to.of<T>(b));
  }
};

/// C += alpha (the sum of A B^H over pairs of tiles), in less than double precision.
template <Scalar T>
struct ReducedGemm {
  static constexpr auto name = "reduced_gemm";
  cudablas::Multiplier multiplier;
  double alpha;
  std::vector<Format> formats{};

  [[nodiscard]] std::vector<ReducedTerm> terms(runtime::Tiles<void> tiles) const {
    std::vector<ReducedTerm> all;
    for (std::size_t k = 0; k < tiles.size(); k += 2) {
      all.push_back(
          {formats[k].template of<T>(tiles[k]), formats[k + 1].template of<T>(tiles[k + 1])});
    }
    return all;
  }
  void cpu(Tile<T> c, runtime::Tiles<void> tiles) const {
    coreblas::reduced_gemm(alpha, terms(tiles), c);
  }
  void cuda(Queue& queue, Tile<T> c, runtime::Tiles<void> tiles) const {
    cudablas::reduced_gemm(queue, multiplier, alpha, terms(tiles), c);
  }
};

}  // namespace anole::detail
