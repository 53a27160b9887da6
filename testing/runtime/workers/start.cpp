// What a context does to the program's own use of its GPUs.
#include <cuda_runtime_api.h>

#include <filesystem>

#include "testing/runtime/workers/solvers.hpp"

namespace anole::testing {
namespace {

class GpuStart : public ::testing::Test {
 protected:
  void SetUp() override {
    stop();
    EXPECT_EQ(cudaGetDeviceCount(&gpus), cudaSuccess);
  }

  int gpus = 0;
};

// StarPU times the buses once in a process, so this comes first.
TEST_F(GpuStart, TheFirstOnAHostKeepsTheProgramsMemory) {
  std::string home = std::filesystem::temp_directory_path() / "anole-start-XXXXXX";
  EXPECT_NE(mkdtemp(home.data()), nullptr);
  const Variable fresh("XDG_CACHE_HOME", home);
  int value = 42;
  void* memory = nullptr;
  EXPECT_EQ(cudaMalloc(&memory, sizeof value), cudaSuccess);
  EXPECT_EQ(cudaMemcpy(memory, &value, sizeof value, cudaMemcpyDefault), cudaSuccess);
  expect_product<double>(Context(), 100, 32);
  value = 0;
  EXPECT_EQ(cudaMemcpy(&value, memory, sizeof value, cudaMemcpyDeviceToHost), cudaSuccess);
  EXPECT_EQ(value, 42);
  EXPECT_EQ(cudaFree(memory), cudaSuccess);
  std::filesystem::remove_all(home);
}

// With two ranks and two GPUs, each rank once has the other's GPU current.
TEST_F(GpuStart, TheCurrentDeviceStays) {
  if (gpus < 2) GTEST_SKIP() << "there is only one GPU";
  for (const int callers : {1, 0}) {
    EXPECT_EQ(cudaSetDevice(callers), cudaSuccess);
    expect_solution<double>(Context(), "posv", 300, 64);  // it pins a block
    int current = -1;
    EXPECT_EQ(cudaGetDevice(&current), cudaSuccess);
    EXPECT_EQ(current, callers);
  }
}

TEST_F(GpuStart, TheCoresStandInForAFullGpu) {
  if (gpus > 1) GTEST_SKIP() << "there are other GPUs";
  const auto barrier = [] { const Context all_ranks({.gpus = 0}); };
  for (const std::size_t left : {16, 800}) {
    barrier();
    std::size_t free = 0;
    std::size_t total = 0;
    void* taken = nullptr;
    if (world_rank() == 0) {
      EXPECT_EQ(cudaMemGetInfo(&free, &total), cudaSuccess);
      EXPECT_EQ(cudaMalloc(&taken, free - (left << 20)), cudaSuccess);
    }
    ::testing::internal::CaptureStderr();
    const Context context({.cpus = 0});
    const std::string printed = captured_stderr();
    EXPECT_EQ(context.gpus(), 0);
    EXPECT_EQ(std::ranges::count(printed, '\n'), world_rank() == 0 ? 1 : 0) << printed;
    expect_solution<double>(context, "posv", 300, 64);
    EXPECT_EQ(cudaFree(taken), cudaSuccess);
  }
  barrier();
  EXPECT_EQ(Context().gpus(), 1);
}

}  // namespace
}  // namespace anole::testing
