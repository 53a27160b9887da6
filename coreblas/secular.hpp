// What describes a merge of divide and conquer: the eigenproblem of D + z z^T, which joins two
// halves. It is solved in double precision, whatever the matrix's.
#pragma once

#include <anole/types.hpp>
#include <cmath>

#include "coreblas/portable.hpp"

namespace anole::secular {

/// Two halves of a bidiagonal matrix are joined by a row z^T. The merge then finds the squares of
/// the singular values and the right vectors, from which the left ones follow.
enum class Kind { Tridiagonal, Bidiagonal };

/// The columns of a table that holds the merges of a level, one below the other. A merge's first
/// rows are its poles; each of those that deflation has left unused has a Size of 0.
enum Field {
  Place,   ///< Among the merge's poles.
  Size,    ///< Their number.
  D,       ///< It rises strictly.
  Z,       ///< It is positive.
  Top,     ///< In the first row of the halves' vectors.
  Bottom,  ///< In their last.
  Origin,  ///< The pole that is nearest to the next root.
  Shift,   ///< From there to the root.
  Weight,  ///< The z for which the roots are exact, which makes the vectors orthogonal.
  Scale,   ///< One over the norm of the root's vector.
  NewTop,
  NewBottom,
  Fields
};

/// A pass fills in the fields from its own number up to the next pass's. It needs the earlier ones
/// of all poles.
enum class Pass { Roots = Origin, Weights = Weight, Vectors = Scale, End = Fields };

constexpr Pass after(Pass pass) {
  return pass == Pass::Roots ? Pass::Weights : pass == Pass::Weights ? Pass::Vectors : Pass::End;
}

/// A value of a node, and the first and last elements of its vector.
struct Eigenpair {
  double value, top, bottom;
};

/// Row k and column k of the orthogonal matrix that turns the halves' vectors into those of the
/// whole. Any element follows from its row and its column, deflation and sorting included.
struct Line {
  struct Row {
    double place;         ///< Among the halves' values, in rising order.
    double z;             ///< 0 if it is negligible.
    double weight, pole;  ///< Its share of the pole that it has joined.
  } row;
  /// A root's vector; or with no shift, one that deflation has split from a run of rows.
  struct Column {
    double origin, shift, scale;
    double first, last;  ///< The places outside which it is zero.
    double at_last;
  } column;
};

template <class Record>
inline constexpr Index doubles_in = sizeof(Record) / sizeof(double);

/// A leaf is a tile with a column for each of its rows, which holds that row's line in each level
/// from the lowest on. The levels' nodes have 1, 2, 4 ... rows.
ANOLE_PORTABLE const Line& line_of(Tile<const double> leaf, Index level, Index k) {
  return reinterpret_cast<const Line*>(&leaf(0, k))[level];
}

ANOLE_PORTABLE double element(const Line::Row& row, const Line::Column& column) {
  if (column.shift != 0) {
    if (row.weight == 0) return 0;
    return column.scale * row.weight / (row.pole - column.origin - column.shift);
  }
  if (row.place == column.last) return column.at_last;
  return column.first <= row.place && row.place < column.last ? column.scale * row.z : 0;
}

/// The row, for the vectors of a side. A left vector is (z^T v, sqrt(D) v) / sigma, and z^T v is
/// -1 before scaling. The rotations into the pole at zero act on the right alone.
ANOLE_PORTABLE Line::Row on_side(Side side, Line::Row row) {
  if (side == Side::Right || row.z == 0) return row;
  if (row.pole > 0) return {row.place, row.z, row.weight * sqrt(row.pole), row.pole};
  constexpr double far = 0x1p200;  // so that weight / (pole - root) is -1 for any root
  return {row.place, 0, row.place == 0 ? far : 0, -far};
}

/// The column, likewise.
ANOLE_PORTABLE Line::Column on_side(Side side, Line::Column column) {
  if (side == Side::Right) return column;
  if (column.shift != 0) column.scale /= sqrt(column.origin + column.shift);
  if (column.first == 0) column.at_last = 1;
  return column;
}

}  // namespace anole::secular
