// Whether the MPI library says that it can send from a GPU's memory, and may.
#pragma once

#include <dlfcn.h>

#include "runtime/environment.hpp"

namespace anole::runtime {

inline bool mpi_takes_gpu_memory() {
  if (environment::word("STARPU_MPI_GPUDIRECT") == "0") return false;
  // MPICH and Cray's have the first, and Open MPI has the second. Neither is in the standard.
  if (void* const query = dlsym(RTLD_DEFAULT, "MPIX_GPU_query_support")) {
    constexpr int cuda = 0;
    int supported = 0;
    return reinterpret_cast<int (*)(int, int*)>(query)(cuda, &supported) == 0 && supported != 0;
  }
  void* const query = dlsym(RTLD_DEFAULT, "MPIX_Query_cuda_support");
  return query != nullptr && reinterpret_cast<int (*)()>(query)() != 0;
}

}  // namespace anole::runtime
