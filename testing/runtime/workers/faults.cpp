// Faults on the last rank. Every rank gets the same error, and the next call works.
#include <dlfcn.h>
#include <malloc.h>
#include <sys/resource.h>

#include <atomic>
#include <thread>

#include "bench/memory.hpp"
#include "testing/support.hpp"

#ifdef ANOLE_USE_CUDA
#include <cublas_v2.h>
#endif

namespace {

// Lets so many of the workers' calls of one kind pass, and fails the next.
struct Fuse {
  std::atomic<long> left = -1;

  bool blows() { return left >= 0 && std::this_thread::get_id() != programs && left-- == 0; }
  static inline const std::thread::id programs = std::this_thread::get_id();
};
Fuse host_allocation;
thread_local long allocations_left = -1;  // for the thread that sets it

}  // namespace

void* operator new(std::size_t bytes) {
  static const auto real = reinterpret_cast<void* (*)(std::size_t)>(dlsym(RTLD_NEXT, "_Znwm"));
  if (host_allocation.blows() || (allocations_left >= 0 && allocations_left-- == 0))
    throw std::bad_alloc();
  return real(bytes);
}

#ifdef ANOLE_USE_CUDA
namespace {
Fuse device_allocation, product, launch;
}

cudaError_t cudaMalloc(void** memory, std::size_t bytes) {
  static const auto real = reinterpret_cast<decltype(&cudaMalloc)>(dlsym(RTLD_NEXT, __func__));
  return device_allocation.blows() ? cudaErrorMemoryAllocation : real(memory, bytes);
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                             std::size_t shared, cudaStream_t stream) {
  static const auto real =
      reinterpret_cast<decltype(&cudaLaunchKernel)>(dlsym(RTLD_NEXT, __func__));
  return launch.blows() ? cudaErrorLaunchOutOfResources
                        : real(kernel, grid, block, arguments, shared, stream);
}

cublasStatus_t cublasDgemm_v2(cublasHandle_t handle, cublasOperation_t opa, cublasOperation_t opb,
                              int m, int n, int k, const double* alpha, const double* a, int lda,
                              const double* b, int ldb, const double* beta, double* c, int ldc) {
  static const auto real = reinterpret_cast<decltype(&cublasDgemm_v2)>(dlsym(RTLD_NEXT, __func__));
  return product.blows() ? CUBLAS_STATUS_EXECUTION_FAILED
                         : real(handle, opa, opb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
}
#endif

namespace anole::testing {
namespace {

using Mat = Matrix<double>;

class Faults : public ::testing::Test {
 protected:
  void SetUp() override { stop(); }

  // Each leaves the solution of A X = B in B.
  static std::vector<std::function<void(const Mat&, const Mat&)>> solvers() {
    return {[](const Mat& a, const Mat& b) { posv(a, b); },
            [](const Mat& a, const Mat& b) {
              Pivots pivots;
              gesv(a, pivots, b);
            },
            [](const Mat& a, const Mat& b) { gels(a, b); },
            [](const Mat& a, const Mat& b) { mixed_posv(Uplo::Lower, a, b, b); },
            [](const Mat& a, const Mat& b) {
              std::vector<double> w(a.rows());
              heevd(Job::Vectors, Uplo::Lower, a, w);
              gemm(1, transpose(a), b, 0, b);
              for (Index i = 0; i < a.rows(); ++i)
                lascal(Uplo::General, 1 / w[i], b.view(i, 0, 1, 1));
              gemm(1, a, b, 0, b);
            }};
  }

  // Blows the fuse later and later in each solver, until that ends first. Returns how many errors
  // there were; a solver without one must be right.
  int sweep(const Context& context, Fuse& fuse, Code code, const std::string& cause) const {
    constexpr Index n = 20;
    const Dense<double> values = random_symmetric<double>(true, n, n, 1);
    const Dense<double> x = random_matrix<double>(n, 1, 2);
    mallopt(M_PERTURB, 0x5a);  // a tile that no task has written holds no valid index
    int errors = 0;
    for (const auto& solve : solvers()) {
      for (bool blown = true; long passes : {0,  1,  2,  3,  4,  5,  6,   7,   8,   10,
                                             14, 19, 26, 35, 50, 80, 130, 210, 340, 1 << 30}) {
        if (!blown) break;
        const Mat a(context, n, n, {.tile = 6});
        const Mat b(context, n, 1, {.tile = 6});
        store(values, a);
        store(values * x, b);
        if (faulty) fuse.left = passes;
        std::array<bool, 2> outcomes{};  // of any rank: an error, and none
        try {
          solve(a, b);
        } catch (const Error& error) {
          EXPECT_EQ(error.code(), code) << error.what();
          EXPECT_THAT(error.what(), ::testing::HasSubstr(cause));
          outcomes[0] = true;
        }
        outcomes[1] = !outcomes[0];
        blown = fuse.left.exchange(-1) < 0 && faulty;
        combine(&blown, sizeof blown);
        combine(outcomes.data(), sizeof outcomes);
        EXPECT_NE(outcomes[0], outcomes[1]) << "the ranks disagree";
        errors += outcomes[0] ? 1 : 0;
        if (!outcomes[0]) {
          EXPECT_TRUE(matches(load(b), x, 1e-13)) << passes;
        }
      }
    }
    mallopt(M_PERTURB, 0);
    return errors;
  }

  static void expect_works(const Context& context) {
    const Mat a(context, 12, 12, {.tile = 3});
    laset(Uplo::Lower, 0, 9, a);
    EXPECT_EQ(potrf(a), 0);
    EXPECT_NEAR(lange(Norm::One, a), 3, 1e-14);
  }

  const bool faulty = world_rank() == world_size() - 1;
  const std::string last = fmt::format("rank {} ", world_size() - 1);
};

TEST_F(Faults, AnAllocationFailsInATask) {
  const Context context({.gpus = 0});
  EXPECT_GE(sweep(context, host_allocation, Code::OutOfResources, "out of host memory"), 25);
}

// The other ranks are throttled, and wait for tiles that this one will never send.
TEST_F(Faults, TheCallingThreadCannotAllocate) {
  if (world_size() == 1) GTEST_SKIP();
  EXPECT_EQ(CHAMELEON_Init(1, 0), 0);
  CHAM_desc_t* a = nullptr;
  CHAMELEON_Desc_Create(&a, nullptr, ChamRealDouble, 2, 2, 0, 160, 160, 0, 0, 160, 160,
                        world_size(), 1);
  EXPECT_EQ(CHAMELEON_dplgsy_Tile(160, ChamLower, a, 1), 0);
  expect_status(CHAMELEON_ERR_OUT_OF_RESOURCES, faulty ? "out of host memory" : last, [&] {
    if (faulty) allocations_left = 2000;
    return CHAMELEON_dpotrf_Tile(ChamLower, a);
  });
  EXPECT_EQ(CHAMELEON_Desc_Destroy(&a), 0);
  EXPECT_EQ(CHAMELEON_Finalize(), 0);
  expect_works(Context({.gpus = 0}));
}

TEST_F(Faults, TheAddressSpaceIsCapped) {
  const Context context({.gpus = 0});
  expect_works(context);
  rlimit former{};
  getrlimit(RLIMIT_AS, &former);
  const rlimit capped{static_cast<rlim_t>(host_memory("VmSize:") + 200) << 20, former.rlim_max};
  if (faulty) setrlimit(RLIMIT_AS, &capped);

  const Index n = 8192 * world_size();
  const Grid grid{world_size(), 1};
  expect_error(Code::OutOfResources, last,
               [&] { Mat(context, n, 8192, {.grid = grid, .memory = Memory::Block}); });
  expect_error(Code::OutOfResources, last,
               [&] { plrnt(Mat(context, n, 8192, {.tile = 512, .grid = grid}), 1); });
  // Past a limit, the refusal takes no memory.
  constexpr Index huge = 4'000'000;
  const auto anywhere = [](Index /*i*/, Index /*j*/) { return 0; };
  expect_error(Code::InternalLimit, "larger tiles",
               [&] { Mat(context, huge, huge, {.tile = 400, .owner = anywhere}); });
  expect_error(Code::InternalLimit, "smaller tiles",
               [&] { Mat(context, huge, huge, {.tile = 16384}); });
  expect_error(Code::OutOfResources, "out of memory",
               [&] { potrf(Mat(context, huge, huge, {.tile = 500})); });
  expect_works(context);
  setrlimit(RLIMIT_AS, &former);
}

TEST_F(Faults, TheBookkeepingOfSmallTilesDoesNotFit) {
  if (host_memory("VmSize:") > 1 << 20) GTEST_SKIP() << "a sanitizer has reserved its heap already";
  const Context context({.gpus = 0});
  expect_works(context);
  rlimit former{};
  getrlimit(RLIMIT_AS, &former);
  const rlimit capped{static_cast<rlim_t>(host_memory("VmSize:") + 400) << 20, former.rlim_max};
  if (faulty) setrlimit(RLIMIT_AS, &capped);

  for (const Memory memory : {Memory::PerTile, Memory::Block}) {
    const Mat a(context, 4000, 4000, {.tile = 8, .memory = memory});
    expect_error(Code::OutOfResources, "bookkeeping", [&] { lange(Norm::One, a); });
  }
  // No call has many new tiles, but together they are too many.
  expect_error(Code::OutOfResources, "bookkeeping", [&] {
    const Mat a(context, 1000, 1000, {.tile = 1});
    for (Index j = 0; j < a.cols(); ++j) laset(Uplo::General, 1, 1, a.view(0, j, a.rows(), 1));
  });
  expect_works(context);
  setrlimit(RLIMIT_AS, &former);
}

TEST_F(Faults, CopiesOfOtherRanksTilesDoNotFit) {
  if (world_size() == 1) GTEST_SKIP();
  const Variable limit("STARPU_LIMIT_CPU_MEM", faulty ? "48" : "4000");
  const Variable algorithm("CHAMELEON_GEMM_ALGO", "summa_c");
  const Context context({.gpus = 0});
  const auto on = [&](int rank, Index rows, Index cols) {
    return Mat(context, rows, cols,
               {.tile = 2048, .owner = [rank](Index /*i*/, Index /*j*/) { return rank; }});
  };
  const Mat a = on(0, 4096, 2048), x = on(0, 2048, 1), y = on(world_size() - 1, 4096, 1);
  laset(Uplo::General, 1, 1, a);
  laset(Uplo::General, 1, 1, x);
  expect_error(Code::OutOfResources, last + "would hold 64.0 MiB", [&] { gemm(1, a, x, 0, y); });
  gemm(1, a(0, 0), x, 0, y(0, 0));
  gemm(1, a(1, 0), x, 0, y(1, 0));
  EXPECT_EQ(lange(Norm::One, y), 4096 * 2048);
}

TEST_F(Faults, MatricesThatFitOnlyOneAtATime) {
  const Variable limit("STARPU_LIMIT_CPU_MEM", faulty ? "48" : "4000");
  const Context context({.gpus = 0});
  const auto filled = [&] {
    Mat a(context, 2048 * world_size(), 2048, {.tile = 512, .grid = {world_size(), 1}});
    laset(Uplo::General, 1, 1, a);
    return a;
  };
  std::optional<Mat> first = filled();
  expect_error(Code::OutOfResources, last + "would hold 64.0 MiB", filled);
  EXPECT_EQ(lange(Norm::Inf, *first), 2048);
  first.reset();
  EXPECT_EQ(lange(Norm::Inf, filled()), 2048);
}

TEST_F(Faults, ADistributionCallbackFails) {
  const Context context({.gpus = 0});
  expect_error(Code::Unexpected, "no such tile", [&] {
    Mat(context, 8, 8, {.tile = 2, .owner = [&](Index i, Index /*j*/) {
                          if (faulty && i == 3) throw std::runtime_error("no such tile");
                          return 0;
                        }});
  });
  expect_works(context);
}

TEST_F(Faults, OneRankCannotCreateADescriptor) {
  start_c();
  CHAM_desc_t* a = nullptr;
  const auto create = [&](int tile) {
    return CHAMELEON_Desc_Create(&a, nullptr, ChamRealDouble, tile, tile, 0, 8, 8, 0, 0, 8, 8,
                                 world_size(), 1);
  };
  expect_status(illegal, "tile size is 0", [&] { return create(faulty ? 0 : 2); });
  EXPECT_EQ(create(2), 0);
  EXPECT_EQ(CHAMELEON_dplgsy_Tile(8, ChamLower, a, 1), 0);
  EXPECT_EQ(CHAMELEON_dpotrf_Tile(ChamLower, a), 0);
  EXPECT_EQ(CHAMELEON_Desc_Destroy(&a), 0);
}

#ifdef ANOLE_USE_CUDA
using GpuFaults = Faults;

std::unique_ptr<void, decltype(&cudaFree)> take_all_but(std::size_t mebibytes) {
  std::size_t free = 0;
  std::size_t total = 0;
  void* taken = nullptr;
  EXPECT_EQ(cudaMemGetInfo(&free, &total), cudaSuccess);
  EXPECT_EQ(cudaMalloc(&taken, free - (mebibytes << 20)), cudaSuccess);
  return {taken, cudaFree};
}

void expect_factors(const Context& context, Index n, Index tile) {
  const Mat a(context, n, n, {.tile = tile});
  laset(Uplo::Lower, 1, n + 1, a);
  EXPECT_EQ(potrf(a), 0);
  EXPECT_NEAR(logdet(a), n * std::log(n) + std::log(2), 1e-6);  // of ones + n I
}

TEST_F(GpuFaults, CudaReportsAnError) {
  const Context context({.cpus = 0});
  EXPECT_GE(sweep(context, product, Code::Unexpected, "cuBLAS"), 5);
  EXPECT_GE(sweep(context, launch, Code::Unexpected, "CUDA"), 25);
}

// StarPU tries again for a tile, so only a kernel's scratch memory makes an error.
TEST_F(GpuFaults, AnAllocationFails) {
  int errors = 0;
  for (const int passes : {0, 1, 2, 3}) {
    const Context context({.cpus = 0});
    const Mat a(context, 9000, 3000, {.tile = 1500});
    plrnt(a, 1);
    if (faulty) device_allocation.left = passes;
    Pivots pivots;
    try {
      EXPECT_EQ(getrf(a, pivots), 0);
    } catch (const Error& error) {
      EXPECT_EQ(error.code(), Code::OutOfResources) << error.what();
      ++errors;
    }
    device_allocation.left = -1;
    expect_works(context);
  }
  EXPECT_GE(errors, 1);
}

TEST_F(GpuFaults, MostOfTheMemoryIsTaken) {
  if (world_size() > 1) GTEST_SKIP() << "the ranks share the GPU";
  expect_works(Context());  // loads the libraries
  const auto taken = take_all_but(1200);
  expect_factors(Context(), 16384, 512);
}

// Each size of tile leaves memory in StarPU's cache that no other can use.
void fill_cache(const Context& context) {
  for (Index tile = 1000; tile < 1008; ++tile)
    plrnt(Mat(context, 8 * tile, 8 * tile, {.tile = tile}), 1);
}

TEST_F(GpuFaults, FreedTilesLeaveTheMemoryToTheProgram) {
  if (world_size() > 1 || !ANOLE_OWN_STARPU) GTEST_SKIP();
  const Variable limit("STARPU_LIMIT_CUDA_MEM", "4096");
  const Context context({.cpus = 0});
  expect_works(context);
  const double before = cli::used_gpu_memory();
  fill_cache(context);
  EXPECT_NEAR(cli::used_gpu_memory() - before, 1024, 200) << "MiB, of 3900 that the tiles took";
}

TEST_F(GpuFaults, WorkspacesTakeTheMemoryOfFreedTiles) {
  if (world_size() > 1 || !ANOLE_OWN_STARPU) GTEST_SKIP();
  constexpr Index n = 4000;
  const auto factor = [](const Mat& a) {
    laset(Uplo::General, 1, n + 1, a);
    Pivots pivots;
    EXPECT_EQ(getrf(a, pivots), 0);
    Reflectors<double> reflectors;
    laset(Uplo::General, 0, 2, a);
    geqrf(a, reflectors);
    EXPECT_NEAR(lantr(Norm::One, Uplo::Upper, Diag::NonUnit, a), 2, 1e-13);
  };
  for (const Layout& layout : {Layout{}, Layout{.tile = 2000}}) {  // direct calls, then tasks
    factor(Mat(Context({.cpus = 0}), n, n, layout));               // loads the kernels
    const Context context({.cpus = 0});
    const Mat a(context, n, n, layout);
    plrnt(a, 1);
    fill_cache(context);
    const auto taken = take_all_but(16);
    factor(a);
  }
}

TEST_F(GpuFaults, AllMemoryIsTakenForASecond) {
  if (world_size() > 1) GTEST_SKIP() << "the ranks share the GPU";
  const Variable limit("STARPU_LIMIT_CUDA_MEM", "2048");
  const Context context({.cpus = 0});
  const std::jthread other([taken = take_all_but(16)]() mutable {
    std::this_thread::sleep_for(std::chrono::seconds(1));
    taken.reset();
  });
  expect_factors(context, 4096, 2048);
}
#endif

}  // namespace
}  // namespace anole::testing
