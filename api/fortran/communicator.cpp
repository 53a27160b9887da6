// What the Fortran module cannot say itself: an MPI_Comm has no interoperable type.
#include "api/chameleon/entry.hpp"

extern "C" ANOLE_API int chameleon_init_on_fortran_comm(int ncpus, int ngpus, int threads,
                                                        [[maybe_unused]] int handle) {
  MPI_Comm comm = MPI_COMM_WORLD;
#ifdef ANOLE_USE_MPI
  // Before MPI starts, the program can have no other; after it ends, the call is refused.
  int started = 0;
  int ended = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  if (started != 0 && ended == 0) comm = MPI_Comm_f2c(handle);
  if (comm == MPI_Comm{}) comm = MPI_COMM_NULL;  // Open MPI's answer to a bad handle
#endif
  return CHAMELEON_InitParComm(ncpus, ngpus, threads, comm);
}
