#pragma once

#include "runtime/backend.hpp"

namespace anole::runtime {

/// The serial back end on a GPU, in a build with CUDA. Each task is enqueued at once, and the
/// tiles' homes are in the memory of the queue's device.
std::unique_ptr<Backend> make_serial(Queue& queue, Locator locator = {});

}  // namespace anole::runtime
