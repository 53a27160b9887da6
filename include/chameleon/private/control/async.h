/* Sequences, under the names that Chameleon keeps private. */
#ifndef CHAMELEON_CONTROL_ASYNC_H
#define CHAMELEON_CONTROL_ASYNC_H

#include <control/context.h>

static inline int chameleon_sequence_create(CHAM_context_t* context,
                                            RUNTIME_sequence_t** sequence) {
  (void)context;
  return CHAMELEON_Sequence_Create(sequence);
}
static inline int chameleon_sequence_wait(CHAM_context_t* context, RUNTIME_sequence_t* sequence) {
  (void)context;
  return CHAMELEON_Sequence_Wait(sequence);
}
static inline int chameleon_sequence_destroy(CHAM_context_t* context,
                                             RUNTIME_sequence_t* sequence) {
  (void)context;
  return CHAMELEON_Sequence_Destroy(sequence);
}

/* Gives both this status, and returns it. Later calls on the sequence submit nothing, so all ranks
 * must fail together. */
static inline int chameleon_request_fail(RUNTIME_sequence_t* sequence, RUNTIME_request_t* request,
                                         int status) {
  sequence->request = request;
  return sequence->status = request->status = status;
}

#endif
