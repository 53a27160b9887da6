/* A file system without locks, as Lustre is when it is mounted with `noflock`. It holds every file
 * whose path has "no-locks" in it. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

static int refuses(int file) {
  char link[32];
  char path[PATH_MAX] = "";
  snprintf(link, sizeof link, "/proc/self/fd/%d", file);
  if (readlink(link, path, sizeof path - 1) < 0 || strstr(path, "no-locks") == NULL) return 0;
  errno = ENOSYS;
  return 1;
}

int flock(int file, int operation) {
  int (*next)(int, int);
  *(void**)&next = dlsym(RTLD_NEXT, "flock");
  return refuses(file) ? -1 : next(file, operation);
}

int fcntl(int file, int command, ...) {
  int (*next)(int, int, ...);
  *(void**)&next = dlsym(RTLD_NEXT, "fcntl");
  va_list rest;
  va_start(rest, command);
  void* const argument = va_arg(rest, void*);
  va_end(rest);
  const int locks = command == F_SETLK || command == F_SETLKW;
  return locks && refuses(file) ? -1 : next(file, command, argument);
}
