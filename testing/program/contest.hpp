// Anole against the vendor's library, on the same data, in one process.
#pragma once

#include <anole/anole.hpp>
#include <vector>

#include "vendor.hpp"

namespace anole::testing {

struct Problem {
  /// Where Anole's tiles start and end. With a GPU, the peer's data is always on it.
  enum Place { Gpu, PinnedHost, CpuOnly };

  char precision;  ///< d or z.
  Operation operation;
  Index n;
  Place place;
  Uplo uplo = Uplo::Lower;

  [[nodiscard]] double flops() const;
  auto operator<=>(const Problem&) const = default;
};

struct Outcome {
  std::vector<double> ours, peers;  ///< Seconds of each run, in order.
  bool agree = false;               ///< The two results do.
};

enum class Order {
  Alternate,  ///< So that both meet the same clocks and temperature.
  OursFirst,  ///< The peer then runs once, for the check; it loads no kernel for us.
};

Outcome contest(const Context& context, const Problem& problem, int runs, Order order);

}  // namespace anole::testing
