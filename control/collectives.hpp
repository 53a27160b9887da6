// How the ranks stay of one mind: about their steps, their failures and their tiles' numbers.
#pragma once

#include <optional>
#include <utility>

#include "runtime/communicator.hpp"
#include "runtime/status.hpp"

namespace anole::detail {

class Collectives {
 public:
  explicit Collectives(const runtime::Communicator& communicator) : communicator_(communicator) {}

  /// Adds a step that all ranks must take. Unless it is compared `at_once`, a difference is thrown
  /// by a later step.
  void announce(const std::string& step, const std::string& settings, bool at_once) const;

  /// The first of all ranks' failures.
  std::optional<Failure> agree(const std::optional<Failure>& mine);
  /// Runs something that may fail on some ranks only, and throws the same Error on all if it does.
  void on_all(const std::function<void()>& action);
  /// How long the last of those two waited for the other ranks.
  [[nodiscard]] double last_delay() const { return last_delay_; }

  /// The first of `count` new numbers for tiles. It is the same on all ranks.
  Index number_tiles(Index count) { return std::exchange(tiles_, tiles_ + count); }

 private:
  const runtime::Communicator& communicator_;
  double last_delay_ = 0;
  Index tiles_ = 0;
};

/// Throws an error; returns a numerical failure's info, or 0.
Index outcome(const std::optional<Failure>& failure);

}  // namespace anole::detail
