// The ways in which a LAPACK-layout call reaches the program's arrays.
#include "bench/memory.hpp"
#include "testing/support.hpp"

namespace anole::testing {
namespace {

// Checks potrf and gemm, with padded arrays that share their pages, and the way that was taken.
void expect_route(const char* route, int n) {
  ::testing::internal::CaptureStderr();
  start_c();
  const Dense<double> b = random_matrix<double>(n, n, 1);
  for (const Uplo uplo : {Uplo::Lower, Uplo::Upper}) {
    const Dense<double> a = sum<double>(1, hermitian(uplo, b), n, identity<double>(n));
    Dense<double> expected = poisoned(uplo, a);
    Dense<double> actual = expected;
    LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, uplo == Uplo::Lower ? 'L' : 'U', n,
                        expected.values.data(), n);
    EXPECT_EQ(CHAMELEON_dpotrf(static_cast<cham_uplo_t>(uplo), n, actual.values.data(), n), 0);
    EXPECT_TRUE(matches(actual, expected, 1e-11));
  }
  for (const double beta : {0.0, 2.0}) {
    // The top third of the array is A, the next is C, and the last is neither's.
    const int m = n / 3;
    Dense<double> all = Dense<double>::of(n, n, [&](Index i, Index j) {
      return i < m || (i < 2 * m && beta != 0) ? b(i, j) : nan<double>;
    });
    const Dense<double> c = sum<double>(1, all.view(0, 0, m, n) * b, beta, all.view(m, 0, m, n));
    const Dense<double> expected = Dense<double>::of(
        n, n, [&](Index i, Index j) { return m <= i && i < 2 * m ? c(i - m, j) : all(i, j); });
    EXPECT_EQ(CHAMELEON_dgemm(ChamNoTrans, ChamNoTrans, m, n, n, 1, &all(0, 0), n,
                              const_cast<double*>(b.values.data()), n, beta, &all(m, 0), n),
              0);
    EXPECT_TRUE(matches(all, expected, 1e-11));
#ifdef ANOLE_USE_CUDA
    cudaPointerAttributes attributes{};
    if (cudaPointerGetAttributes(&attributes, &all(0, 0)) == cudaSuccess) {
      EXPECT_EQ(attributes.type, cudaMemoryTypeUnregistered);
    }
#endif
  }
  stop();
  std::istringstream printed(captured_stderr());
  int calls = 0;
  for (std::string line; std::getline(printed, line);) calls += line.ends_with(route) ? 1 : 0;
  EXPECT_EQ(calls, 4) << printed.str();
}

class LifecycleArrays : public ::testing::Test {
  void SetUp() override {
    if (world_size() > 1) GTEST_SKIP() << "these ways are for one rank";
    stop();
  }
  Variable verbose_{"ANOLE_VERBOSE", "1"};
};
using GpuArrays = LifecycleArrays;

TEST_F(LifecycleArrays, SmallCallsStayOnTheCallingThread) {
  const int threads = blas_library::threads();
  expect_route("on the calling thread", 100);
  EXPECT_EQ(blas_library::threads(), threads);
}

TEST_F(LifecycleArrays, PiecesTakeTurnsInTheSlots) {
  const Variable copies("CHAMELEON_TRANSLATION_MODE", "out");
  const Variable tile("CHAMELEON_TILE_SIZE", "7");
  expect_route("through pinned memory", 100);
}

TEST_F(GpuArrays, OrdinaryMemoryIsCopiedInPieces) { expect_route("through pinned memory", 4500); }

TEST_F(GpuArrays, WhatDoesNotFitIsPinnedForTheCall) {
  const Variable limit("STARPU_LIMIT_CUDA_MEM", std::to_string(32 / std::max(context().gpus(), 1)));
  stop();
  const Variable tile("CHAMELEON_TILE_SIZE", "256");
  expect_route("pinned in place", 3100);
}

}  // namespace
}  // namespace anole::testing
