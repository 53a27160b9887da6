// LAPACK reports a workspace's length as a floating-point number.
#pragma once

#include <cmath>
#include <concepts>
#include <limits>

namespace anole {

/// The least number of this type that is no less than `length`.
template <std::floating_point Real>
Real rounded_up(double length) {
  const auto nearest = static_cast<Real>(length);
  return nearest < length ? std::nextafter(nearest, std::numeric_limits<Real>::max()) : nearest;
}

}  // namespace anole
