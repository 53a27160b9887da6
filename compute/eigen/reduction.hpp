// A = Q T Q^H with a real tridiagonal T, and the products with that Q.
#pragma once

#include <vector>

#include "compute/core/tasks.hpp"

namespace anole::detail {

struct Tridiagonal {
  std::vector<double> d, e;  ///< Each has n elements; the last of `e` is 0.
};

/// The first stage: reflectors below a band, stored as geqrf stores them below the diagonal.
template <Scalar T>
struct BandReflectors {
  Matrix<T> a;
  Index band;
  Matrix<T> tau;  ///< A row.

  /// Reduces the lower triangle of A, whose tiles are square and a multiple of `band` wide.
  void reduce(Tasks& tasks) const;
  /// Z = Q Z. It destroys the band.
  void apply(Tasks& tasks, const Matrix<T>& z) const;
};

/// The second stage: the sweeps of bulge chasing.
template <Scalar T>
class Sweeps {
 public:
  /// Reduces the band of A on rank 0, and returns its diagonal and the one below, as two rows. If
  /// asked to `keep` the reflectors, it deals them out to all ranks.
  Matrix<T> reduce(Tasks& tasks, const Matrix<T>& a, Index band, bool keep);
  /// X = X Q^H, where each tile row of X lies on one rank.
  void apply(Tasks& tasks, const Matrix<T>& x) const;

 private:
  Index band_ = 0, per_diamond_ = 0;
  std::vector<Matrix<T>> blocks_;  // of columns, each from its first reflector's start on
};

}  // namespace anole::detail
