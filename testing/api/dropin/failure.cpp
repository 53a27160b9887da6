// A program whose dgemm fails within a task: its own CBLAS, which the tiles go to, throws.
//
//   dropin_failure BETA
#include <algorithm>
#include <cstdlib>
#include <stdexcept>
#include <vector>

extern "C" {
void dgemm_(const char*, const char*, const int*, const int*, const int*, const double*,
            const double*, const int*, const double*, const int*, const double*, double*,
            const int*, std::size_t, std::size_t);

void cblas_dgemm() { throw std::runtime_error("the kernel has failed"); }
void cblas_ztbsv() {}  // by which Anole takes this for a whole CBLAS
}

int main(int /*argc*/, char** argv) {
  constexpr int n = 20;
  constexpr double alpha = 1;
  const double beta = std::strtod(argv[1], nullptr);
  const std::vector<double> ones(n * n, 1);
  std::vector<double> c = ones;
  dgemm_("N", "N", &n, &n, &n, &alpha, ones.data(), &n, ones.data(), &n, &beta, c.data(), &n, 1, 1);
  return std::ranges::count(c, n + beta) == n * n ? EXIT_SUCCESS : EXIT_FAILURE;
}
