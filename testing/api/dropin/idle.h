#ifndef TESTING_IDLE_H
#define TESTING_IDLE_H

#include <time.h>

/* Whether all threads together use next to no CPU time while this one sleeps. */
static inline int idles(void) {
  const struct timespec nap = {0, 200000000};
  const clock_t before = clock();
  nanosleep(&nap, NULL);
  return clock() - before < CLOCKS_PER_SEC / 50;
}

#endif
