// Small LAPACK-layout calls against the same calls made straight to OpenBLAS.
//
//   versus_openblas [largest n]
#include "cli/dense/dense.hpp"  // first: it makes the C interface use std::complex

#include <chameleon.h>
#include <fmt/format.h>

#include "bench/measure.hpp"

namespace {

using namespace anole;
using namespace anole::cli;

// The median time of `call` on a fresh copy of A, whose last result stays in `output`.
double typical(const Dense<double>& a, Dense<double>& output, auto call) {
  std::vector<double> times(15);
  for (double& time : times) {
    output = a;
    time = seconds([&] { call(output.values.data()); });
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

bool compare(const char* name, const Dense<double>& a, auto peer, auto ours) {
  Dense<double> expected;
  Dense<double> actual;
  const double peer_time = typical(a, expected, peer);
  const double our_time = typical(a, actual, ours);
  const bool agree = in_ulps(actual - expected, norm(expected) * a.rows) <= 10;
  fmt::print("{:<7} {:>5} {:>11.1f} {:>11.1f} {:>6.2f} {}\n", name, a.rows, 1e6 * peer_time,
             1e6 * our_time, peer_time / our_time, agree ? "SUCCESS" : "FAILED");
  return agree;
}

}  // namespace

int main(int argc, char** argv) {
  const int largest = argc > 1 ? std::stoi(argv[1]) : 2048;
  if (CHAMELEON_Init(-1, -1) != 0) return 1;
  fmt::print("routine     n openblas_us    anole_us  ratio check\n");
  bool agree = true;
  for (int n = 256; n <= largest; n = n % 3 == 0 ? n / 3 * 4 : n / 2 * 3) {
    Dense<double> a = random_matrix<double>(n, n, 1);
    for (int k = 0; k < n; ++k) a(k, k) += n;
    double* x = a.values.data();
    agree &= compare(
        "dgemm", a,
        [=](double* c) {
          cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, n, n, n, 1, x, n, x, n, 1, c, n);
        },
        [=](double* c) {
          CHAMELEON_dgemm(ChamNoTrans, ChamTrans, n, n, n, 1, x, n, x, n, 1, c, n);
        });
    agree &= compare(
        "dpotrf", a, [=](double* c) { LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'L', n, c, n); },
        [=](double* c) { CHAMELEON_dpotrf(ChamLower, n, c, n); });
  }
  return CHAMELEON_Finalize() == 0 && agree ? 0 : 1;
}
