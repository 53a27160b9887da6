// How the benchmarks and the versus programs time a run, and compare its result.
#pragma once

#include <algorithm>
#include <chrono>
#include <vector>

#include "cli/dense/dense.hpp"

namespace anole::cli {

/// Seconds of each run, in order.
using Times = std::vector<double>;

/// In tuning, a choice replaces the one before it only if its time is below this share.
inline constexpr double clearly = 0.97;

/// Of the runs after the first, which warms up.
inline double median(Times times) {
  std::sort(times.begin() + 1, times.end());
  return (times[times.size() / 2] + times[(times.size() + 1) / 2]) / 2;
}

double seconds(auto action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Whether two ways of applying a matrix to the same vectors differ by rounding alone.
template <Scalar T>
bool agree(const Dense<T>& y, const Dense<T>& expected) {
  return in_ulps(y - expected, norm(expected) * std::sqrt(expected.rows)) <= 10;
}

}  // namespace anole::cli
