// The tasks of divide and conquer. A list of records is a tile of doubles, with a column for each.
#pragma once

#include "compute/core/codelet.hpp"
#include "coreblas/divide.hpp"
#include "coreblas/merger.hpp"
#include "cudablas/divide.hpp"

namespace anole::detail {

/// Takes some rows through all levels of a leaf.
struct SolveLeaf {
  static constexpr auto name = "solve_leaf";
  secular::Rows rows;

  auto access() const { return std::array{Update}; }
  double flops(Shape leaf) const { return leaf.cols * (200 * leaf.cols + 50'000); }
  void cpu(Tile<double> leaf) const { secular::solve_leaf(rows, leaf); }
};

/// What a term of a secular equation costs in the passes from `pass` up to `end`. A division takes
/// about as long as 20 operations, and a root needs five sums.
inline double flops_per_term(secular::Pass pass, secular::Pass end) {
  double flops = 0;
  for (; pass != end; pass = after(pass)) flops += pass == secular::Pass::Roots ? 100 : 20;
  return flops;
}

/// The passes up to `end`, for a table of whole merges of `width` rows.
struct Secular {
  static constexpr auto name = "secular";
  static constexpr auto pass = secular::Pass::Roots;
  secular::Pass end;
  double width;

  auto access() const { return std::array{Update}; }
  double flops(Shape table) const { return flops_per_term(pass, end) * width * table.rows; }
  void cpu(Tile<double> table) const {
    coreblas::solve_secular(pass, end, table.as_const(), 0, table);
  }
  void cuda(Queue& queue, Tile<double> table) const {
    cudablas::solve_secular(queue, pass, end, table.as_const(), 0, table);
  }
};

/// One pass, for the rows of one merge from `first` on.
struct SecularPass {
  static constexpr auto name = "secular_pass";
  secular::Pass pass;
  Index first;

  auto access() const { return std::array{Read, Update}; }
  double flops(Shape table, Shape found) const {
    return flops_per_term(pass, after(pass)) * table.rows * found.rows;
  }
  void cpu(Tile<const double> table, Tile<double> found) const {
    coreblas::solve_secular(pass, after(pass), table, first, found);
  }
  void cuda(Queue& queue, Tile<const double> table, Tile<double> found) const {
    cudablas::solve_secular(queue, pass, after(pass), table, first, found);
  }
};

/// The transpose of a block of a merge's matrix, from the lines of its rows and of its columns.
template <std::floating_point R>
struct ExpandMerge {
  static constexpr auto name = "expand_merge";
  Side side;

  auto access() const { return std::array{Read, Read, Write}; }
  double flops(Shape /*rows*/, Shape /*columns*/, Shape a) const { return 50 * a.rows * a.cols; }
  void cpu(Tile<const double> rows, Tile<const double> columns, Tile<R> a) const {
    coreblas::expand_merge(side, lines(rows), lines(columns), a);
  }
  void cuda(Queue& queue, Tile<const double> rows, Tile<const double> columns, Tile<R> a) const {
    cudablas::expand_merge(queue, side, lines(rows), lines(columns), a);
  }

 private:
  static const secular::Line* lines(Tile<const double> list) {
    return reinterpret_cast<const secular::Line*>(list.data);
  }
};

/// The vectors of a leaf, as rows.
template <std::floating_point R>
struct FormLeaf {
  static constexpr auto name = "form_leaf";
  Side side;

  auto access() const { return std::array{Read, Write}; }
  double flops(Shape /*leaf*/, Shape a) const { return a.rows * a.rows * (a.rows * 4 / 3 + 100); }
  void cpu(Tile<const double> leaf, Tile<R> a) const { coreblas::form_leaf(side, leaf, a); }
  void cuda(Queue& queue, Tile<const double> leaf, Tile<R> a) const {
    cudablas::form_leaf(queue, side, leaf, a);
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
