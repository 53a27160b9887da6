// A = Q T Q^H with a real tridiagonal T, or A = Q B P^H with a real bidiagonal B, by way of a band.
#pragma once

#include <functional>
#include <vector>

#include "compute/core/tasks.hpp"
#include "coreblas/chase.hpp"

namespace anole::detail {

/// Two diagonals. Each has n elements; the last of `e` is 0.
struct Tridiagonal {
  std::vector<double> d, e;
};

/// The first stage. Q's reflectors lie below the band, as geqrf stores them below the diagonal, and
/// P's lie above the diagonal, as gelqf stores them.
template <Scalar T>
struct BandReflectors {
  Matrix<T> a;  ///< Its tiles are square, and a multiple of the band wide.
  Band band;
  std::array<Matrix<T>, 2> tau;  ///< A row for each side.

  /// Of a Hermitian A, it takes the lower triangle. It may narrow the band to a width of 1.
  void reduce(Sequence& sequence, bool vectors);
  /// Z = Q Z for the Left side, and P Z for the Right.
  void apply(Sequence& sequence, Side side, Matrix<T> z) const;
};

/// The second stage: the sweeps of bulge chasing.
template <Scalar T>
class Sweeps {
 public:
  /// Reduces the band of A, and blocks. If asked to `keep` the reflectors, it deals them out to all
  /// ranks.
  Tridiagonal reduce(Sequence& sequence, Matrix<T> a, Band band, bool keep);
  /// X = X Q^H, or X P^H, where each tile row of X lies on one rank.
  void apply(Tasks& tasks, Side side, const Matrix<T>& x) const;
  /// Whether it has kept no reflectors.
  [[nodiscard]] bool empty() const { return blocks_[0].empty(); }

 private:
  // Returns the two diagonals, as rows.
  Matrix<T> submit(Tasks& tasks, const Matrix<T>& a, bool keep);

  Band band_{};
  Index per_diamond_ = 0;
  // For each side: blocks of columns, each from its first reflector's start on.
  std::array<std::vector<Matrix<T>>, 2> blocks_;
};

/// Its functions block.
template <Scalar T>
class Reduction {
 public:
  /// A has order 1 or more, a norm near 1 and the tiles of `eigen_policy::Stages`, and is
  /// destroyed.
  Reduction(Sequence& sequence, const Matrix<T>& a, Band band, bool vectors);

  /// Gives `count` columns of a real matrix from `first` on, as `dealt_rows`.
  using Rows = std::function<Matrix<Real<T>>(Index first, Index count)>;
  /// Z = Q Y for the Left side, and P Y for the Right.
  void transform(Side side, const Rows& y, const Matrix<T>& z) const;

  Tridiagonal t;  ///< T, or B, which has `e` below its diagonal.

 private:
  Sequence& sequence_;
  BandReflectors<T> first_;
  Sweeps<T> second_;
};

}  // namespace anole::detail
