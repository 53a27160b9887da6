/* The context: one per process, between CHAMELEON_Init and CHAMELEON_Finalize. */
#ifndef CHAMELEON_CONTROL_H
#define CHAMELEON_CONTROL_H

#include <chameleon/types.h>

BEGIN_C_DECLS

/* Starts this many workers on each rank of MPI_COMM_WORLD; -1 takes the rank's share of its host.
 * If the program has not started MPI, Init starts it and Finalize ends it. */
ANOLE_API int CHAMELEON_Init(int ncpus, int ngpus);
/* The `ncpus` cores form groups of at most `threads_per_worker`, and each group is one worker,
 * which runs a task on all its cores. With 1 or -1, this is Init. */
ANOLE_API int CHAMELEON_InitPar(int ncpus, int ngpus, int threads_per_worker);
/* As InitPar, on the ranks of `comm`; ranks and grids are then counted within it. */
ANOLE_API int CHAMELEON_InitParComm(int ncpus, int ngpus, int threads_per_worker, MPI_Comm comm);

/* Who ends an MPI that the library has started: Finalize, or the process's exit, so that Init may
 * follow Finalize. With the third, the context is this process alone, and never calls MPI. */
typedef enum { ChamMpiUntilFinalize, ChamMpiUntilExit, ChamMpiNever } cham_mpi_t;
/* As Init, with that choice; not in Chameleon. */
ANOLE_API int CHAMELEON_InitMpi(int ncpus, int ngpus, cham_mpi_t mpi);

/* Waits for all ranks' tasks, and stops the workers. Init may follow while MPI is alive. */
ANOLE_API int CHAMELEON_Finalize(void);

/* 1 between Init and Finalize, else 0. */
ANOLE_API int CHAMELEON_Initialized(void);
/* The version of the interface. Null pointers are skipped, but one must be given. Needs no
 * context. */
ANOLE_API int CHAMELEON_Version(int* major, int* minor, int* micro);
/* The bytes of one element. Needs no context. */
ANOLE_API int CHAMELEON_Element_Size(cham_flttype_t type);

/* These return the value, or -1 without a context. They are not collective. */
ANOLE_API int CHAMELEON_Comm_rank(void);    /* this process's rank */
ANOLE_API int CHAMELEON_My_Mpi_Rank(void);  /* the same */
ANOLE_API int CHAMELEON_Comm_size(void);    /* the number of ranks */
ANOLE_API int CHAMELEON_GetThreadNbr(void); /* this rank's CPU workers */
ANOLE_API int CHAMELEON_GetGpuNbr(void);    /* this rank's GPUs; not in Chameleon */

/* Both wait for all tasks, on all ranks. */
ANOLE_API int CHAMELEON_Distributed_start(void);
ANOLE_API int CHAMELEON_Distributed_stop(void);

/* Stop and restart the workers. While paused, tasks are only queued; a wait still runs them. */
ANOLE_API int CHAMELEON_Pause(void);
ANOLE_API int CHAMELEON_Resume(void);

/* Switch an option of <chameleon/constants.h> on or off. All ranks must do the same. */
ANOLE_API int CHAMELEON_Enable(int option);
ANOLE_API int CHAMELEON_Disable(int option);
/* Write or read a parameter of that header. All ranks must set the same value. Until a tile size is
 * set, Get gives the one for a large matrix. */
ANOLE_API int CHAMELEON_Set(int parameter, int value);
ANOLE_API int CHAMELEON_Get(int parameter, int* value);
/* The tile size that suits a matrix of this order, or the one that was set; not in Chameleon. */
ANOLE_API int CHAMELEON_Tile_Size(int order);

/* The bytes of tiles, partial sums included, that this rank sends to other ranks for all calls made
 * since Init, or -1 without a context. Not collective, and not in Chameleon. */
ANOLE_API long long CHAMELEON_Bytes_Sent(void);
/* Replaces the bar of CHAMELEON_PROGRESS, in this and later contexts; NULL brings the bar back.
 * During a long call, rank 0 calls `callback` a few times a second, from a thread of its own, and
 * at the end with `done` equal to `total`. It must not call this library. */
ANOLE_API int CHAMELEON_Set_update_progress_callback(void (*callback)(int done, int total));
/* Waits for all tasks, on all ranks; rank 0 then prints on stderr what CHAMELEON_GENERATE_STATS has
 * counted so far. */
ANOLE_API void RUNTIME_kernelprofile_display(void);

/* Does nothing: message tags never run out. */
static inline void CHAMELEON_user_tag_size(int width, int separator) {
  (void)width;
  (void)separator;
}

END_C_DECLS

#endif
