/* <mpi.h> in an MPI build, without its C++ bindings, which need a library of their own. */
#ifndef ANOLE_MPI_H
#define ANOLE_MPI_H

#include <anole/config.h>

#ifdef ANOLE_USE_MPI
#ifndef OMPI_SKIP_MPICXX
#define OMPI_SKIP_MPICXX 1
#endif
#ifndef MPICH_SKIP_MPICXX
#define MPICH_SKIP_MPICXX 1
#endif
#include <mpi.h>
#endif

#endif
