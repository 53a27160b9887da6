// ScaLAPACK's local arrays as matrices, for the length of one call.
#pragma once

#include <optional>

#include "api/dropin/service.hpp"
#include "api/scalapack/exchange.hpp"
#include "control/pins.hpp"

namespace anole::dropin {

/// Gives the routine the blocks themselves if they make good tiles, and otherwise copies in larger
/// tiles. All of it is collective.
class Distributed {
 public:
  /// `ranks` has the context's rank of each process of the grid, row by row.
  Distributed(detail::DropInContext& shared, const Problem& problem, const ProcessGrid& grid,
              std::vector<int> ranks);
  ~Distributed();
  Distributed(const Distributed&) = delete;
  Distributed& operator=(const Distributed&) = delete;

  [[nodiscard]] bool in_place() const { return in_place_; }
  [[nodiscard]] const std::vector<MatrixBase>& matrices() const { return matrices_; }
  /// These block, and no task may be in flight.
  void copy_in() const;
  void copy_back() const;

 private:
  void alias();
  void allocate(Index tile);

  detail::DropInContext& shared_;
  std::shared_ptr<detail::Engine> engine_;
  const Problem& problem_;
  ProcessGrid grid_;
  std::vector<int> ranks_;
  bool in_place_;
  std::optional<detail::Pins> pins_;
  std::vector<MatrixBase> matrices_;
};

}  // namespace anole::dropin
