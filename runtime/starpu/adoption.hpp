// A StarPU that the program has started, and will stop.
#pragma once

#include <memory>

#include "runtime/backend.hpp"

namespace anole::runtime::starpu {

/// Its workers.
Topology adopted_workers();

/// Whether StarPU's MPI layer is running too.
bool messages_started();

/// StarPU keeps pointers to our cost models and communicator until it stops. This keeps such an
/// object for the rest of the process.
void keep_forever(std::shared_ptr<const void> object);

}  // namespace anole::runtime::starpu
