// Floating-point products from exact products of 8-bit integers: the arithmetic that the CPU and
// the GPU share.
//
// Each row of A and column of B is scaled to integers, of a norm that keeps their products below
// half of P, the product of the moduli. The Chinese remainder theorem then gives each product from
// its residues. Complex numbers use moduli in which -1 has a square root j: re + j im and
// re - j im multiply independently, so a modulus costs two real products.
#pragma once

#include <anole/types.hpp>
#include <array>
#include <cmath>

#include "coreblas/options.hpp"
#include "coreblas/portable.hpp"

namespace anole::modular {

/// A product of level 0 takes one modulus less than one of level 1. With fewer still, its typical
/// error would be above that of floating point.
inline constexpr int levels = 2;
template <Scalar T>
constexpr int moduli_at(int level) {
  return (sizeof(Real<T>) == sizeof(float) ? 7 : Complex<T> ? 15 : 14) + level;
}
template <Scalar T>
constexpr int planes_at(int level) {
  return (Complex<T> ? 2 : 1) * moduli_at<T>(level);
}
template <Scalar T>
inline constexpr int most_moduli = moduli_at<T>(levels - 1);
template <Scalar T>
inline constexpr int most_planes = planes_at<T>(levels - 1);

/// The most elements of a vector, and the most tiles that it may run through.
inline constexpr Index most_depth = 16384, most_tiles = 16;
/// Elements that are encoded together.
inline constexpr int run = 8;

constexpr Index round_up(Index x, Index unit) { return (x + unit - 1) / unit * unit; }
/// Zeros pad the vectors, and each tile's share of a vector, to sizes that tensor cores take.
constexpr Index padded(Index size) { return round_up(size, 32); }

/// Encoded vectors: their units for each level, then a `depth` x `vectors` matrix of residues for
/// each plane.
template <class Byte>
struct Strip {
  Byte* memory;
  Index vectors, depth;  ///< Padded.

  [[nodiscard]] constexpr Index plane_size() const { return vectors * depth; }
  [[nodiscard]] constexpr Index bytes(int planes) const {
    return levels * vectors * Index{sizeof(double)} + planes * plane_size();
  }
  [[nodiscard]] constexpr Byte* plane(int k) const { return memory + bytes(k); }
  [[nodiscard]] ANOLE_PORTABLE auto& unit(int level, Index vector) const {
    using Unit = std::conditional_t<std::is_const_v<Byte>, const double, double>;
    return reinterpret_cast<Unit*>(memory)[level * vectors + vector];
  }
};

/// Where a strip's vectors come from: the rows, or the columns, of tiles that are laid end to end.
template <class Element>
struct Source {
  struct Segment {
    const Element* data;
    Index vector_stride, stride, length;
  };
  std::array<Segment, most_tiles> segments;
  int size;
  Index vectors, length;  ///< Not padded.

  /// Adds a tile's rows, or its columns.
  void append(bool rows, Tile<const Element> a) {
    segments[size++] = {a.data, rows ? 1 : a.ld, rows ? a.ld : 1, rows ? a.cols : a.rows};
    vectors = rows ? a.rows : a.cols;
    length += rows ? a.cols : a.rows;
  }
};

/// Takes multiples of a modulus off an integer of at most 2^28, which leaves a signed byte.
struct Reducer {
  int multiple, reciprocal;

  /// The reciprocal of a number above 128 has 31 bits.
  static constexpr Reducer of(int modulus) {
    const int multiple = modulus > 128 ? modulus : 2 * modulus;
    return {multiple, static_cast<int>(((std::int64_t{1} << 38) + multiple / 2) / multiple)};
  }
  ANOLE_PORTABLE int operator()(int x) const {
    const auto quotient = (std::int64_t{x} * reciprocal + (std::int64_t{1} << 37)) >> 38;
    return x - static_cast<int>(quotient) * multiple;
  }
  /// Four residues in a word. With a bias, none borrows from the next.
  [[nodiscard]] ANOLE_PORTABLE unsigned word(int a, int b, int c, int d) const {
    constexpr unsigned bias = 0x80808080;
    const auto byte = [this](int x) { return static_cast<unsigned>((*this)(x)); };
    return (bias + byte(a) + (byte(b) << 8) + (byte(c) << 16) + (byte(d) << 24)) ^ bias;
  }
};

/// An integer below 2^60 in magnitude, plus 2^60.
struct Digits {
  unsigned low, high;

  ANOLE_PORTABLE static Digits of(double x) {
    const auto n = static_cast<std::uint64_t>(llrint(x) + (1LL << 60));
    return {static_cast<unsigned>(n), static_cast<unsigned>(n >> 32)};
  }
};

/// Gives a small number that is congruent to some factor times an integer.
struct Folder {
  Digits weights;  // of each byte
  unsigned offset;

  static constexpr Folder of(int modulus, int factor) {
    std::uint64_t weights = 0;
    for (int k = 0; k < 64; k += 8)
      weights |= (std::uint64_t{1} << k) % modulus * factor % modulus << k;
    return {{static_cast<unsigned>(weights), static_cast<unsigned>(weights >> 32)},
            static_cast<unsigned>(modulus - (std::uint64_t{1} << 60) % modulus * factor % modulus)};
  }
  ANOLE_PORTABLE int operator()(Digits x) const {
    return static_cast<int>(dot(x.low, weights.low, dot(x.high, weights.high, offset)));
  }

 private:
  ANOLE_PORTABLE static unsigned dot(unsigned x, unsigned y, unsigned sum) {
#ifdef __CUDA_ARCH__
    return __dp4a(x, y, sum);
#else
    for (int k = 0; k < 32; k += 8) sum += (x >> k & 0xff) * (y >> k & 0xff);
    return sum;
#endif
  }
};

/// An integer below 2^118 in three pieces. Sums of 2^13 like pieces are exact.
struct Pieces {
  double high = 0, middle = 0, low = 0;

  template <Scalar T>
  ANOLE_PORTABLE void add(double factor, const Pieces& other) {
    if constexpr (sizeof(Real<T>) == sizeof(double)) high += factor * other.high;
    middle += factor * other.middle;
    low += factor * other.low;
  }
};

__extension__ using Wide = unsigned __int128;

/// The constants of a level.
template <Scalar T>
class Basis {
 public:
  struct Modulus {
    Reducer reduce;
    Folder fold_real, fold_imag;
    Pieces real, imag;  ///< The weights of the Chinese remainder theorem.
  };
  std::array<Modulus, most_moduli<T>> moduli{};
  int count;
  Pieces total;  ///< P.
  double reciprocal = 0;
  double largest_norm = 1;  ///< Just under the square root of P / 2.

  constexpr explicit Basis(int level) : count(moduli_at<T>(level)) {
    constexpr std::array for_real{256, 255, 253, 251, 247, 241, 239, 233,
                                  229, 227, 223, 217, 211, 199, 197, 1};
    constexpr std::array for_complex{241, 233, 229, 221, 205, 197, 193, 181,
                                     173, 157, 149, 137, 113, 109, 101, 97};
    constexpr std::array all = Complex<T> ? for_complex : for_real;
    Wide product = 1;
    for (int m = 0; m < count; ++m) product *= all[m];
    for (int m = 0; m < count; ++m) {
      const int p = all[m];
      const int j = first([p](int x) { return !Complex<T> || (x * x + 1) % p == 0; });
      // The number that is 1 / divisor modulo p, and 0 modulo the other moduli.
      const auto weight = [&](int divisor) {
        const int factor = static_cast<int>(product / p * divisor % p);
        return split(product / p * first([=](int x) { return x * factor % p == 1; }));
      };
      moduli[m] = {Reducer::of(p), Folder::of(p, 1), Folder::of(p, j), weight(Complex<T> ? 2 : 1),
                   weight(Complex<T> ? 2 * j : 1)};
    }
    total = split(product);
    reciprocal = 1 / static_cast<double>(product);
    for (int k = 0; k < 100; ++k)
      largest_norm = (largest_norm + 1 / (2.01 * reciprocal * largest_norm)) / 2;
  }

  /// Stores the residues of a vector's elements from k on.
  ANOLE_PORTABLE void encode(const Parts (&x)[run], double scale, Strip<std::int8_t> strip,
                             Index vector, Index k) const {
    Digits real[run];
    Digits imag[run];
    for (int e = 0; e < run; ++e) {
      real[e] = Digits::of(x[e].real * scale);
      imag[e] = Digits::of(x[e].imag * scale);
    }
    auto* out = reinterpret_cast<std::uint64_t*>(strip.plane(0) + vector * strip.depth + k);
    ANOLE_UNROLL
    for (const Modulus& modulus : moduli) {
      for (int sign = 1; sign >= (Complex<T> ? -1 : 1);
           sign -= 2, out += strip.plane_size() / run) {
        const auto at = [&](int e) {
          return modulus.fold_real(real[e]) + (Complex<T> ? sign * modulus.fold_imag(imag[e]) : 0);
        };
        *out = modulus.reduce.word(at(0), at(1), at(2), at(3)) |
               std::uint64_t{modulus.reduce.word(at(4), at(5), at(6), at(7))} << 32;
      }
    }
  }

  /// The product of two vectors of integers, from those of their planes, which are `plane` apart.
  /// It is exact if a double can hold it, and is otherwise rounded twice.
  template <class Sum>
  ANOLE_PORTABLE Parts decode(const Sum* sums, Index plane) const {
    Pieces real;
    Pieces imag;
    ANOLE_UNROLL
    for (int m = 0; m < most_moduli<T>; ++m) {
      if (m >= moduli_at<T>(0) && m >= count) break;
      const auto residue = [&](int k) -> int {
        return sizeof(Sum) == 1 ? sums[k * plane] : moduli[m].reduce(sums[k * plane]);
      };
      const int u = residue(Complex<T> ? 2 * m : m);
      const int v = Complex<T> ? residue(2 * m + 1) : 0;
      real.add<T>(u + v, moduli[m].real);
      if constexpr (Complex<T>) imag.add<T>(u - v, moduli[m].imag);
    }
    return {nearest_to_zero(real), Complex<T> ? nearest_to_zero(imag) : 0};
  }

 private:
  static constexpr int first(auto holds) {
    int x = 0;
    while (!holds(x)) ++x;
    return x;
  }
  static constexpr Pieces split(Wide x) {
    const Wide low = x % (Wide{1} << 39);
    const Wide middle = x % (Wide{1} << 78) - low;
    return {static_cast<double>(x - middle - low), static_cast<double>(middle),
            static_cast<double>(low)};
  }

  [[nodiscard]] ANOLE_PORTABLE double nearest_to_zero(Pieces x) const {
    x.add<T>(-rint((x.high + x.middle + x.low) * reciprocal), total);
    const double carry = rint(x.middle * 0x1p-78) * 0x1p78;
    return (x.high + carry) + ((x.middle - carry) + x.low);
  }
};

template <Scalar T>
inline constexpr std::array<Basis<T>, levels> bases{Basis<T>(0), Basis<T>(1)};

/// One side of a product.
struct Factor {
  Strip<const std::int8_t> strip;
  int level;
  bool conjugated;

  /// Conjugation exchanges the two planes of each modulus.
  [[nodiscard]] constexpr int plane_for(int k) const { return conjugated ? k ^ 1 : k; }
  [[nodiscard]] ANOLE_PORTABLE double unit(Index vector) const { return strip.unit(level, vector); }
};

/// C = alpha (A's vectors) . (B's vectors) + beta C, on a part of C.
template <Scalar T>
struct Product {
  Factor a, b;
  T alpha, beta;
  Part part{};
  bool hermitian = false;  ///< The diagonal is real.

  [[nodiscard]] constexpr int level() const { return a.level > b.level ? a.level : b.level; }
};

}  // namespace anole::modular
