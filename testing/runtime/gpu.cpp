// Sizes that only a GPU gets through. Results are checked by their residuals, tile by tile.
#include "bench/memory.hpp"
#include "testing/support.hpp"

namespace anole::testing {
namespace {

// Solves A x = A 1, where A = B B^H + n I for a thin B, and expects ones.
template <Scalar T>
void expect_solves(const Context& context, Index n, Index tile, Index inner) {
  const Layout layout{.tile = tile};
  const Matrix<T> a(context, n, n, layout);
  const Matrix<T> b(context, n, inner, layout);
  const Matrix<T> ones(context, n, 1, layout);
  const Matrix<T> x(context, n, 1, layout);
  plrnt(b, 1);
  laset(Uplo::General, 0, static_cast<Real<T>>(n), a);
  gemm(1, b, adjoint(b), 1, a);
  laset(Uplo::General, 1, 1, ones);
  gemm(1, a, ones, 0, x);
  EXPECT_EQ(posv(a, x), 0);
  for (const T value : load(x).values) {
    if (std::abs(value - T{1}) <= 1000 * epsilon<T>) continue;
    ADD_FAILURE() << "an unknown is " << value;
    break;
  }
}

TEST(Gpu, TilesNeedNoHostMemoryAndOffsetsPass32Bits) {
  expect_solves<float>(context(), 4096, 2048, 64);  // loads the libraries
  const double before = host_memory();
  expect_solves<float>(context(), 46400, 2048, 64);
  if (world_size() > 1) return;  // messages pass through the host
  EXPECT_LT(host_memory() - before, 1024) << "the matrix has 8 GiB";
}

TEST(Gpu, EveryGemmAlgorithm) {
  for (const char* name : {"summa_a", "summa_b", "summa_c"}) {
    const Variable algorithm("CHAMELEON_GEMM_ALGO", name);
    expect_solves<Z>(context(), 3000, 700, 1500);
  }
}

TEST(Gpu, TightMemory) {
  stop();
  const Variable limit("STARPU_LIMIT_CUDA_MEM", "128");
  expect_solves<double>(Context(), 8192, 512, 1024);
}

// Their tiles stream through the pinned ring, and leave the GPU again as they are flushed.
TEST(Gpu, ArraysLargerThanItsMemory) {
  if (world_size() > 1) return;
  stop();
  const Variable limit("STARPU_LIMIT_CUDA_MEM", "80");
  constexpr Index n = 4500;
  const Context context;
  for (const Uplo uplo : {Uplo::Lower, Uplo::Upper}) {
    std::vector<double> first(n * n), second(n * n, 1);
    const auto g = Matrix<double>::wrap(context, {first.data(), n, n, n}, 512);
    const auto a = Matrix<double>::wrap(context, {second.data(), n, n, n}, 512);
    const Matrix<double> x(context, n, 1, {.tile = 512});
    const Matrix<double> b(context, n, 1, {.tile = 512});
    plrnt(g, 1);
    plrnt(x, 2);
    gemm(1, transpose(g), x, 0, b);
    gemm(1, g, b, 0, b);
    geadd(n, x, 1, b);
    laset(Uplo::General, 0, n, a);
    gemm(1, g, transpose(g), 1, a);
    EXPECT_EQ(potrf(uplo, a), 0);
    potrs(uplo, a, b);
    geadd(-1, x, 1, b);
    EXPECT_LE(lange(Norm::Max, b), 1000 * epsilon<double>);
  }
}

TEST(Gpu, LessMemoryThanOneTaskNeeds) {
  stop();
  const Variable limit("STARPU_LIMIT_CUDA_MEM", "4");
  expect_solves<double>(Context(), 2048, 512, 512);
  expect_solves<double>(Context({.cpus = 0}), 2048, 512, 512);
}

#ifdef ANOLE_USE_CUDA
TEST(Gpu, TheProgramsDeviceMemorySurvivesAFirstStart) {
  stop();
  void* memory = nullptr;
  int value = 42;
  EXPECT_EQ(cudaMalloc(&memory, sizeof value), cudaSuccess);
  EXPECT_EQ(cudaMemcpy(memory, &value, sizeof value, cudaMemcpyDefault), cudaSuccess);
  {
    const Variable calibrate("STARPU_BUS_CALIBRATE", "1");
    const Context fresh;
  }
  value = 0;
  EXPECT_EQ(cudaMemcpy(&value, memory, sizeof value, cudaMemcpyDefault), cudaSuccess);
  EXPECT_EQ(value, 42);
  EXPECT_EQ(cudaFree(memory), cudaSuccess);
}
#endif

}  // namespace
}  // namespace anole::testing
