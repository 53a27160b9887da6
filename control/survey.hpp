// What the ranks tell each other once their workers run.
#pragma once

#include <string>

#include "control/tuning.hpp"
#include "runtime/backend.hpp"

namespace anole::detail {

struct Survey {
  Machine machine;
  runtime::Communicator::Threads threads;  ///< The least of any rank.
  std::string description;                 ///< For people.
};

/// Collective.
Survey survey(const runtime::Communicator& communicator, const runtime::Topology& topology,
              const runtime::Share& share, bool show_groups);

}  // namespace anole::detail
