// What the tests share. They use EXPECT, never ASSERT: a rank that left early would hang the rest.
#pragma once

#include "cli/dense/dense.hpp"  // first: it makes the C interface use std::complex

#include <chameleon.h>
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <anole/anole.hpp>
#include <functional>
#include <optional>

#include "cli/variable.hpp"

namespace anole::testing {

#ifdef __clang_analyzer__  // as in coreblas/scalar.hpp
using Precisions = ::testing::Types<double, std::complex<double>>;
#else
using Precisions = ::testing::Types<float, double, std::complex<float>, std::complex<double>>;
#endif
using Z = std::complex<double>;

template <Scalar T>
const T nan = narrow<T>({std::numeric_limits<double>::quiet_NaN(), 0});

/// The value of an environment variable, if it is set.
Index number_in(const char* variable, Index otherwise);

int world_rank();
int world_size();
/// ORs these bytes over all ranks.
void combine(void* bytes, std::size_t count);

/// The C++ context, or the C one; each is started on demand, after ending the other.
Context& context();
void start_c();
void stop();

/// Every grid that fits the ranks, those that leave some ranks out included.
std::vector<Grid> grids();
/// The squarest grid of all ranks.
inline Grid full_grid() { return world_size() == 4 ? Grid{2, 2} : Grid{world_size(), 1}; }

inline constexpr int illegal = CHAMELEON_ERR_ILLEGAL_VALUE;

/// Ends GoogleTest's capture. The warning about a narrow binding is left out: it is the launcher's.
std::string captured_stderr();

/// Expects an Error with this code, whose message has this text.
void expect_error(Code code, const std::string& text, const std::function<void()>& action);
inline void expect_illegal(const std::string& text, const std::function<void()>& action) {
  expect_error(Code::IllegalValue, text, action);
}
/// Expects this status, and one line on stderr that has this text.
void expect_status(int status, const std::string& text, const std::function<int()>& call);

/// Sets A, or reads it on every rank, by `map` alone: no routine under test takes part.
template <Scalar T>
void store(const Dense<T>& values, const Matrix<T>& a) {
  map(Uplo::General, a, [&](Tile<T> tile, Index row, Index col) {
    for (Index j = 0; j < tile.cols; ++j) {
      for (Index i = 0; i < tile.rows; ++i) tile(i, j) = values(row + i, col + j);
    }
  });
}
template <Scalar T>
Dense<T> load(const Matrix<T>& a) {
  Dense<T> values(a.rows(), a.cols());
  map(Uplo::General, a, [&](Tile<T> tile, Index row, Index col) {
    for (Index j = 0; j < tile.cols; ++j) {
      for (Index i = 0; i < tile.rows; ++i) values(row + i, col + j) = tile(i, j);
    }
  });
  combine(values.values.data(), values.values.size() * sizeof(T));
  return values;
}

template <Scalar T>
Matrix<T> distribute(const Dense<T>& values, Index tile, Grid grid = full_grid()) {
  const Matrix<T> a(context(), values.rows, values.cols, {.tile = tile, .grid = grid});
  store(values, a);
  return a;
}

/// Whether each element is within `tolerance` of the expected one, or NaN where that is.
template <Scalar T>
::testing::AssertionResult matches(const Dense<T>& actual, const Dense<T>& expected,
                                   double tolerance = 0) {
  if (actual.rows != expected.rows || actual.cols != expected.cols) {
    return ::testing::AssertionFailure() << "it is " << actual.rows << " x " << actual.cols
                                         << ", not " << expected.rows << " x " << expected.cols;
  }
  for (Index j = 0; j < expected.cols; ++j) {
    for (Index i = 0; i < expected.rows; ++i) {
      const T x = actual(i, j);
      const T y = expected(i, j);
      const bool both_nan = std::isnan(std::norm(x)) && std::isnan(std::norm(y));
      if (x == y || both_nan || std::abs(x - y) <= tolerance) continue;
      return ::testing::AssertionFailure()
             << "(" << i << ", " << j << ") is " << x << ", not " << y;
    }
  }
  return ::testing::AssertionSuccess();
}

/// `a`, with NaN outside its `uplo` part.
template <Scalar T>
Dense<T> poisoned(Uplo uplo, const Dense<T>& a) {
  return blend(uplo, a, Dense<T>(a.rows, a.cols, nan<T>));
}

/// The same, and with NaN on a unit diagonal.
template <Scalar T>
Dense<T> poisoned(Uplo uplo, Diag diag, Dense<T> a) {
  for (Index k = 0; diag == Diag::Unit && k < std::min(a.rows, a.cols); ++k) a(k, k) = nan<T>;
  return poisoned(uplo, a);
}

/// `a`, or NaN if a factor of zero forbids reading it.
template <Scalar T>
Dense<T> unless_zero(T factor, const Dense<T>& a) {
  return factor == T{0} ? Dense<T>(a.rows, a.cols, nan<T>) : a;
}

/// A bound on the error in a sum of so many small products.
template <Scalar T>
double rounding(Index terms) {
  return 8 * epsilon<T> * static_cast<double>(terms + 2);
}

template <Scalar T>
Dense<T> identity(Index n) {
  return Dense<T>::of(n, n, [](Index i, Index j) { return i == j ? T{1} : T{0}; });
}

}  // namespace anole::testing
