// What our own kernels can use of a device. That takes both the hardware and this build's code.
#pragma once

namespace anole::cudablas {

struct Features {
  bool fp64_mma;  ///< The double-precision matrix instruction, at the full rate.
  /// The most blocks in a cluster. It is 0 on all but Hopper, for which the factorizations' kernels
  /// are written.
  int cluster;
  bool wgmma;  ///< Whether the kernels of hopper/ run.
};

/// The same, from the compute capability alone.
bool has_wgmma(int major);

/// Of the current device.
Features features();

/// The address of a kernel, for asking CUDA what code it has for a device.
const void* any_kernel();

}  // namespace anole::cudablas
