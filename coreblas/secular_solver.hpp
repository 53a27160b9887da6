// The passes of a merge, by the same code on a core and on a GPU's warp.
#pragma once

#include "coreblas/secular.hpp"

#ifdef __CUDACC__
#define ANOLE_REDUCTION(...) _Pragma("unroll 4")
#else
#define ANOLE_PRAGMA(...) _Pragma(#__VA_ARGS__)
#define ANOLE_REDUCTION(...) ANOLE_PRAGMA(omp simd reduction(__VA_ARGS__))
#endif

namespace anole::secular {

/// `Lanes` share out the sums: each takes every `count`-th term from its `place` on.
template <class Lanes>
class Solver {
 public:
  /// Sets this pass's fields of row k of the table, in the one row of `found`.
  ANOLE_PORTABLE static void solve(Pass pass, Tile<const double> table, Index k,
                                   Tile<double> found) {
    const auto size = static_cast<int>(table(k, Size));
    if (size == 0) return;
    const auto j = static_cast<int>(table(k, Place));
    const Solver merge(table.view(k - j, 0, size, Fields), found);
    if (pass == Pass::Roots) merge.root(j);
    if (pass == Pass::Weights) merge.weight(j);
    if (pass == Pass::Vectors) merge.vector(j);
  }

 private:
  ANOLE_PORTABLE Solver(Tile<const double> poles, Tile<double> found)
      : poles_(poles), found_(found), d_(&poles(0, D)), size_(static_cast<int>(poles.rows)) {}

  ANOLE_PORTABLE void set(Field field, double x) const {
    if (Lanes::place() == 0) found_(0, field) = x;
  }

  struct Terms {
    double value, slope;
  };
  // The order of the subtractions keeps a pole's distance from the root free of cancellation.
  [[nodiscard]] ANOLE_PORTABLE Terms sum(int first, int end, double origin, double shift) const {
    const double* z = &poles_(0, Z);
    double value = 0;
    double slope = 0;
    ANOLE_REDUCTION(+ : value, slope)
    for (int i = first + Lanes::place(); i < end; i += Lanes::count) {
      const double ratio = Lanes::divide(z[i], d_[i] - origin - shift);
      value += z[i] * ratio;
      slope += ratio * ratio;
    }
    return {Lanes::sum(value), Lanes::sum(slope)};
  }

  // No root is further than z^T z beyond the last pole.
  [[nodiscard]] ANOLE_PORTABLE double gap_after(int j) const {
    if (j + 1 < size_) return d_[j + 1] - d_[j];
    double squares = 0;
    for (int i = Lanes::place(); i < size_; i += Lanes::count) {
      squares += poles_(i, Z) * poles_(i, Z);
    }
    return 2 * Lanes::sum(squares);
  }

  // Of 1 + sum z^2 / (d - root), between poles j and j + 1. The terms on either side are modelled
  // by a single pole (Li's middle way), and bisection takes over where that fails.
  ANOLE_PORTABLE void root(int j) const {
    constexpr double epsilon = 0x1p-52;
    constexpr int modelled_steps = 30, most_steps = 100;
    const double gap = gap_after(j);
    double origin = d_[j];
    double side = 1;  // the direction from the origin
    double x = gap / 2;
    double low = 0x1p-400;
    double high = gap;
    for (int step = 0; step < most_steps; ++step) {
      const Terms left = sum(0, j + 1, origin, side * x);
      const Terms right = sum(j + 1, size_, origin, side * x);
      const double f = 1 + left.value + right.value;
      if (fabs(f) <= 2 * epsilon * (1 - left.value + right.value)) break;
      if (step == 0 && f < 0 && j + 1 < size_) {
        side = -1;
        origin = d_[j + 1];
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
      // No pole is nearer than x, so the model's relative error is about the square of its step.
      const bool arrived = fabs(next - x) <= 0x1p-28 * x;
      const bool trusted = step < modelled_steps && low < next && next < high;
      x = arrived || trusted ? next : sqrt(low * high);
      if (arrived || high - low <= 4 * epsilon * high) break;
    }
    set(Origin, origin);
    set(Shift, side * x);
  }

  // Of (root - pole) / (d - pole), over these roots and the poles before them.
  [[nodiscard]] ANOLE_PORTABLE double ratios(int first, int end, double pole) const {
    const double* origin = &poles_(0, Origin);
    const double* shift = &poles_(0, Shift);
    double product = 1;
    ANOLE_REDUCTION(* : product)
    for (int j = first + Lanes::place(); j < end; j += Lanes::count) {
      product *= Lanes::divide(origin[j] - pole + shift[j], d_[j] - pole);
    }
    return product;
  }

  // Gu and Eisenstat's formula.
  ANOLE_PORTABLE void weight(int i) const {
    const double others = Lanes::product(ratios(0, i, d_[i]) * ratios(i + 1, size_, d_[i]));
    set(Weight, sqrt(others * (poles_(i, Origin) - d_[i] + poles_(i, Shift))));
  }

  ANOLE_PORTABLE void vector(int j) const {
    const double origin = poles_(j, Origin);
    const double shift = poles_(j, Shift);
    const double* weights = &poles_(0, Weight);
    const double* tops = &poles_(0, Top);
    const double* bottoms = &poles_(0, Bottom);
    double squares = 0;
    double top = 0;
    double bottom = 0;
    ANOLE_REDUCTION(+ : squares, top, bottom)
    for (int i = Lanes::place(); i < size_; i += Lanes::count) {
      const double element = Lanes::divide(weights[i], d_[i] - origin - shift);
      squares += element * element;
      top += element * tops[i];
      bottom += element * bottoms[i];
    }
    const double scale = 1 / sqrt(Lanes::sum(squares));
    set(Scale, scale);
    set(NewTop, scale * Lanes::sum(top));
    set(NewBottom, scale * Lanes::sum(bottom));
  }

  Tile<const double> poles_;
  Tile<double> found_;
  const double* d_;
  int size_;
};

}  // namespace anole::secular
