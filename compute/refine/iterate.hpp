// One right-hand side on its way to a solution, on the host. The caller does the solves and the
// products.
#pragma once

#include <anole/mixed.hpp>
#include <span>
#include <vector>

#include "coreblas/scalar.hpp"

namespace anole::detail {

enum class Phase {
  Plain,     ///< A step adds the solved residual to x, and computes the residual anew.
  Krylov,    ///< A step adds a direction, and moves to the best x that all directions reach.
  Checking,  ///< The updated residual is small enough; a product without a solve has to confirm it.
  Solved,
  Failed,
};

/// A step calls `before_solve`, `before_product` and `after_product`, in any phase. The solve may
/// be left out unless the phase is Plain or Krylov.
template <DoublePrecision T>
class Iterate {
 public:
  /// `norm` is A's infinity norm. The solves are for A / 2^`exponent`, and the products for A.
  Iterate(std::span<const T> b, double norm, int exponent, bool definite);

  void before_solve(std::span<Single<T>> to_solve) const;
  void before_product(std::span<const Single<T>> solved, std::span<T> to_multiply);
  void after_product(std::span<T> product);

  [[nodiscard]] Phase phase() const { return phase_; }
  /// The solves after the first.
  [[nodiscard]] int steps() const { return solves_ > 0 ? solves_ - 1 : 0; }
  void get_solution(std::span<T> x) const;

 private:
  struct Direction {
    std::vector<T> z, image{};  // image = A z
    T weight = 0;               // test^H image
  };

  [[nodiscard]] const std::vector<T>& test(const Direction& d) const {
    return definite_ ? d.z : d.image;
  }
  [[nodiscard]] const std::vector<T>& seed() const {
    return stalled_ ? directions_.back().image : r_;
  }
  [[nodiscard]] double tolerance() const;
  void judge(std::span<const T> product);
  void extend(std::span<const T> product);

  // A and b are scaled by powers of two to norms near 1, so that nothing leaves the range.
  double norm_;
  int a_exponent_, b_exponent_;
  bool definite_;
  std::vector<T> b_, x_, r_;
  std::vector<Direction> directions_;
  Phase phase_ = Phase::Plain;
  int solves_ = 0;
  bool stalled_ = false;
};

}  // namespace anole::detail
