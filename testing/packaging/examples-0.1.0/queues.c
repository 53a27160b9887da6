/* MAGMA's queue interface: y = A x on a queue, with no runtime to start.
 *
 *   cc queues.c $(pkg-config --cflags --libs anole_magma) */
#include <magma_v2.h>
#include <stdio.h>

enum { n = 1000 };

int main(void) {
  static double x[n];
  static double y[n];
  double* dA = NULL;
  double* dx = NULL;
  double* dy = NULL;
  magma_queue_t queue = NULL;
  if (magma_init() || magma_queue_create(0, &queue) || magma_dmalloc(&dA, (size_t)n * n) ||
      magma_dmalloc(&dx, n) || magma_dmalloc(&dy, n)) {
    return 1;
  }

  for (int i = 0; i < n; ++i) x[i] = i;
  magmablas_dlaset(MagmaLower, n, n, 1, 2, dA, n, queue);
  magma_dsetvector(n, x, 1, dx, 1, queue);
  magmablas_dsymv(MagmaLower, n, 1, dA, n, dx, 1, 0, dy, 1, queue);
  magma_dgetvector(n, dy, 1, y, 1, queue);

  int wrong = 0;
  for (int i = 0; i < n; ++i) wrong += y[i] != n * (n - 1) / 2.0 + i;
  printf("%d of %d elements are wrong\n", wrong, n);

  magma_free(dA);
  magma_free(dx);
  magma_free(dy);
  magma_queue_destroy(queue);
  magma_finalize();
  return wrong != 0;
}
