/* All that a program needs for StarPU tasks of its own: our interface, and the headers of the
 * StarPU that we run on. */
#ifndef CHAMELEON_STARPU_H
#define CHAMELEON_STARPU_H

#include <chameleon.h>
#include <runtime/starpu/cham_tile_interface.h>

/* The program may have included us inside extern "C". */
#ifdef __cplusplus
extern "C++" {
#endif
#include <starpu.h>
#ifdef CHAMELEON_USE_MPI
#include <starpu_mpi.h>
#endif
#ifdef __cplusplus
}
#endif

/* RUNTIME_data_getaddr, with the handle's type. `type` is ignored. */
#define RTBLKADDR(desc, type, row, col) ((starpu_data_handle_t)RUNTIME_data_getaddr(desc, row, col))

#endif
