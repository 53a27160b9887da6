/* A program that links libanole_lapack and no BLAS, and watches how it behaves as a guest.
 *
 *   dropin_guest [a BLAS to open as Python would]
 *
 * With ANOLE_DROPIN_MIN=10, 3 of its dgemm calls are forwarded, and 24 are served.
 */
#include <dirent.h>
#include <dlfcn.h>
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "testing/api/dropin/idle.h"
#include "testing/api/dropin/noise.h"

typedef const int* Int;
void dgemm_(const char*, const char*, Int, Int, Int, const double*, double*, Int, double*, Int,
            const double*, double*, Int);

static void require(int holds, const char* what) {
  if (!holds) fprintf(stderr, "FAILED: %s\n", what), _exit(EXIT_FAILURE);
}

static void multiply(int n, int seed) {
  enum { ld = 24 };
  double a[ld * ld];
  double c[ld * ld];
  for (int k = 0; k < ld * ld; ++k) a[k] = creal(noise(seed, k, 0)), c[k] = NAN;
  dgemm_("T", "N", &n, &n, &n, &(double){1}, a, &(int){ld}, a, &(int){ld}, &(double){0}, c,
         &(int){ld});
  for (int k = 0; k < ld * ld; ++k) {
    double sum = 0;
    for (int l = 0; l < n; ++l) sum += a[l + k % ld * ld] * a[l + k / ld * ld];
    require(k % ld < n && k / ld < n ? fabs(c[k] - sum) < 1e-13 : isnan(c[k]), "a product");
  }
}

static void* multiply_often(void* seed) {
  for (int k = 0; k < 5; ++k) multiply(20 + k, *(int*)seed);
  return NULL;
}

static void require_all_threads_within(const cpu_set_t* given) {
  DIR* threads = opendir("/proc/self/task");
  for (const struct dirent* thread; (thread = readdir(threads)) != NULL;) {
    cpu_set_t cores;
    if (sched_getaffinity(atoi(thread->d_name), sizeof cores, &cores) != 0) continue;
    CPU_OR(&cores, &cores, given);
    require(CPU_EQUAL(&cores, given), "a thread has left the process's cores");
  }
  closedir(threads);
}

static void multiply_at_exit(void) { multiply(20, 0); }

int main(int argc, char** argv) {
  cpu_set_t given;
  sched_getaffinity(0, sizeof given, &given);
  atexit(multiply_at_exit); /* after Anole has ended */
  if (argc > 1) require(dlopen(argv[1], RTLD_LAZY | RTLD_LOCAL) != NULL, "opening the BLAS");
  multiply(9, 0);
  if (argc > 1) require(!dlopen(LIBRARY, RTLD_LAZY | RTLD_NOLOAD), "a small call loads Anole");

  pthread_t threads[4];
  int seeds[] = {1, 2, 3, 4};
  for (int k = 0; k < 4; ++k) pthread_create(&threads[k], NULL, multiply_often, &seeds[k]);
  for (int k = 0; k < 4; ++k) pthread_join(threads[k], NULL);
  multiply(10, 0);
  require(idles(), "CPU time is used between calls");
  require_all_threads_within(&given);

  const pid_t child = fork();
  if (child == 0) multiply(20, 0), exit(EXIT_SUCCESS);
  int status = 1;
  require(waitpid(child, &status, 0) == child && status == 0, "a child of fork");
  multiply(20, 0);

  void* anole = dlopen(LIBRARY, RTLD_LAZY | RTLD_NOLOAD);
  require(anole != NULL, "Anole is not loaded");
  int (*mpi_initialized)(int*);
  int (*init)(int, int);
  int (*finalize)(void);
  *(void**)&mpi_initialized = dlsym(anole, "MPI_Initialized");
  *(void**)&init = dlsym(anole, "CHAMELEON_Init");
  *(void**)&finalize = dlsym(anole, "CHAMELEON_Finalize");
  if (mpi_initialized != NULL) mpi_initialized(&status);
  require(status == 0, "MPI has been started");

  /* The program's own context comes first. */
  require(init(1, 0) == 0, "CHAMELEON_Init");
  multiply(20, 0);
  require(finalize() == 0, "CHAMELEON_Finalize");
  multiply(20, 0);
  multiply(24, 0);
  return EXIT_SUCCESS;
}
