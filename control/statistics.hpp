// Where the time went, over all ranks.
#pragma once

#include <optional>

#include "control/product_counts.hpp"
#include "runtime/recorder.hpp"

namespace anole::detail {

/// Adds up periods, each from a call's start to the end of the next wait.
class Statistics {
 public:
  Statistics(const runtime::Communicator& communicator, const runtime::Recorder& recorder,
             const ProductCounts& products)
      : communicator_(communicator), recorder_(recorder), products_(products) {}

  /// Each does nothing if repeated.
  void begin_period();
  void end_period();
  /// Time that was spent waiting for other ranks, which counts even between periods.
  void add_delay(double seconds) { seconds_ += start_ ? 0 : seconds; }
  [[nodiscard]] bool empty() const { return seconds_ == 0; }

  /// Collective, and only after a wait. Rank 0 prints a table on stderr.
  void print() const;

 private:
  const runtime::Communicator& communicator_;
  const runtime::Recorder& recorder_;
  const ProductCounts& products_;
  std::array<double, ProductCounts::routes> routed_{};
  std::optional<double> start_;
  Index sent_before_ = 0;
  double seconds_ = 0, sent_ = 0;
  runtime::Recorder::Transfers transfers_;
};

}  // namespace anole::detail
