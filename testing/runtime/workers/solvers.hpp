// What every kind of worker must get right, checked on the host.
#pragma once

#include <dlfcn.h>

#include "testing/support.hpp"

/// In a function that stands in for a library's: the library's own.
#define ANOLE_REAL(function) reinterpret_cast<decltype(&function)>(dlsym(RTLD_NEXT, #function))

namespace anole::testing {

template <Scalar T>
Matrix<T> spread(const Context& context, const Dense<T>& values, Index tile) {
  // In one block, a tile has a leading dimension of its own.
  const Memory memory = values.rows == values.cols ? Memory::Block : Memory::PerTile;
  const Matrix<T> a(context, values.rows, values.cols, {.tile = tile, .memory = memory});
  store(values, a);
  return a;
}

template <Scalar T>
void expect_product(const Context& context, Index n, Index tile) {
  const Dense<T> a = random_matrix<T>(n, n - 3, 1);
  const Dense<T> b = random_matrix<T>(n - 3, n, 2);
  const Matrix<T> c = spread(context, Dense<T>(n, n, nan<T>), tile);
  gemm(1, spread(context, a, tile), spread(context, b, tile), 0, c);
  EXPECT_LE(in_ulps(load(c) - a * b, norm(a) * norm(b)), 1);
}

/// Of posv, gesv or gels, by the residual of a system that has a solution.
template <Scalar T>
void expect_solution(const Context& context, std::string_view solver, Index n, Index tile) {
  const Dense<T> a = solver == "posv" ? random_symmetric<T>(true, n, n, 3)
                                      : random_matrix<T>(solver == "gels" ? n + 37 : n, n, 4);
  const Dense<T> b = a * random_matrix<T>(n, tile + 5, 5);
  const Matrix<T> factors = spread(context, a, tile);
  const Matrix<T> solution = spread(context, b, tile);
  Pivots pivots;
  EXPECT_EQ(solver == "posv"   ? posv(Uplo::Lower, factors, solution)
            : solver == "gesv" ? gesv(factors, pivots, solution)
                               : gels(factors, solution),
            0);
  const Dense<T> x = load(solution).view(0, 0, n, b.cols);
  EXPECT_LE(in_ulps(a * x - b, norm(a) * norm(x)), 10) << solver;
}

}  // namespace anole::testing
