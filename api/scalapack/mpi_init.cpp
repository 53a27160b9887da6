// StarPU calls MPI from a thread of its own, so MPI starts at its highest thread level, whatever
// the program asks for. Fortran's bindings, and profilers, go straight to the PMPI names.
#include <anole/mpi.h>

#include "api/dropin/symbol.hpp"

namespace {

int start_mpi(const char* through, int* argc, char*** argv, int* provided) {
  const auto next = reinterpret_cast<decltype(&MPI_Init_thread)>(anole::dropin::find_next(through));
  int level = 0;
  return next == nullptr
             ? MPI_ERR_OTHER
             : next(argc, argv, MPI_THREAD_MULTIPLE, provided == nullptr ? &level : provided);
}

}  // namespace

ANOLE_API int MPI_Init(int* argc, char*** argv) {
  return start_mpi("MPI_Init_thread", argc, argv, nullptr);
}
ANOLE_API int PMPI_Init(int* argc, char*** argv) {
  return start_mpi("PMPI_Init_thread", argc, argv, nullptr);
}
ANOLE_API int MPI_Init_thread(int* argc, char*** argv, int /*required*/, int* provided) {
  return start_mpi("MPI_Init_thread", argc, argv, provided);
}
ANOLE_API int PMPI_Init_thread(int* argc, char*** argv, int /*required*/, int* provided) {
  return start_mpi("PMPI_Init_thread", argc, argv, provided);
}
