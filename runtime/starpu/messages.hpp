// Tiles between ranks, through StarPU-MPI and its cache. Without MPI, nothing calls for these.
#pragma once

#include <vector>

#include "runtime/starpu/registry.hpp"

namespace anole::runtime::starpu {

/// Each does nothing if the destination has the current value already, and says whether it acted.
bool send(const Communicator& communicator, Slot& slot, int to, int priority);
bool receive(const Communicator& communicator, Slot& slot, int from, int priority);

/// Every rank that has a slot for a tile must call this when the tile changes, or its copy would
/// be read again, stale.
void drop_copies(const Communicator& communicator, Slot& slot);

/// Sums the partial tiles of `contributors` into the owner's, over a tree. Called on all of those.
void reduce(const Communicator& communicator, Slot& slot, const std::vector<int>& contributors,
            starpu_codelet* add, int priority);

}  // namespace anole::runtime::starpu
