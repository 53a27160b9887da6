// The OpenCL devices of this host; docs/guides/use-opencl.md says which of them a context takes.
#pragma once

#include <anole/context.hpp>
#include <string>
#include <vector>

namespace anole {

/// A device that an OpenCL driver offers.
struct OpenclDevice {
  /// As in STARPU_WORKERS_OPENCLID; -1 if it is hidden, as a CPU device is unless asked for.
  int number;
  std::string name;
  double memory;  ///< Bytes.
  bool double_precision;
  bool used;  ///< By this rank of the context.
};

/// Lists this host's devices, for which it loads every installed OpenCL driver. Empty in a build
/// without OpenCL. Not collective.
ANOLE_API std::vector<OpenclDevice> opencl_devices(const Context& context);

}  // namespace anole
