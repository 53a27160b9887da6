// Ranks that part ways, with nothing set. In each test, the last rank strays.
#include <thread>

#include "testing/support.hpp"

namespace anole::testing {
namespace {

using Mat = Matrix<double>;

class Parting : public ::testing::Test {
 protected:
  void SetUp() override {
    stop();
    if (world_size() == 1) GTEST_SKIP();
  }
  void TearDown() override {
    const Context next(workers);
    const Mat a = definite(next, 12, 3);
    EXPECT_EQ(potrf(a), 0) << "in the next context";
  }

  static Mat definite(const Context& context, Index n, Index tile, Memory memory = {}) {
    Mat a(context, n, n, {.tile = tile, .memory = memory});
    plghe(n, Uplo::General, a, 1);
    return a;
  }

  static constexpr Options workers{.cpus = 1, .gpus = 0};
  const bool stray = world_rank() == world_size() - 1;
  const std::string last = fmt::format("rank {} ", world_size() - 1);
};

class LifecycleOutOfStep : public Parting {
 protected:
  // Every rank gets the error, from then on, and can still end its context.
  void expect_error_on_all(const std::string& text, Index n, Index tile,
                           const std::function<void(const Context&, const Mat&)>& program) const {
    const Context context(workers);
    const Mat a = definite(context, n, tile);
    expect_illegal(text, [&] { program(context, a); });
    expect_illegal(text, [&] { lange(Norm::Max, a); });
  }
};

TEST_F(LifecycleOutOfStep, OnlyTheFirstRankKnowsTheSizeOfAnArray) {
  expect_error_on_all("but rank 1 makes a 0 x 0 matrix", 4, 2, [](const Context& context, auto&) {
    Dense<double> array(world_rank() == 0 ? 9 : 0, world_rank() == 0 ? 9 : 0);
    potrf(Mat::wrap(context, array.tile(), 3));
  });
}

TEST_F(LifecycleOutOfStep, ARankSkipsACall) {
  expect_error_on_all("rank 0 calls potrf(", 12, 3, [&](const Context&, const Mat& a) {
    if (!stray) potrf(a);
    lange(Norm::One, a);
  });
}

TEST_F(LifecycleOutOfStep, OnlyAScalarOrASeedDiffers) {
  expect_error_on_all(last + "calls lascal(3,", 12, 3, [&](const Context&, const Mat& a) {
    lascal(Uplo::General, stray ? 3 : 2, a);
  });
  expect_error_on_all(last + "calls generate(", 12, 3, [&](const Context&, const Mat& a) {
    plghe(12, Uplo::General, a, stray ? 3 : 2);
  });
}

TEST_F(LifecycleOutOfStep, SendsAndReceivesDoNotMatch) {
  expect_error_on_all(last + "calls getrf(", 600, 100, [&](const Context& context, const Mat& a) {
    const Mat b = definite(context, 600, 100, Memory::Block);
    Sequence sequence(context);
    Pivots pivots;
    async::gemm(sequence, 1, a, a, 1, b);
    if (stray) {
      async::getrf(sequence, a, pivots);
    } else {
      async::potrf(sequence, Uplo::Lower, b);
    }
    sequence.wait();
  });
}

// First by the number of tasks in flight, then by the bytes of other ranks' tiles.
TEST_F(LifecycleOutOfStep, SubmissionIsThrottled) {
  for (const auto& [n, tile] : {std::pair(160, 2), std::pair(3200, 400)}) {
    expect_error_on_all("out of step", n, tile, [&](const Context&, const Mat& a) {
      potrf(stray ? Uplo::Upper : Uplo::Lower, a);
    });
  }
}

TEST_F(LifecycleOutOfStep, OneRankHasABadArgument) {
  expect_error_on_all(last + "calls norm(", 12, 3, [&](const Context&, const Mat& a) {
    if (stray) expect_illegal("must be square", [&] { potrf(a.view(0, 0, 12, 11)); });
    if (!stray) potrf(a);
    lange(Norm::One, a);
  });
}

TEST_F(LifecycleOutOfStep, TheCInterfaceReturnsACode) {
  Dense<double> a = identity<double>(8);
  EXPECT_EQ(CHAMELEON_Init(1, 0), 0);
  expect_status(illegal, last + "ends the context in CHAMELEON_Finalize", [&] {
    return stray ? CHAMELEON_Finalize() : CHAMELEON_dpotrf(ChamLower, 8, a.values.data(), 8);
  });
  stop();
}

#ifdef ANOLE_USE_MPI
TEST_F(LifecycleOutOfStep, LateRanksDoNotHoldUpSubmission) {
  const Context context(workers);
  const Mat a = definite(context, 40, 8), b = definite(context, 40, 8);
  Sequence sequence(context);
  if (stray) MPI_Barrier(MPI_COMM_WORLD);
  const Mat c(context, 40, 40, {.tile = 8});
  async::potrf(sequence, Uplo::Lower, a);
  async::laset(sequence, Uplo::Upper, 0, 1, a);
  async::gemm(sequence, 1, a, b, 0, c);
  if (!stray) MPI_Barrier(MPI_COMM_WORLD);
  EXPECT_EQ(sequence.wait(), 0);
  EXPECT_TRUE(matches(load(c), load(a) * load(b), 1e-12));
}

class LifecycleLeaving : public Parting {
 protected:
  // The handlers meet, so none of them may be waiting for another rank to go on.
  void expect_named(const std::function<void(const Context&)>& program) const {
    std::string cause;
    try {
      program(Context(workers));
    } catch (const std::exception& error) {
      cause = error.what();
    }
    MPI_Barrier(MPI_COMM_WORLD);
    EXPECT_THAT(cause, ::testing::HasSubstr(stray ? "my own" : last + "has ended its context"));
  }
};

TEST_F(LifecycleLeaving, ARankThrowsBeforeACall) {
  expect_named([&](const Context& context) {
    const Mat a = definite(context, 160, 2);
    if (stray) throw std::runtime_error("my own");
    potrf(a);
  });
}

TEST_F(LifecycleLeaving, ARankThrowsWhileTheOthersNeedItsTiles) {
  for (const int milliseconds : {0, 20}) {
    expect_named([&](const Context& context) {
      const Mat a = definite(context, 1600, 200);
      Sequence sequence(context);
      async::potrf(sequence, Uplo::Lower, a);
      if (stray) std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds));
      if (stray) throw std::runtime_error("my own");
      sequence.wait();
    });
  }
}

// The others make their call only once the handler has run.
TEST_F(LifecycleLeaving, EarlyRanksDoNotWait) {
  std::string cause;
  try {
    const Context context(workers);
    const Mat a = definite(context, 400, 100);
    if (!stray) MPI_Barrier(MPI_COMM_WORLD);
    Sequence sequence(context);
    async::potrf(sequence, Uplo::Lower, a);
    if (stray) throw std::runtime_error("my own");
    sequence.wait();
  } catch (const std::exception& error) {
    cause = error.what();
  }
  if (stray) MPI_Barrier(MPI_COMM_WORLD);
  EXPECT_THAT(cause, ::testing::HasSubstr(stray ? "my own" : last + "has ended its context"));
}

TEST_F(LifecycleLeaving, AnExceptionWithinTheContextHarmsNothing) {
  const Context context(workers);
  const Mat sum(context, 40, 40, {.tile = 8});
  Sequence sequence(context);
  try {
    const Mat term(context, 40, 40, {.tile = 5, .memory = Memory::Block});
    async::laset(sequence, Uplo::General, 1, 1, term);
    async::geadd(sequence, 1, term, 1, sum);
    if (stray) throw std::runtime_error("my own");
  } catch (const std::runtime_error& error) {
    EXPECT_STREQ(error.what(), "my own");
  }
  EXPECT_EQ(lange(Norm::One, sum), 40);
}
#endif

}  // namespace
}  // namespace anole::testing
