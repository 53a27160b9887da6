// Double-precision products from exact products of 8-bit integers: the arithmetic that the CPU and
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
#include <utility>

#ifdef __CUDACC__
#define ANOLE_PORTABLE __host__ __device__ __forceinline__
#else
#define ANOLE_PORTABLE inline
#endif

namespace anole::modular {

template <class T>
concept Double = Scalar<T> && std::same_as < Real<T>,
double > ;

/// Either set has a product P between 2^117 and 2^118.
template <Double T>
constexpr auto moduli() {
  if constexpr (Complex<T>) {
    return std::array{241, 233, 229, 221, 205, 197, 193, 181,
                      173, 157, 149, 137, 113, 109, 101, 97};
  } else {
    return std::array{256, 255, 253, 251, 247, 241, 239, 233, 229, 227, 223, 217, 211, 199, 197};
  }
}
template <Double T>
inline constexpr int count = static_cast<int>(moduli<T>().size());
template <Double T>
inline constexpr int planes = Complex<T> ? 2 * count<T> : count<T>;

/// The most elements of a vector, and the most tiles that it may run through.
inline constexpr Index most_depth = 16384, most_tiles = 16;
/// Elements that are encoded together.
inline constexpr int run = 8;

constexpr Index round_up(Index x, Index unit) { return (x + unit - 1) / unit * unit; }
/// Zeros pad the vectors, and each tile's share of a vector, to sizes that tensor cores take.
constexpr Index padded(Index size) { return round_up(size, 32); }

/// Encoded vectors: each one's unit, then a `depth` x `vectors` matrix of residues for each plane.
template <class Byte>
struct Strip {
  Byte* memory;
  Index vectors, depth;  ///< Padded.

  [[nodiscard]] constexpr Index plane_size() const { return vectors * depth; }
  [[nodiscard]] constexpr Index bytes(int plane_count) const {
    return vectors * Index{sizeof(double)} + plane_count * plane_size();
  }
  [[nodiscard]] constexpr Byte* plane(int k) const { return memory + bytes(k); }
  [[nodiscard]] ANOLE_PORTABLE auto& unit(Index vector) const {
    using Unit = std::conditional_t<std::is_const_v<Byte>, const double, double>;
    return reinterpret_cast<Unit*>(memory)[vector];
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
};

struct Parts {
  double real, imag;
};

namespace constants {

__extension__ using Wide = unsigned __int128;

template <Double T>
constexpr Wide product() {
  Wide all = 1;
  for (const int p : moduli<T>()) all *= p;
  return all;
}

constexpr int first(auto holds) {
  int x = 0;
  while (!holds(x)) ++x;
  return x;
}

/// An integer below 2^118 in three pieces. Sums of 2^12 like pieces are exact.
struct Pieces {
  double high, middle, low;
};
constexpr Pieces split(Wide x) {
  const Wide low = x % (Wide{1} << 39);
  const Wide middle = x % (Wide{1} << 78) - low;
  return {static_cast<double>(x - middle - low), static_cast<double>(middle),
          static_cast<double>(low)};
}

/// The number that is 1 / `divisor` modulo p, and 0 modulo the other moduli.
template <Double T>
constexpr Pieces weight(int p, int divisor) {
  const Wide others = product<T>() / p;
  const int factor = static_cast<int>(others * divisor % p);
  return split(others * first([=](int x) { return x * factor % p == 1; }));
}

template <Double T, int M>
struct Modulus {
  static constexpr int p = moduli<T>()[M];
  static constexpr int j = first([](int x) { return !Complex<T> || (x * x + 1) % p == 0; });
  static constexpr Pieces real = weight<T>(p, Complex<T> ? 2 : 1);
  static constexpr Pieces imag = weight<T>(p, Complex<T> ? 2 * j : 1);
};

template <Double T>
inline constexpr Pieces total = split(product<T>());

/// Just under the square root of P / 2.
inline constexpr double largest_norm = 0x1.4p58;
static_assert(2.01 * largest_norm * largest_norm < total<double>.high &&
              2.01 * largest_norm * largest_norm < total<std::complex<double>>.high);

}  // namespace constants

/// What a first pass over a vector finds.
struct VectorNorms {
  double squares = 0, largest = 0;

  ANOLE_PORTABLE void add(Parts x) {
    add(VectorNorms{x.real * x.real + x.imag * x.imag, fmax(fabs(x.real), fabs(x.imag))});
  }
  ANOLE_PORTABLE void add(VectorNorms other) {
    squares += other.squares;
    largest = fmax(largest, other.largest);
  }
  /// False for Inf and NaN, and where the product of two units could leave the range.
  [[nodiscard]] ANOLE_PORTABLE bool in_range() const {
    return squares < 0x1p900 && (largest == 0 || largest > 0x1p-440);
  }
  /// The power of two that makes the vector's norm as large as it may be.
  [[nodiscard]] ANOLE_PORTABLE double scale() const {
    return largest == 0 ? 1 : ldexp(1.0, ilogb(constants::largest_norm / sqrt(squares)));
  }
  /// Below a sixteenth of the root mean square. If at most a quarter of each factor's elements are,
  /// |a| . |b| is at least 2^-9 of the norms' product, to which the error is proportional.
  [[nodiscard]] ANOLE_PORTABLE bool faint(Parts x, Index length) const {
    return (x.real * x.real + x.imag * x.imag) * (256 * static_cast<double>(length)) < squares;
  }
  static constexpr bool even(Index faint_elements, Index length) {
    return 4 * faint_elements <= length;
  }
};

/// An integer in pieces of 20 bits.
struct Limbs {
  int low, middle, high;

  ANOLE_PORTABLE static Limbs of(double x) {
    const long long n = llrint(x);
    return {static_cast<int>(n & 0xfffff), static_cast<int>(n >> 20 & 0xfffff),
            static_cast<int>(n >> 40)};
  }
  /// Congruent to Factor times the integer, and smaller than 2.4 P 2^20.
  template <int P, int Factor>
  [[nodiscard]] ANOLE_PORTABLE int fold() const {
    constexpr int base = (1 << 20) % P;
    return low * Factor + middle * (Factor * base % P) + high * (Factor * base * base % P);
  }
};

/// The residue nearest to zero, in two's complement.
template <int P>
ANOLE_PORTABLE std::uint64_t residue(int folded) {
  return (static_cast<unsigned>(folded + (P << 22) + P / 2) % P - P / 2) & 0xff;
}

template <Double T, int M>
ANOLE_PORTABLE void encode_modulo(const Limbs (&real)[run], const Limbs (&imag)[run],
                                  std::uint64_t* out, Index plane) {
  using Modulus = constants::Modulus<T, M>;
  constexpr int p = Modulus::p;
  std::uint64_t sums = 0;
  std::uint64_t differences = 0;
  for (int e = 0; e < run; ++e) {
    const int x = real[e].fold<p, 1>();
    const int y = Complex<T> ? imag[e].fold<p, Modulus::j>() : 0;
    sums |= residue<p>(x + y) << 8 * e;
    differences |= residue<p>(x - y) << 8 * e;
  }
  out[M * plane] = sums;
  if constexpr (Complex<T>) out[(count<T> + M) * plane] = differences;
}

template <Double T, int... M>
ANOLE_PORTABLE void encode(const Parts (&x)[run], double scale, Strip<std::int8_t> strip,
                           Index vector, Index k, std::integer_sequence<int, M...> /*moduli*/) {
  Limbs real[run];
  Limbs imag[run];
  for (int e = 0; e < run; ++e) {
    real[e] = Limbs::of(x[e].real * scale);
    imag[e] = Limbs::of(x[e].imag * scale);
  }
  auto* out = reinterpret_cast<std::uint64_t*>(strip.plane(0) + vector * strip.depth + k);
  (encode_modulo<T, M>(real, imag, out, strip.plane_size() / run), ...);
}

/// Stores the residues of a vector's elements from k on.
template <Double T>
ANOLE_PORTABLE void encode(const Parts (&x)[run], double scale, Strip<std::int8_t> strip,
                           Index vector, Index k) {
  encode<T>(x, scale, strip, vector, k, std::make_integer_sequence<int, count<T>>{});
}

/// The Chinese remainder theorem's sum, which is exact until its last two additions.
struct Remainders {
  double high = 0, middle = 0, low = 0;

  ANOLE_PORTABLE void add(double factor, constants::Pieces weight) {
    high += factor * weight.high;
    middle += factor * weight.middle;
    low += factor * weight.low;
  }
  template <Double T>
  ANOLE_PORTABLE double nearest_to_zero() {
    constexpr constants::Pieces total = constants::total<T>;
    add(-rint(high * (1 / total.high)), total);
    return high + middle + low;
  }
};

template <Double T, int M>
ANOLE_PORTABLE void decode_modulo(const int* sums, Index plane, Remainders& real,
                                  [[maybe_unused]] Remainders& imag) {
  using Modulus = constants::Modulus<T, M>;
  constexpr constants::Pieces weights[] = {Modulus::real, Modulus::imag};
  const int u = sums[M * plane];
  const int v = Complex<T> ? sums[(count<T> + M) * plane] : 0;
  real.add((u + v) % Modulus::p, weights[0]);
  if constexpr (Complex<T>) imag.add((u - v) % Modulus::p, weights[1]);
}

template <Double T, int... M>
ANOLE_PORTABLE Parts decode(const int* sums, Index plane, double unit,
                            std::integer_sequence<int, M...> /*moduli*/) {
  Remainders real;
  Remainders imag;
  (decode_modulo<T, M>(sums, plane, real, imag), ...);
  return {real.nearest_to_zero<T>() * unit, imag.nearest_to_zero<T>() * unit};
}

/// The product of two vectors, from those of their planes, which are `plane` apart, and their
/// units.
template <Double T>
ANOLE_PORTABLE Parts decode(const int* sums, Index plane, double unit) {
  return decode<T>(sums, plane, unit, std::make_integer_sequence<int, count<T>>{});
}

/// One side of a product. Conjugation exchanges the two halves of the planes.
struct Factor {
  Strip<const std::int8_t> strip;
  bool conjugated;

  template <Double T>
  [[nodiscard]] const std::int8_t* plane(int k) const {
    return strip.plane(conjugated ? (k + count<T>) % planes<T> : k);
  }
};

}  // namespace anole::modular
