// This process's place in the job.
#pragma once

#include <anole/mpi.h>

namespace anole::cli {

inline int world_rank() {
  int rank = 0;
#ifdef ANOLE_USE_MPI
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#endif
  return rank;
}

}  // namespace anole::cli
