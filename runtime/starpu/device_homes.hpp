// Tiles whose home is the program's device memory.
#pragma once

#include "runtime/array.hpp"
#include "runtime/starpu/api.hpp"

namespace anole::runtime::starpu {

/// StarPU's number for the memory of the GPU that CUDA numbers so, or for -1 of the host.
int node_of(int gpu);

/// Makes the later tasks and messages on a tile follow the work that its home's stream has now.
void follow_stream(starpu_data_handle_t tile, const Location& home);

}  // namespace anole::runtime::starpu
