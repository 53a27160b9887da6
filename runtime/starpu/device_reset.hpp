// An unpatched StarPU resets every GPU after it has timed the host's buses, which frees the
// program's own device memory. It has no option against that.
#pragma once

namespace anole::runtime::starpu {

/// Makes StarPU's calls of cudaDeviceReset do nothing, from now on. Those of the program and of
/// other libraries are not affected.
void disable_device_reset();

}  // namespace anole::runtime::starpu
