// A stage of iterative refinement, for all columns.
#pragma once

#include "coreblas/iterate.hpp"
#include "cudablas/queue.hpp"

namespace anole::cudablas {

void iterate(Queue& queue, refinement::Stage stage, const refinement::System& system,
             const refinement::Columns& columns);

}  // namespace anole::cudablas
