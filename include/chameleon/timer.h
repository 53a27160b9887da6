#ifndef CHAMELEON_TIMER_H
#define CHAMELEON_TIMER_H

#include <stddef.h>
#include <sys/time.h>

/* Wall-clock seconds. Needs no context. */
static inline double CHAMELEON_timer(void) {
  struct timeval now;
  gettimeofday(&now, NULL);
  return (double)now.tv_sec + 1e-6 * (double)now.tv_usec;
}

#endif
