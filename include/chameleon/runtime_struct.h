/* What a program keeps while it submits tasks of its own. */
#ifndef CHAMELEON_RUNTIME_STRUCT_H
#define CHAMELEON_RUNTIME_STRUCT_H

#include <chameleon/struct.h>

BEGIN_C_DECLS

/* The fields are the program's, to pass on to StarPU as it likes. */
typedef struct runtime_option_s {
  RUNTIME_sequence_t* sequence;
  RUNTIME_request_t* request;
  int profiling, parallel, priority, workerid, forcesub, withcuda;
  size_t ws_wsize, ws_hsize; /* bytes of scratch space, */
  void *ws_worker, *ws_host; /* and its handles */
  void* schedopt;
} RUNTIME_option_t;

END_C_DECLS

#endif
