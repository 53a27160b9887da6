/* For programs that give StarPU tasks of their own on our tiles. Those tasks and ours run as if in
 * the order of their submission, and every wait covers both. This header needs none of StarPU's;
 * <runtime/starpu/chameleon_starpu.h> adds them. */
#ifndef CHAMELEON_RUNTIME_H
#define CHAMELEON_RUNTIME_H

#include <chameleon/runtime_struct.h>
#include <chameleon/sequence.h>
#include <chameleon/struct_context.h>

BEGIN_C_DECLS

/* The context's settings; NULL before CHAMELEON_Init. From this call or the first
 * RUNTIME_data_getaddr on, the workers stay ready between our calls, so the program may also use
 * StarPU's own waits. */
ANOLE_API CHAM_context_t* CHAMELEON_GetContext(void);

/* The starpu_data_handle_t of a tile, whichever rank owns it; NULL on error. Not collective. It has
 * StarPU's matrix interface, covers the whole stored tile, and lasts as long as the descriptor. A
 * tile that was never written holds zeros. The handle's user data is reserved. */
ANOLE_API void* RUNTIME_data_getaddr(const CHAM_desc_t* A, int row, int col);

/* CHAMELEON_Desc_Flush, for one tile or for all. Every rank must make the call. */
ANOLE_API void RUNTIME_data_flush(const RUNTIME_sequence_t* sequence, const CHAM_desc_t* A, int row,
                                  int col);
ANOLE_API void RUNTIME_desc_flush(const CHAM_desc_t* A, const RUNTIME_sequence_t* sequence);

/* Fills in `options`: priority 0, any worker (-1), and no scratch space. */
ANOLE_API void RUNTIME_options_init(RUNTIME_option_t* options, CHAM_context_t* context,
                                    RUNTIME_sequence_t* sequence, RUNTIME_request_t* request);
/* Frees scratch space that is left. */
ANOLE_API void RUNTIME_options_finalize(RUNTIME_option_t* options, CHAM_context_t* context);
/* Makes ws_worker and ws_host handles of that many bytes, for STARPU_SCRATCH mode; NULL for 0. */
ANOLE_API int RUNTIME_options_ws_alloc(RUNTIME_option_t* options, size_t worker_bytes,
                                       size_t host_bytes);
/* Frees them, if there are any, once their tasks have ended. Does not wait. */
ANOLE_API int RUNTIME_options_ws_free(RUNTIME_option_t* options);

/* Label the tasks in between in StarPU's own traces. */
ANOLE_API void RUNTIME_iteration_push(CHAM_context_t* context, unsigned long iteration);
ANOLE_API void RUNTIME_iteration_pop(CHAM_context_t* context);

/* As CHAMELEON_Distributed_stop, CHAMELEON_Comm_rank, CHAMELEON_Comm_size and CHAMELEON_timer. */
ANOLE_API void RUNTIME_barrier(CHAM_context_t* context);
ANOLE_API int RUNTIME_comm_rank(CHAM_context_t* context);
ANOLE_API int RUNTIME_comm_size(CHAM_context_t* context);
ANOLE_API double RUNTIME_get_time(void);

END_C_DECLS

#endif
