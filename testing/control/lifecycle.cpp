// Starting and stopping. Each test begins and ends without a context.
#include <sys/resource.h>

#include <filesystem>
#include <thread>

#include "testing/support.hpp"

namespace anole::testing {
namespace {

class Lifecycle : public ::testing::Test {
 protected:
  void SetUp() override { stop(); }
  void TearDown() override { stop(); }
};

void expect_solves(const Context& context) {
  const Matrix<double> a(context, 40, 40, {.tile = 8});
  const Matrix<double> x(context, 40, 1, {.tile = 8});
  laset(Uplo::Lower, 1, 41, a);  // ones + 40 I
  laset(Uplo::General, 80, 80, x);
  EXPECT_EQ(posv(a, x), 0);
  EXPECT_NEAR(lange(Norm::Max, x), 1, 1e-14);
  EXPECT_NEAR(lange(Norm::One, x), 40, 1e-12);
}

TEST_F(Lifecycle, Restarts) {
  for (int round = 0; round < 20; ++round) expect_solves(Context());
}

TEST_F(Lifecycle, CallsOutsideAContextGetCodes) {
  double a = 4;
  EXPECT_EQ(CHAMELEON_Comm_rank(), -1);
  expect_status(CHAMELEON_ERR_NOT_INITIALIZED, "CHAMELEON_Init",
                [&] { return CHAMELEON_dpotrf(ChamLower, 1, &a, 1); });
  EXPECT_EQ(a, 4);
  EXPECT_EQ(CHAMELEON_Init(1, 0), 0);
  expect_status(CHAMELEON_ERR_REINITIALIZED, "already", [] { return CHAMELEON_Init(1, 0); });
  expect_error(Code::Reinitialized, "already", [] { Context(); });
  EXPECT_EQ(CHAMELEON_GetThreadNbr(), 1);
  EXPECT_EQ(CHAMELEON_Comm_size(), world_size());
  EXPECT_EQ(CHAMELEON_Finalize(), 0);
  expect_status(CHAMELEON_ERR_NOT_INITIALIZED, "not initialized", CHAMELEON_Finalize);
}

TEST_F(Lifecycle, AMatrixOutlivesItsContext) {
  Dense<double> buffer(4, 4);
  std::optional<Matrix<double>> survivor;
  {
    const Context first;
    survivor = Matrix<double>::wrap(first, buffer.tile(), 2);
    Sequence sequence(first);
    async::laset(sequence, Uplo::General, 3, 3, *survivor);
  }
  EXPECT_EQ(buffer(3, 0), world_rank() == 0 ? 3 : 0);
  expect_error(Code::NotInitialized, "has ended", [&] { potrf(*survivor); });
  const Matrix<double> other(context(), 4, 4);
  expect_error(Code::IllegalValue, "another context",
               [&] { lacpy(Uplo::General, *survivor, other); });
}

TEST_F(Lifecycle, ADescriptorOutlivesItsContext) {
  start_c();
  CHAM_desc_t* a = nullptr;
  EXPECT_EQ(CHAMELEON_Desc_Create(&a, nullptr, ChamRealDouble, 2, 2, 4, 4, 4, 0, 0, 4, 4, 1, 1), 0);
  stop();
  expect_status(CHAMELEON_ERR_NOT_INITIALIZED, "not initialized",
                [&] { return CHAMELEON_dpotrf_Tile(ChamLower, a); });
  start_c();
  expect_status(CHAMELEON_ERR_ILLEGAL_VALUE, "before the last",
                [&] { return CHAMELEON_dpotrf_Tile(ChamLower, a); });
  EXPECT_EQ(CHAMELEON_Desc_Destroy(&a), 0);
}

TEST_F(Lifecycle, ABadVariableOnOneRankFailsAll) {
  const std::array<std::array<const char*, 3>, 8> bad{{
      {"CHAMELEON_TILE_SIZE", "abc", "CHAMELEON_TILE_SIZE=abc is not an integer"},
      {"CHAMELEON_TILE_SIZE", "0", "CHAMELEON_TILE_SIZE=0"},
      {"CHAMELEON_GEMM_ALGO", "summa", "auto, generic, summa_a"},
      {"ANOLE_RUNTIME", "quark", "starpu, serial"},
      {"ANOLE_VERBOSE", "yes", "ANOLE_VERBOSE=yes"},
      {"STARPU_SCHED", "fastest", "dmdas"},
      {"STARPU_NCPU", "many", "STARPU_NCPU=many"},
      {"STARPU_NWORKER_PER_CUDA", "0", "STARPU_NWORKER_PER_CUDA=0"},
  }};
  for (const auto& [name, value, message] : bad) {
    std::optional<Variable> variable;
    if (world_rank() == world_size() - 1) variable.emplace(name, value);
    expect_status(CHAMELEON_ERR_ILLEGAL_VALUE, message, [] { return CHAMELEON_Init(1, 0); });
    EXPECT_EQ(CHAMELEON_Initialized(), 0);
  }
  expect_solves(context());
}

TEST_F(Lifecycle, VariablesAsPeopleTypeThem) {
  const Variable tile("CHAMELEON_TILE_SIZE", " 96\r");
  const Variable scheduler("STARPU_SCHED", "Eager ");
  const Variable unset("CHAMELEON_LOOKAHEAD", "");
  EXPECT_EQ(context().tile_size(100000), 96);
  EXPECT_THAT(context().describe(), ::testing::HasSubstr("scheduler eager"));
}

TEST_F(Lifecycle, RanksMustAgreeOnWhatShapesTheTasks) {
  if (world_size() == 1) GTEST_SKIP();
  {
    const Variable tile("CHAMELEON_TILE_SIZE", world_rank() == 0 ? "64" : "");
    expect_error(Code::IllegalValue, "rank 0 has CHAMELEON_TILE_SIZE=64", [] { Context(); });
  }
  const Variable runtime("ANOLE_RUNTIME", "serial");
  expect_error(Code::NotSupported, "one rank", [] { Context(); });
}

TEST_F(Lifecycle, AnEmptyOrUnwritableHome) {
  const auto empty = std::filesystem::current_path() / fmt::format("empty-home-{}", world_size());
  for (const std::string& home : {empty.string(), std::string("/dev/null/home")}) {
    const Variable starpu("STARPU_HOME", home);
    const Variable cache("XDG_CACHE_HOME", home);
    expect_solves(Context());
  }
  if (world_rank() == 0) std::filesystem::remove_all(empty);
}

TEST_F(Lifecycle, TheBlasHasOneThreadInTasksAndTheCallersAfterwards) {
  const int callers = blas_library::threads();
  for (const int threads : {callers, 1, 16}) {
    blas_library::set_threads(threads);
    const int granted = blas_library::threads();
    const Matrix<double> zeros(context(), 8, 8, {.tile = 2});
    map(Uplo::General, zeros, [](Tile<double> /*tile*/, Index /*row*/, Index /*col*/) {
      EXPECT_EQ(blas_library::threads(), 1);
    });
    EXPECT_EQ(blas_library::threads(), granted);
    EXPECT_EQ(potrf(zeros), 1);
    EXPECT_EQ(blas_library::threads(), granted) << "after a failure";
  }
  blas_library::set_threads(callers);
}

// The program has no sequence to wait for here, so nothing else would give its threads back.
TEST_F(Lifecycle, MakingPivotsKeepsTheCallersBlasThreads) {
  const int callers = blas_library::threads();
  blas_library::set_threads(2);
  const Pivots pivots(context(), std::vector{2, 2});
  EXPECT_EQ(blas_library::threads(), 2);
  stop();
  blas_library::set_threads(callers);
}

TEST_F(Lifecycle, NoCpuIsUsedBetweenCalls) {
  expect_solves(context());
  std::this_thread::sleep_for(std::chrono::milliseconds(500));  // the BLAS's own threads settle
  const std::clock_t before = std::clock();
  std::this_thread::sleep_for(std::chrono::seconds(1));
  EXPECT_LT(static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC, 0.05);
}

#ifdef ANOLE_USE_MPI
TEST_F(Lifecycle, SubCommunicators) {
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, world_rank() % 2, 0, &half);
  {
    const Context side_by_side(half);
    EXPECT_EQ(side_by_side.rank(), world_rank() / 2);
    expect_solves(side_by_side);
  }
  if (world_rank() % 2 == 0) {  // the others are idle
    expect_solves(Context(half));
    EXPECT_EQ(CHAMELEON_InitParComm(-1, -1, 1, half), 0);
    EXPECT_EQ(CHAMELEON_Comm_size(), (world_size() + 1) / 2);
    double a = 9;
    EXPECT_EQ(CHAMELEON_dpotrf(ChamLower, 1, &a, 1), 0);
    EXPECT_EQ(a, world_rank() == 0 ? 3 : 9);
    EXPECT_EQ(CHAMELEON_Finalize(), 0);
  }
  MPI_Comm_free(&half);
  expect_error(Code::IllegalValue, "MPI_COMM_NULL", [] { Context(MPI_COMM_NULL); });
}
#endif

}  // namespace
}  // namespace anole::testing
