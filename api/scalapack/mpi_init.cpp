// StarPU calls MPI from a thread of its own, so MPI starts at MPI_THREAD_SERIALIZED at least. More
// would change what the program gets: Open MPI has no one-sided calls on some networks at
// MPI_THREAD_MULTIPLE. Fortran's bindings, and profilers, go straight to the PMPI names.
#include <anole/mpi.h>

#include <algorithm>
#include <cstdlib>
#include <string_view>

#include "api/dropin/libraries.hpp"

namespace {

int start_mpi(const char* through, int* argc, char*** argv, int required, int* provided) {
  const auto next = reinterpret_cast<decltype(&MPI_Init_thread)>(anole::dropin::find_next(through));
  if (next == nullptr) return MPI_ERR_OTHER;
  return next(argc, argv, std::max<int>(required, MPI_THREAD_SERIALIZED), provided);
}

// Open MPI and MPICH each have a variable for the level that MPI_Init asks for.
int start_mpi(const char* through, int* argc, char*** argv) {
  const auto is = [](const char* name, std::string_view value) {
    const char* const text = std::getenv(name);
    return text != nullptr && text == value;
  };
  const bool multiple = is("OMPI_MPI_THREAD_LEVEL", "3") ||
                        is("MPIR_CVAR_DEFAULT_THREAD_LEVEL", "MPI_THREAD_MULTIPLE");
  int provided = 0;
  return start_mpi(through, argc, argv, multiple ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE,
                   &provided);
}

}  // namespace

ANOLE_API int MPI_Init(int* argc, char*** argv) { return start_mpi("MPI_Init_thread", argc, argv); }
ANOLE_API int PMPI_Init(int* argc, char*** argv) {
  return start_mpi("PMPI_Init_thread", argc, argv);
}
ANOLE_API int MPI_Init_thread(int* argc, char*** argv, int required, int* provided) {
  return start_mpi("MPI_Init_thread", argc, argv, required, provided);
}
ANOLE_API int PMPI_Init_thread(int* argc, char*** argv, int required, int* provided) {
  return start_mpi("PMPI_Init_thread", argc, argv, required, provided);
}
