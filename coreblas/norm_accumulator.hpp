// Partial results of norms, shared by the CPU and the GPU.
#pragma once

#include <cmath>

namespace anole {

/// What is gathered along a row or a column.
enum class Measure { SumOfModuli, LargestModulus, SumOfSquares };

/// What an element on the matrix's diagonal counts as.
enum class Diagonal { Itself, RealPart, One, Zero };

/// Turns the two parts of a diagonal element into what it counts as.
constexpr void count_as(Diagonal diagonal, double& real, double& imag) {
  if (diagonal != Diagonal::Itself) imag = 0;
  if (diagonal == Diagonal::One) real = 1;
  if (diagonal == Diagonal::Zero) real = 0;
}

/// A running Measure. Squares are summed in three ranges of magnitude, each with its own scale
/// (Blue's method), so none overflows or underflows, and accumulators simply add. The other
/// measures use `middle` alone.
struct NormAccumulator {
  double small, middle, large;

  static constexpr double small_below = 0x1p-511, small_scale = 0x1p537;
  static constexpr double large_above = 0x1p486, large_scale = 0x1p-538;

  constexpr void add_square(double modulus) {
    if (modulus > large_above) {
      large += (modulus * large_scale) * (modulus * large_scale);
    } else if (modulus < small_below) {
      small += (modulus * small_scale) * (modulus * small_scale);
    } else {
      middle += modulus * modulus;
    }
  }

  constexpr void merge(Measure measure, const NormAccumulator& other) {
    if (measure != Measure::LargestModulus) {
      *this = {small + other.small, middle + other.middle, large + other.large};
    } else if (other.middle > middle || other.middle != other.middle) {  // a NaN stays
      middle = other.middle;
    }
  }

  /// `modulus` is hypot(real, imag), which the caller has its own way to compute.
  constexpr void add(Measure measure, double real, double imag, auto modulus) {
    if (measure == Measure::SumOfSquares) {
      add_square(real < 0 ? -real : real);
      add_square(imag < 0 ? -imag : imag);
    } else {
      // hypot(Inf, NaN) is Inf, which would hide the NaN.
      merge(measure, {0, real != real || imag != imag ? real + imag : modulus(), 0});
    }
  }

  [[nodiscard]] double root_of_squares() const {
    if (std::isnan(middle)) return middle;
    return std::hypot(std::hypot(std::sqrt(small) / small_scale, std::sqrt(middle)),
                      std::sqrt(large) / large_scale);
  }
};

}  // namespace anole
