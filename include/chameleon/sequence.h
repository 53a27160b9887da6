/* Sequences collect the outcome of _Tile_Async calls. Tasks are ordered by the tiles that they
 * touch, across calls and sequences. A call on a sequence whose status is not 0 submits nothing,
 * and returns CHAMELEON_ERR_SEQUENCE_FLUSHED. */
#ifndef CHAMELEON_SEQUENCE_H
#define CHAMELEON_SEQUENCE_H

#include <chameleon/struct.h>

BEGIN_C_DECLS

/* Makes a sequence whose status is 0. It serves until CHAMELEON_Finalize. */
ANOLE_API int CHAMELEON_Sequence_Create(RUNTIME_sequence_t** sequence);
/* Frees it, without waiting. */
ANOLE_API int CHAMELEON_Sequence_Destroy(RUNTIME_sequence_t* sequence);
/* Waits for all tasks, whatever their sequence; collective. Returns the sequence's first failure,
 * which is the same on all ranks: LAPACK's info, an error code, or 0. */
ANOLE_API int CHAMELEON_Sequence_Wait(RUNTIME_sequence_t* sequence);
/* The same, but for this sequence's tasks alone, and those that they depend on. A block or buffer
 * that it has used is then the program's again. If another sequence reads that too, the program may
 * only read it; if one writes it, the program must wait for that one. Not in Chameleon. */
ANOLE_API int CHAMELEON_Sequence_Wait_Own(RUNTIME_sequence_t* sequence);
/* Sets *done to 1 if this rank's tasks of the sequence have ended, and else to 0. It does not
 * block, is not collective, and does not replace a wait. Not in Chameleon. */
ANOLE_API int CHAMELEON_Sequence_Test(RUNTIME_sequence_t* sequence, int* done);
/* Sets the request's status to CHAMELEON_ERR_SEQUENCE_FLUSHED, and the sequence's too unless it
 * holds a failure. Tasks that were submitted still run. */
ANOLE_API int CHAMELEON_Sequence_Flush(RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);

/* Make and free a request, which may also be a variable set to RUNTIME_REQUEST_INITIALIZER. It may
 * serve many calls, and must live until the wait. */
ANOLE_API int CHAMELEON_Request_Create(RUNTIME_request_t** request);
ANOLE_API int CHAMELEON_Request_Destroy(RUNTIME_request_t* request);

END_C_DECLS

#endif
