/* The shortest way in: solve A x = b on ordinary column-major arrays. Under mpirun they are
 * rank 0's, and every rank makes the call. */
#include <chameleon.h>
#include <stdlib.h>

int main(void) {
  enum { n = 500 };
  static double a[n * n];
  static double x[n];
  for (int j = 0; j < n; ++j) {
    for (int i = j; i < n; ++i) a[i + j * n] = i == j ? n + 1 : 1;
    x[j] = 2 * n; /* the sum of a row, so the solution is all ones */
  }

  if (CHAMELEON_Init(-1, -1) != CHAMELEON_SUCCESS) return EXIT_FAILURE;
  const int info = CHAMELEON_dposv(ChamLower, n, 1, a, n, x, n);
  const int rank = CHAMELEON_Comm_rank();
  CHAMELEON_Finalize();
  if (rank != 0) return EXIT_SUCCESS;

  double error = 0;
  for (int i = 0; i < n; ++i) error += fabs(x[i] - 1);
  printf("info %d, error %.1e\n", info, error);
  return info == 0 && error < 1e-10 ? EXIT_SUCCESS : EXIT_FAILURE;
}
