// StarPU's headers, and its MPI layer's in a build that has one.
#pragma once

#include <anole/mpi.h>
#include <starpu.h>

#ifdef ANOLE_USE_OPENCL
#include <starpu_opencl.h>
#endif

#include "runtime/communicator.hpp"

#ifdef ANOLE_USE_MPI
#include <starpu_mpi.h>

namespace anole::runtime::starpu {

inline MPI_Comm native(const Communicator& communicator) {
  return *static_cast<const MPI_Comm*>(communicator.native());
}

}  // namespace anole::runtime::starpu
#endif
