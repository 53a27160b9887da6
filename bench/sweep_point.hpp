// One point of the sweep: a routine at one size, on matrices with the default layout.
#pragma once

#include "bench/benchmark.hpp"

namespace anole::cli {

struct SweepPoint {
  char precision;  ///< s, d or z.
  Operation operation;
  Sides sides;
};

/// Times Anole and its peer in turn, and checks Anole's result. A short call runs more often than
/// `runs`, which counts the warm-up.
Outcome measure(const Context& context, const SweepPoint& point, int runs);

}  // namespace anole::cli
