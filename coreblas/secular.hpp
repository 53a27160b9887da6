// The eigenproblem of D + rho z z^T, which joins two halves in divide and conquer. It is solved in
// double precision, whatever the matrix's, by the same code on a core and on a GPU's warp.
#pragma once

#include <anole/types.hpp>
#include <cmath>

#ifdef __CUDACC__
#define ANOLE_ANYWHERE __host__ __device__
#else
#define ANOLE_ANYWHERE
#endif

namespace anole::secular {

/// An element of D, with what belongs to it. D rises strictly; z is positive, and of norm 1 or
/// less.
struct Pole {
  double d, z;
  double top, bottom;    ///< In the first and the last row of the halves' eigenvectors.
  double origin, shift;  ///< Their sum is the next root; the first is the pole nearest to it.

  /// From a root to this pole, with no cancellation.
  [[nodiscard]] constexpr double past(const Pole& root) const {
    return d - root.origin - root.shift;
  }
};

/// Each needs the results of the one before, for all poles.
enum class Pass {
  Roots,    ///< Finds the origin and the shift.
  Weights,  ///< The z for which those roots are exact, which makes the vectors orthogonal.
  Vectors,  ///< One over the vector's norm; and its top and bottom.
};
struct Result {
  double first, second, third;
};

/// `Lanes` share out the sums: each takes every `count`-th term from its `place` on.
template <class Lanes>
struct Problem {
  Lanes lanes;
  const Pole* poles;
  Index size;
  double rho;

  [[nodiscard]] ANOLE_ANYWHERE Result solve(Pass pass, Index j) const {
    return pass == Pass::Roots ? root(j) : pass == Pass::Weights ? weight(j) : vector(j);
  }

 private:
  struct Terms {
    double value, slope;
  };
  [[nodiscard]] ANOLE_ANYWHERE Terms sum(Index first, Index end, const Pole& at) const {
    Terms terms{};
    for (Index i = first + lanes.place(); i < end; i += Lanes::count) {
      const double ratio = poles[i].z / poles[i].past(at);
      terms.value += poles[i].z * ratio;
      terms.slope += ratio * ratio;
    }
    return {lanes.sum(terms.value), lanes.sum(terms.slope)};
  }

  // Of 1 / rho + sum z^2 / (d - root), between poles j and j + 1. The terms on either side are
  // modelled by a single pole (Li's middle way), and bisection takes over where that fails.
  [[nodiscard]] ANOLE_ANYWHERE Result root(Index j) const {
    constexpr double epsilon = 0x1p-52;
    constexpr int modelled_steps = 30, most_steps = 100;
    const double gap = j + 1 == size ? 2 * rho : poles[j + 1].d - poles[j].d;
    double side = 1;  // the direction from the origin
    double x = gap / 2;
    double low = 0x1p-250;
    double high = gap;
    Pole at{0, 0, 0, 0, poles[j].d, 0};
    for (int step = 0; step < most_steps; ++step) {
      at.shift = side * x;
      const Terms left = sum(0, j + 1, at);
      const Terms right = sum(j + 1, size, at);
      const double f = 1 / rho + left.value + right.value;
      if (fabs(f) <= 2 * epsilon * (1 / rho - left.value + right.value)) break;
      if (step == 0 && f < 0 && j + 1 < size) {
        side = -1;
        at.origin = poles[j + 1].d;
      }
      (side * f < 0 ? low : high) = x;

      const double near = (side > 0 ? left : right).slope * x;
      const double far = (side > 0 ? right : left).slope * (gap - x);
      const double constant = side * f + near - far;
      const double a = near * x;
      const double b = far * (gap - x);
      const double middle = constant * gap + a + b;
      const double radical = sqrt((middle - 2 * a) * (middle - 2 * a) + 4 * a * b);
      const double next =
          middle > 0 ? 2 * a * gap / (middle + radical) : (middle - radical) / (2 * constant);
      if (fabs(next - x) <= 2 * epsilon * x || high - low <= 4 * epsilon * high) break;
      x = step < modelled_steps && low < next && next < high ? next : sqrt(low * high);
    }
    return {at.origin, side * x, 0};
  }

  // Gu and Eisenstat's formula, up to a factor that all share.
  [[nodiscard]] ANOLE_ANYWHERE Result weight(Index i) const {
    double product = 1;
    for (Index j = lanes.place(); j < size; j += Lanes::count) {
      product *= poles[i].past(poles[j]) / (j == i ? -1 : poles[i].d - poles[j].d);
    }
    return {sqrt(lanes.product(product)), 0, 0};
  }

  [[nodiscard]] ANOLE_ANYWHERE Result vector(Index j) const {
    Result sums{};
    for (Index i = lanes.place(); i < size; i += Lanes::count) {
      const double element = poles[i].z / poles[i].past(poles[j]);
      sums.first += element * element;
      sums.second += element * poles[i].top;
      sums.third += element * poles[i].bottom;
    }
    const double scale = 1 / sqrt(lanes.sum(sums.first));
    return {scale, scale * lanes.sum(sums.second), scale * lanes.sum(sums.third)};
  }
};

/// Row k and column k of the orthogonal matrix that turns the halves' eigenvectors into those of
/// the whole. Any element follows from its row and its column, deflation and sorting included.
struct Line {
  struct Row {
    double place;         ///< Among the halves' eigenvalues, in rising order.
    double z;             ///< 0 if it is negligible.
    double weight, pole;  ///< Its share of the pole that it has joined.
  } row;
  /// A root's vector; or with no shift, one that deflation has split from a run of rows.
  struct Column {
    double origin, shift, scale;
    double first, last, at_last;
  } column;
};

constexpr double element(const Line::Row& row, const Line::Column& column) {
  if (column.shift != 0) {
    return row.z == 0 ? 0 : column.scale * row.weight / (row.pole - column.origin - column.shift);
  }
  if (row.place == column.last) return column.at_last;
  return column.first <= row.place && row.place < column.last ? column.scale * row.z : 0;
}

}  // namespace anole::secular
