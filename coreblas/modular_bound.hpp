// The test of two strips that decides whether their product may be formed in int8, and at which
// level. docs/design/int8-products.md has its proof.
#pragma once

#include <algorithm>
#include <cstring>
#include <limits>

#include "coreblas/modular.hpp"

namespace anole::modular {

/// What a product's error must be small against.
enum class Bound {
  Componentwise,  ///< k u |a| . |b|
  Normwise,       ///< k u times the norms of a and b
  /// These two are for Math::Int8, which always takes the top level. Under the first, |a| . |b|
  /// must be at least 2^-9 of the norms' product.
  Even,
  None,
  /// The caller knows that no element is large, and needs the norms' accuracy alone.
  Known,
};

/// The worst that any vector of a strip shows. Logarithms are to base 2, in steps of 1 / 256 and
/// rounded up. It fits the one word that a GPU task reports.
struct Spread {
  static constexpr double steps = 256;
  static constexpr int most = 0xffff, unusable = levels;

  std::uint16_t unevenness = 0;  ///< The root mean square, over the geometric mean.
  std::uint16_t range = 0;       ///< The largest element, over the geometric mean.
  std::uint16_t zeros = 0;
  std::uint16_t level = 0;
};

/// A lower bound on |a| . |b| over the norms' product, for any vectors of the two strips.
ANOLE_PORTABLE double overlap(Spread a, Spread b, Index length) {
  const double share = 1 - (a.zeros + b.zeros) / static_cast<double>(length);
  if (share <= 0) return 0;
  const double loss = a.unevenness + b.unevenness + (a.range + b.range) * (1 / share - 1);
  return share * exp2(-loss / Spread::steps);
}

/// The test for strips of some length.
template <Scalar T>
class Criterion {
 public:
  Criterion(Bound bound, Index length)
      : bound_(bound),
        length_(length),
        norms_{bases<T>[0].largest_norm, bases<T>[1].largest_norm} {}

  /// Whether the product of these strips meets the bound.
  [[nodiscard]] ANOLE_PORTABLE bool admits(Spread a, Spread b) const {
    if (a.level == Spread::unusable || b.level == Spread::unusable) return false;
    if (bound_ == Bound::None) return true;
    if (bound_ == Bound::Even) return overlap(a, b, length_) >= 0x1p-9;
    constexpr double u = std::numeric_limits<Real<T>>::epsilon() / 2;
    const auto k = static_cast<double>(length_);
    const double error =
        1.01 * sqrt(Complex<T> ? 2 * k : k) * (1 / norm(a.level) + 1 / norm(b.level));
    return error <= (k - 3) * u * (bound_ == Bound::Normwise ? 1 : overlap(a, b, length_));
  }

  /// The lowest at which the strip could meet its like. Failing that, the highest, if the best of
  /// partners would do.
  [[nodiscard]] ANOLE_PORTABLE Spread with_level(Spread x) const {
    if (bound_ == Bound::Known) return {};
    if (x.level == Spread::unusable || (bound_ < Bound::Even && admits(x, x))) return x;
    x.level = levels - 1;
    if (!admits(x, {.level = levels - 1})) x.level = Spread::unusable;
    return x;
  }

  [[nodiscard]] ANOLE_PORTABLE double norm(int level) const {
    return level == 0 ? norms_[0] : norms_[1];
  }

 private:
  Bound bound_;
  Index length_;
  double norms_[levels];
};

/// What a pass over a vector finds. An element whose square is not a normal number counts as zero.
struct Survey {
  double squares = 0, largest = 0;
  std::int64_t logarithms = 0;  ///< Of the squares, in steps of 2^-20 and rounded down.
  int nonzeros = 0, tiny = 0;

  ANOLE_PORTABLE void add(Parts x) {
    const double square = x.square();
    std::int64_t bits = 0;
    memcpy(&bits, &square, sizeof bits);
    // Between two powers of two, a number's bits rise along the chord of the logarithm.
    const bool normal = bits >> 52 != 0;
    add({square, square, normal ? (bits >> 32) - (1023 << 20) : 0, normal ? 1 : 0,
         !normal && (x.real != 0 || x.imag != 0) ? 1 : 0});
  }
  ANOLE_PORTABLE void add(const Survey& other) {
    squares += other.squares;
    largest = fmax(largest, other.largest);
    logarithms += other.logarithms;
    nonzeros += other.nonzeros;
    tiny += other.tiny;
  }

  /// Its level is 0, or unusable for Inf and NaN, and where a product could leave the range.
  template <Scalar T>
  [[nodiscard]] ANOLE_PORTABLE Spread spread(Index length) const {
    constexpr double limit = sizeof(Real<T>) == sizeof(double) ? 0x1p880 : 0x1p80;
    if (nonzeros + tiny == 0) return {};
    if (!(squares < limit && largest > 1 / limit)) return {.level = Spread::unusable};
    const auto k = static_cast<double>(length);
    const double range =
        (nonzeros * log2(largest) - static_cast<double>(logarithms) * 0x1p-20) / (2 * k);
    return {in_steps(range + log2(squares / (k * largest)) / 2), in_steps(range),
            static_cast<std::uint16_t>(length - nonzeros)};
  }

  /// The power of two that makes the vector's norm as near to `norm` as it can be from below.
  [[nodiscard]] ANOLE_PORTABLE double unit(double norm) const {
    return nonzeros == 0 ? 1 : ldexp(1.0, -ilogb(norm / sqrt(squares)));
  }

 private:
  // A strip that reaches the most has no overlap to speak of.
  ANOLE_PORTABLE static std::uint16_t in_steps(double logarithm) {
    return static_cast<std::uint16_t>(
        fmin(fmax(ceil(logarithm * Spread::steps), 0.0), Spread::most));
  }
};

}  // namespace anole::modular
