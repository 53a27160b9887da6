// The two Krylov methods are one recurrence: each new image is made orthogonal to the test vectors
// so far, and then so is the residual. Testing with the directions gives flexible conjugate
// gradients; testing with their images gives flexible GMRES, in the form that is known as GCR.
#include "compute/refine/iterate.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "coreblas/blas.hpp"

namespace anole::detail {
namespace {

constexpr int most_steps = 30;
// Plain steps go on while each divides the residual by this. They need no check at the end.
constexpr double plain_gain = 100;

// LAPACK's measure: the largest |real| + |imaginary|. NaN if there is one.
double largest(const auto& v) {
  double most = 0;
  for (const auto element : v) {
    const double size = std::abs(std::real(element)) + std::abs(std::imag(element));
    if (size <= most) [[likely]]
      continue;
    if (std::isnan(size)) return size;
    most = size;
  }
  return most;
}

// 0 for a vector of zeros.
int exponent_of(const auto& v) {
  const double size = largest(v);
  return size > 0 ? std::ilogb(std::min(size, std::numeric_limits<double>::max())) : 0;
}

// to = 2^exponent from, in two halves, since that power may itself be out of range.
template <class To>
void shift(const auto& from, int exponent, std::span<To> to) {
  const double first = std::ldexp(1.0, exponent / 2);
  const double second = std::ldexp(1.0, exponent - exponent / 2);
  std::ranges::transform(from, to.begin(),
                         [=](auto element) { return static_cast<To>(element * first * second); });
}

template <Scalar T>
T dot(const std::vector<T>& x, const std::vector<T>& y) {
  return coreblas::dot(std::ssize(x), x.data(), y.data());
}

template <Scalar T>
void axpy(T alpha, const std::vector<T>& x, std::vector<T>& y) {
  coreblas::axpy(std::ssize(x), alpha, x.data(), y.data());
}

}  // namespace

template <DoublePrecision T>
Iterate<T>::Iterate(std::span<const T> b, double norm, int exponent, bool definite)
    : norm_(std::ldexp(norm, -exponent)),
      a_exponent_(exponent),
      b_exponent_(exponent_of(b)),
      definite_(definite),
      b_(b.size()),
      x_(b.size()) {
  shift<T>(b, -b_exponent_, b_);
  r_ = b_;
}

template <DoublePrecision T>
void Iterate<T>::before_solve(std::span<Single<T>> to_solve) const {
  shift(seed(), -exponent_of(seed()), to_solve);
}

template <DoublePrecision T>
void Iterate<T>::before_product(std::span<const Single<T>> solved, std::span<T> to_multiply) {
  if (phase_ == Phase::Plain) {
    const double scale = std::ldexp(1.0, exponent_of(r_));
    for (std::size_t i = 0; i < x_.size(); ++i) x_[i] += scale * T{solved[i]};
  }
  if (phase_ == Phase::Krylov) directions_.push_back({{solved.begin(), solved.end()}});
  if (phase_ == Phase::Plain || phase_ == Phase::Krylov) ++solves_;
  shift(phase_ == Phase::Krylov ? directions_.back().z : x_, -a_exponent_ / 2, to_multiply);
}

template <DoublePrecision T>
void Iterate<T>::after_product(std::span<T> product) {
  if (phase_ == Phase::Solved || phase_ == Phase::Failed) return;
  shift(product, -a_exponent_ / 2, product);
  if (phase_ == Phase::Krylov) {
    extend(product);
  } else {
    judge(product);
  }
  const bool needs_solve = phase_ == Phase::Plain || phase_ == Phase::Krylov;
  if (needs_solve && steps() == most_steps) phase_ = Phase::Failed;
}

template <DoublePrecision T>
void Iterate<T>::get_solution(std::span<T> x) const {
  shift(x_, b_exponent_ - a_exponent_, x);
}

// Any huge x near the null space of a singular A meets LAPACK's rule, and a Krylov method would
// find one. So the residual must also be small next to b.
template <DoublePrecision T>
double Iterate<T>::tolerance() const {
  const double lapacks = std::sqrt(static_cast<double>(x_.size())) * 0x1p-53 * norm_ * largest(x_);
  return std::min(lapacks, 0x1p-16);
}

template <DoublePrecision T>
void Iterate<T>::judge(std::span<const T> product) {
  const double before = largest(r_);
  std::ranges::transform(b_, product, r_.begin(), std::minus{});
  const double after = largest(r_);
  directions_.clear();
  if (!std::isfinite(after)) {
    phase_ = Phase::Failed;
  } else if (after <= tolerance()) {
    phase_ = Phase::Solved;
  } else if (phase_ == Phase::Checking || after * plain_gain > before) {
    phase_ = Phase::Krylov;
  }
}

template <DoublePrecision T>
void Iterate<T>::extend(std::span<const T> product) {
  Direction& last = directions_.back();
  last.image.assign(product.begin(), product.end());
  for (const Direction& earlier : std::span(directions_).first(directions_.size() - 1)) {
    const T overlap = dot(test(earlier), last.image) / earlier.weight;
    axpy(-overlap, earlier.z, last.z);
    axpy(-overlap, earlier.image, last.image);
  }
  // The weight's imaginary part is only rounding, but without it the projections would be inexact.
  last.weight = dot(test(last), last.image);
  // This also catches an A that only the rounding to single precision made positive definite.
  if (!std::isfinite(std::abs(last.weight)) || std::real(last.weight) <= 0) {
    phase_ = Phase::Failed;
    return;
  }
  const T length = dot(test(last), r_) / last.weight;
  axpy(length, last.z, x_);
  axpy(-length, last.image, r_);

  // A residual that hardly moved would give the same direction again; the image gives a new one.
  stalled_ = !definite_ && std::norm(length) * std::real(last.weight) < std::real(dot(r_, r_)) / 4;
  if (largest(r_) <= tolerance() / 2) {
    phase_ = Phase::Checking;
    stalled_ = false;
  }
}

template class Iterate<double>;
template class Iterate<std::complex<double>>;

}  // namespace anole::detail
