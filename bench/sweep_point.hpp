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

/// The same from Operation::Eigenvalues on. With `both_svds`, the peer of an SVD on a GPU is the
/// faster of gesvd and gesvdp.
Outcome measure_spectrum(const Context& context, const SweepPoint& point, int runs, bool both_svds);

}  // namespace anole::cli
