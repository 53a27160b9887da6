#include "coreblas/divide.hpp"

#include <algorithm>
#include <vector>

#include "coreblas/blas.hpp"
#include "coreblas/library.hpp"
#include "coreblas/secular_solver.hpp"
#include "coreblas/together.hpp"

// The time goes to divisions, of which AVX2 does twice as many as any x86-64 core can.
#if defined(__x86_64__) && !defined(__clang__)  // which cannot flatten a clone
#define ANOLE_WITH_AVX2 __attribute__((flatten, target_clones("avx2", "default")))
#else
#define ANOLE_WITH_AVX2
#endif

namespace anole::coreblas {
namespace {

struct OneLane {
  static constexpr int count = 1;
  static int place() { return 0; }
  static double divide(double x, double y) { return x / y; }
  static double sum(double x) { return x; }
  static double product(double x) { return x; }
};

ANOLE_WITH_AVX2 void run_pass(secular::Pass pass, Tile<const double> table, Index first,
                              Tile<double> found) {
  for (Index k = 0; k < found.rows; ++k) {
    secular::Solver<OneLane>::solve(pass, table, first + k, found.view(k, 0, 1, found.cols));
  }
}

}  // namespace

std::array<double, 2> largest_eigenpair(std::vector<double> d, std::vector<double> e) {
  const int n = static_cast<int>(d.size());
  std::vector<double> values(n), z(n), work(5 * d.size());
  std::vector<int> failed(n), integers(5 * d.size());
  int found = 0;
  LAPACKE_dstevx_work(LAPACK_COL_MAJOR, 'V', 'I', n, d.data(), e.data(), 0, 0, n, n, 0, &found,
                      values.data(), z.data(), n, work.data(), integers.data(), failed.data());
  return {values[0], z.back()};
}

void solve_secular(secular::Pass pass, secular::Pass end, Tile<const double> table, Index first,
                   Tile<double> found) {
  for (; pass != end; pass = after(pass)) run_pass(pass, table, first, found);
}

template <std::floating_point R>
void expand_merge(Side side, const secular::Line* rows, const secular::Line* columns,
                  Tile<R> transposed) {
  constexpr Index products_per_element = 25;  // that take as long
  if (Team* team = Team::worth(1.0 * products_per_element * transposed.rows * transposed.cols)) {
    return team->run([&](int member) {
      const auto [first, count] = together::portion(member, team->size(), transposed.cols);
      expand_merge(side, rows + first, columns, transposed.view(0, first, transposed.rows, count));
    });
  }
  constexpr Index few = 64;
  std::array<secular::Line::Column, few> kept;
  for (Index top = 0; top < transposed.rows; top += few) {
    const Index count = std::min(few, transposed.rows - top);
    for (Index j = 0; j < count; ++j) kept[j] = on_side(side, columns[top + j].column);
    for (Index i = 0; i < transposed.cols; ++i) {
      const secular::Line::Row row = on_side(side, rows[i].row);
      R* elements = &transposed(top, i);
      for (Index j = 0; j < count; ++j) elements[j] = static_cast<R>(element(row, kept[j]));
    }
  }
}

template <std::floating_point R>
void form_leaf(Side side, Tile<const double> leaf, Tile<R> vectors) {
  const Index n = leaf.cols;
  std::vector<secular::Line> lines(n);
  std::vector<double> room(3 * n * n);
  // The vectors of a level's nodes lie side by side.
  Tile<double> halves{room.data(), n, n, n};
  Tile<double> wholes{room.data() + n * n, n, n, n};
  for (Index k = 0; k < n; ++k) halves(0, k) = 1;
  for (Index width = 1, level = 0; width < 2 * n; width *= 2, ++level) {
    for (Index k = 0; k < n; ++k) lines[k] = secular::line_of(leaf, level, k);
    for (Index half = (width + 1) / 2, start = 0; start < n; start += half) {
      const Index begin = start / width * width;
      const Index rows = std::min(width, n - begin);
      const Index cols = std::min(half, n - start);
      const Tile<double> merge{room.data() + 2 * n * n, rows, cols, rows};
      expand_merge(side, &lines[start], &lines[begin], merge);
      gemm<double>(Op::NoTrans, Op::NoTrans, 1, merge.as_const(),
                   halves.view(0, start, cols, cols).as_const(), 0,
                   wholes.view(0, start, rows, cols));
    }
    std::swap(halves, wholes);
  }
  for (Index j = 0; j < n; ++j) std::copy_n(&halves(0, j), n, &vectors(0, j));
}

template <Complex T>
void promote(Tile<const Real<T>> a, Tile<T> b) {
  for (Index j = 0; j < a.cols; ++j) std::copy_n(&a(0, j), a.rows, &b(0, j));
}

template decltype(expand_merge<float>) expand_merge<float>;
template decltype(expand_merge<double>) expand_merge<double>;
template decltype(form_leaf<float>) form_leaf<float>;
template decltype(form_leaf<double>) form_leaf<double>;
template decltype(promote<std::complex<float>>) promote<std::complex<float>>;
template decltype(promote<std::complex<double>>) promote<std::complex<double>>;

}  // namespace anole::coreblas
