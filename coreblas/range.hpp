// The ends of the floating-point range, as the CPU's and the GPU's kernels both see them.
#pragma once

#include <concepts>
#include <limits>

namespace anole {

/// The larger part of a number. Unlike the modulus, it cannot overflow.
template <std::floating_point R>
constexpr R larger_part(R real, R imag) {
  if (real < 0) real = -real;
  if (imag < 0) imag = -imag;
  return real > imag ? real : imag;
}

/// Whether a pivot of this `larger_part` needs a true division, because its reciprocal would leave
/// the normal range. Tuned libraries multiply by the reciprocal regardless.
template <std::floating_point R>
constexpr bool is_extreme(R size) {
  using Limits = std::numeric_limits<R>;
  return (0 < size && size < Limits::min()) ||
         (0.25 / Limits::min() < size && size <= Limits::max());
}

/// The power of two that keeps a matrix with this `largest` element a word's digits away from both
/// ends, as LAPACK's drivers do. It is 1 for all others.
template <std::floating_point R>
constexpr R safe_factor(double largest) {
  constexpr R eps = std::numeric_limits<R>::epsilon();
  constexpr R small = std::numeric_limits<R>::min() / eps;
  if (largest < small) return 1 / (eps * eps);
  return largest > 1 / small ? eps : 1;
}

}  // namespace anole
