#include "coreblas/divide.hpp"

#define lapack_complex_float std::complex<float>
#define lapack_complex_double std::complex<double>
#include <lapacke.h>

#include <algorithm>
#include <vector>

namespace anole::coreblas {
namespace {

struct OneLane {
  static constexpr int count = 1;
  static Index place() { return 0; }
  static double sum(double x) { return x; }
  static double product(double x) { return x; }
};

}  // namespace

Index stedc(double* d, double* e, Tile<double> vectors) {
  const int n = static_cast<int>(vectors.rows);
  std::vector<double> work(1 + 4 * n + n * n);
  std::vector<int> integers(3 + 5 * n);
  return LAPACKE_dstedc_work(LAPACK_COL_MAJOR, 'I', n, d, e, vectors.data, vectors.ld, work.data(),
                             work.size(), integers.data(), integers.size());
}

std::array<double, 2> largest_eigenpair(std::vector<double> d, std::vector<double> e) {
  const int n = static_cast<int>(d.size());
  std::vector<double> values(n), z(n), work(5 * d.size());
  std::vector<int> failed(n), integers(5 * d.size());
  int found = 0;
  LAPACKE_dstevx_work(LAPACK_COL_MAJOR, 'V', 'I', n, d.data(), e.data(), 0, 0, n, n, 0, &found,
                      values.data(), z.data(), n, work.data(), integers.data(), failed.data());
  return {values[0], z.back()};
}

void solve_secular(secular::Pass pass, const secular::Pole* poles, Index size, double rho,
                   Index first, Index count, secular::Result* results) {
  const secular::Problem<OneLane> problem{{}, poles, size, rho};
  for (Index k = 0; k < count; ++k) results[k] = problem.solve(pass, first + k);
}

template <std::floating_point R>
void expand_merge(const secular::Line* rows, const secular::Line* columns, Tile<R> transposed) {
  for (Index i = 0; i < transposed.cols; ++i) {
    const secular::Line::Row row = rows[i].row;
    for (Index j = 0; j < transposed.rows; ++j) {
      transposed(j, i) = static_cast<R>(element(row, columns[j].column));
    }
  }
}

template <Complex T>
void promote(Tile<const Real<T>> a, Tile<T> b) {
  for (Index j = 0; j < a.cols; ++j) std::copy_n(&a(0, j), a.rows, &b(0, j));
}

template decltype(expand_merge<float>) expand_merge<float>;
template decltype(expand_merge<double>) expand_merge<double>;
template decltype(promote<std::complex<float>>) promote<std::complex<float>>;
template decltype(promote<std::complex<double>>) promote<std::complex<double>>;

}  // namespace anole::coreblas
