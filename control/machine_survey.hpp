// What the ranks tell each other once their workers run.
#pragma once

#include <string>

#include "control/tuning.hpp"
#include "runtime/backend.hpp"

namespace anole::detail {

struct MachineSurvey {
  Machine machine;
  runtime::Communicator::Threads threads;  ///< The least of any rank.
  std::string description;                 ///< For people.
};

/// Collective.
MachineSurvey survey_machine(const runtime::Communicator& communicator,
                             const runtime::Topology& topology, const runtime::RankResources& share,
                             bool show_groups);

}  // namespace anole::detail
