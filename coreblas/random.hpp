// The random matrices. The CPU and the GPU both compile this file, and so give the same bits.
#pragma once

#include <anole/types.hpp>

namespace anole {

/// Some number of steps of the 64-bit linear congruential generator: x -> a x + c.
struct Jump {
  std::uint64_t a = 1, c = 0;

  constexpr std::uint64_t operator()(std::uint64_t x) const { return a * x + c; }

  static constexpr Jump by(std::uint64_t steps) {
    Jump total;
    for (Jump power{6364136223846793005ULL, 1}; steps != 0; steps /= 2) {
      if (steps % 2 == 1) total = {power.a * total.a, power(total.c)};
      power = {power.a * power.a, power(power.c)};
    }
    return total;
  }
};

enum class Symmetry { None, Symmetric, Hermitian };

/// A tile of a random matrix whose elements are `Parts` numbers of type R each.
template <class R, int Parts>
struct RandomTile {
  std::uint64_t seed;
  Symmetry symmetry;
  R bump_real, bump_imag;
  Index height;    ///< Element (i, j) of the matrix is number i + j * height of the stream.
  Index row, col;  ///< Where the tile starts in the matrix.

  /// Writes `count` elements from (i, j) on, each `di` rows and `dj` columns after the last.
  constexpr void fill(Tile<R> tile, Index i, Index j, Index di, Index dj, Index count) const {
    const auto jump = [this](Index rows, Index cols) {
      return Jump::by(Parts * static_cast<std::uint64_t>(rows + cols * height));
    };
    const Jump next_direct = jump(di, dj);
    const Jump next_mirror = jump(dj, di);
    std::uint64_t direct = jump(row + i, col + j)(seed);
    std::uint64_t mirror = jump(col + j, row + i)(seed);
    for (; count > 0; --count, i += di, j += dj) {
      const Index below = (row + i) - (col + j);
      write(tile.data + Parts * (i + j * tile.ld),
            symmetry != Symmetry::None && below < 0 ? mirror : direct, below);
      direct = next_direct(direct);
      mirror = next_mirror(mirror);
    }
  }

 private:
  static constexpr R uniform(std::uint64_t x) { return R{0.5} - static_cast<R>(x) * R{0x1p-64}; }

  constexpr void write(R* element, std::uint64_t x, Index below) const {
    const bool bumped = symmetry != Symmetry::None && below == 0;
    element[0] = bumped ? uniform(x) + bump_real : uniform(x);
    if constexpr (Parts == 2) {
      constexpr Jump step = Jump::by(1);
      const R imag = uniform(step(x));
      if (symmetry != Symmetry::Hermitian) {
        element[1] = bumped ? imag + bump_imag : imag;
      } else {
        element[1] = below > 0 ? imag : below < 0 ? -imag : 0;
      }
    }
  }
};

template <Scalar T>
using Random = RandomTile<Real<T>, Complex<T> ? 2 : 1>;

}  // namespace anole
