/* The context, as programs read it. */
#ifndef CHAMELEON_STRUCT_CONTEXT_H
#define CHAMELEON_STRUCT_CONTEXT_H

#include <chameleon/struct.h>

BEGIN_C_DECLS

/* The values are those of the last CHAMELEON_GetContext; writing them has no effect. */
typedef struct chameleon_context_s {
  RUNTIME_id_t scheduler;
  int nworkers, ncudas, nthreads_per_worker; /* of this rank */
  cham_bool_t warnings_enabled, autotuning_enabled, parallel_enabled, generic_enabled;
  cham_bool_t runtime_paused;
  cham_householder_t householder;
  cham_translation_t translation;
  int nb, ib, rhblock, lookahead;
  MPI_Comm comm;
} CHAM_context_t;

END_C_DECLS

#endif
