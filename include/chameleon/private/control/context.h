/* Names that Chameleon keeps private, but that programs use. Each stands for a public one. */
#ifndef CHAMELEON_CONTROL_CONTEXT_H
#define CHAMELEON_CONTROL_CONTEXT_H

#include <chameleon.h>

static inline CHAM_context_t* chameleon_context_self(void) { return CHAMELEON_GetContext(); }

/* These print a line on stderr. Neither ends the process. */
static inline void chameleon_error(const char* function, const char* message) {
  fprintf(stderr, "CHAMELEON ERROR: %s(): %s\n", function, message);
}
static inline void chameleon_fatal_error(const char* function, const char* message) {
  fprintf(stderr, "CHAMELEON FATAL ERROR: %s(): %s\n", function, message);
}

#endif
