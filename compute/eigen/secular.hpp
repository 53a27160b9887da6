// The tasks of divide and conquer. A list of records is a tile of doubles, with a column for each.
#pragma once

#include <vector>

#include "compute/core/codelet.hpp"
#include "coreblas/divide.hpp"
#include "cudablas/divide.hpp"

namespace anole::detail {

template <class Record, class Double>
Record* records(Tile<Double> list) {
  return reinterpret_cast<Record*>(list.data);
}

/// Solves a leaf. Its eigenvalues go to the tile's first row, and its vectors below them.
struct Stedc {
  static constexpr auto name = "stedc";
  std::vector<double> d, e;

  auto access() const { return std::array{Update}; }
  double flops(Shape a) const { return 8 * a.cols * a.cols * a.cols; }
  Index cpu(Tile<double> a) const {
    std::vector<double> values = d;
    const Index info =
        coreblas::stedc(values.data(), std::vector(e).data(), a.view(1, 0, a.cols, a.cols));
    for (Index j = 0; j < a.cols; ++j) a(0, j) = values[j];
    return info;
  }
};

/// One pass of a merge, for the poles from `first` on.
struct Secular {
  static constexpr auto name = "secular";
  secular::Pass pass;
  double rho;
  Index first;

  auto access() const { return std::array{Read, Write}; }
  /// A division takes about as long as 50.
  double flops(Shape poles, Shape results) const {
    return (pass == secular::Pass::Roots ? 250 : 50) * poles.cols * results.cols;
  }
  void cpu(Tile<const double> poles, Tile<double> results) const {
    coreblas::solve_secular(pass, records<const secular::Pole>(poles), poles.cols, rho, first,
                            results.cols, records<secular::Result>(results));
  }
  void cuda(Queue& queue, Tile<const double> poles, Tile<double> results) const {
    cudablas::solve_secular(queue, pass, records<const secular::Pole>(poles), poles.cols, rho,
                            first, results.cols, records<secular::Result>(results));
  }
};

/// The transpose of a block of a merge's matrix, from the lines of its rows and of its columns.
template <std::floating_point R>
struct ExpandMerge {
  static constexpr auto name = "expand_merge";
  using Line = const secular::Line;

  auto access() const { return std::array{Read, Read, Write}; }
  double flops(Shape /*rows*/, Shape /*columns*/, Shape a) const { return 50 * a.rows * a.cols; }
  void cpu(Tile<const double> rows, Tile<const double> columns, Tile<R> a) const {
    coreblas::expand_merge(records<Line>(rows), records<Line>(columns), a);
  }
  void cuda(Queue& queue, Tile<const double> rows, Tile<const double> columns, Tile<R> a) const {
    cudablas::expand_merge(queue, records<Line>(rows), records<Line>(columns), a);
  }
};

template <Complex T>
struct Promote {
  static constexpr auto name = "promote";
  auto access() const { return std::array{Read, Write}; }
  void cpu(Tile<const Real<T>> a, Tile<T> b) const { coreblas::promote(a, b); }
  void cuda(Queue& queue, Tile<const Real<T>> a, Tile<T> b) const {
    cudablas::promote(queue, a, b);
  }
};

}  // namespace anole::detail
