// Calls from several threads and from callbacks, and the names in errors.
#include <thread>

#include "testing/api/descriptor.hpp"

namespace anole::testing {
namespace {

using Mat = Matrix<double>;

TEST(Callers, ThreadsTakeTurnsOnOneRank) {
  if (world_size() > 1) GTEST_SKIP();
  const Context& shared = context();
  std::vector<std::jthread> threads;
  for (int thread = 1; thread <= 3; ++thread) {
    threads.emplace_back([&shared, thread] {
      for (int round = 0; round < 30; ++round) {
        const Mat a(shared, 40, 40, {.tile = 8});
        Sequence sequence(shared);
        async::laset(sequence, Uplo::Lower, 0, thread * thread, a);
        EXPECT_EQ(potrf(a), 0);
        EXPECT_NEAR(lange(Norm::Max, a), thread, 1e-14);
      }
    });
  }
}

TEST(Callers, ThreadsTakeTurnsInTheCInterface) {
  if (world_size() > 1) GTEST_SKIP();
  start_c();
  std::vector<std::jthread> threads;
  for (int thread = 1; thread <= 3; ++thread) {
    threads.emplace_back([thread] {
      const auto values = random_symmetric<double>(true, 30, 30, thread);
      for (int round = 0; round < 20; ++round) {
        const Descriptor a(values, 8);
        Dense<double> array = values;
        EXPECT_EQ(CHAMELEON_dpotrf_Tile(ChamLower, a), 0);
        EXPECT_EQ(CHAMELEON_dpotrf(ChamLower, 30, array.values.data(), 30), 0);
        EXPECT_TRUE(matches(cholesky_product(Uplo::Lower, array), values, 1e-12));
      }
    });
  }
}

TEST(LifecycleCallers, TwoThreadsOnOneOfSeveralRanksAreAnErrorOnAll) {
  stop();
  if (world_size() == 1) GTEST_SKIP();
  const Context own({.cpus = 1, .gpus = 0});
  const Mat a(own, 1, 1), b(own, 1, 1);
  const auto expect_refusal = [&] {
    expect_error(Code::NotSupported, "two threads of rank 0", [&] {
      for (int round = 0; round < 1000; ++round) lange(Norm::One, b);
    });
  };
  std::jthread second;
  map(Uplo::General, a, [&](Tile<double> /*tile*/, Index /*row*/, Index /*col*/) {
    second = std::jthread(expect_refusal);
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
  });
  expect_refusal();
}

TEST(Callers, ACallbackCannotCallARoutine) {
  const Mat a(context(), 4, 4, {.tile = 2}), b = distribute(identity<double>(4), 2);
  const std::vector<std::function<void()>> calls{[&] { lange(Norm::One, b); }, [&] { potrf(b); },
                                                 [] { Mat(context(), 2, 2); }, [] { Context(); },
                                                 [] { context().barrier(); }};
  for (const auto& call : calls) {
    expect_error(Code::NotSupported, "a callback or a task cannot call a routine", [&] {
      map(Uplo::General, a, [&](Tile<double> /*tile*/, Index /*row*/, Index /*col*/) { call(); });
    });
  }
  map(Uplo::General, a, [&](Tile<double> tile, Index /*row*/, Index /*col*/) {
    tile(0, 0) = context().size() + std::min(context().cpus(), 0);  // questions are fine
  });
  EXPECT_EQ(lange(Norm::Max, a), world_size());
  EXPECT_EQ(potrf(b), 0);
}

TEST(Callers, ACallbackCannotCallTheCInterface) {
  const Descriptor a(4, 4, 2);
  const cham_unary_operator_t nested = [](const CHAM_desc_t* desc, cham_uplo_t /*uplo*/,
                                          int /*row*/, int /*col*/, CHAM_tile_t* /*tile*/,
                                          void* /*args*/) {
    EXPECT_EQ(CHAMELEON_Finalize(), CHAMELEON_ERR_NOT_SUPPORTED);
    return CHAMELEON_dpotrf_Tile(ChamLower, const_cast<CHAM_desc_t*>(desc));
  };
  ::testing::internal::CaptureStderr();
  EXPECT_EQ(CHAMELEON_map_Tile(ChamRW, ChamUpperLower, a, nested, nullptr),
            CHAMELEON_ERR_NOT_SUPPORTED);
  EXPECT_THAT(captured_stderr(), ::testing::HasSubstr("on tile (0, 0), on rank 0"));
  EXPECT_EQ(CHAMELEON_dlange_Tile(ChamMaxNorm, a), 0);
}

TEST(Callers, ACallbackMayHoldTheLastHandleOfAMatrix) {
  const Mat a(context(), 4, 4, {.tile = 2});
  Sequence sequence(context());
  async::map(sequence, Uplo::General, a,
             [held = distribute(identity<double>(3), 2)](Tile<double> tile, Index, Index) {
               std::this_thread::sleep_for(std::chrono::milliseconds(5));
               tile(0, 0) = static_cast<double>(held.rows());
             });
  EXPECT_EQ(lange(Norm::Max, a), 3);
}

std::string cause_of(const std::function<void()>& call) {
  try {
    call();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

TEST(Callers, ErrorsNameTheRoutine) {
  const Mat a(context(), 6, 6), b(context(), 7, 1);
  EXPECT_EQ(cause_of([&] { potrs(a, b); }), "potrs: B is 7 x 1, but must be 6 x 1");
  EXPECT_EQ(cause_of([&] { mixed_posv(Uplo::Lower, a, b, b); }),
            "mixed_posv: B is 7 x 1, but must be 6 x 1");
  Sequence sequence(context());
  EXPECT_EQ(cause_of([&] { async::plghe(sequence, 1, Uplo::Lower, b, 1); }),
            "plghe: A is 7 x 1, but must be 7 x 7");
  EXPECT_THAT(cause_of([&] { Mat(context(), -1, 1); }), ::testing::StartsWith("Matrix: "));
}

TEST(Callers, AnExceptionFromACallbackNamesRankAndTile) {
  const Mat a(context(), 8, 8, {.tile = 2, .grid = full_grid()});
  Sequence sequence(context());
  async::map(sequence, Uplo::General, a, [](Tile<double> /*tile*/, Index row, Index col) {
    if (row == 6 && col == 2) throw std::runtime_error("no data");
  });
  EXPECT_EQ(cause_of([&] { sequence.wait(); }),
            fmt::format("map: no data, in the callback for tile (3, 1) on rank {}", a.owner(3, 1)));
}

}  // namespace
}  // namespace anole::testing
