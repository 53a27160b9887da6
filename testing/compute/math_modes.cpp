// How a math mode is chosen, and how its products are counted.
#include "testing/support.hpp"

namespace anole::testing {
namespace {

TEST(LifecycleMath, ProductsThatInt8LeavesAreCounted) {
  stop();
  {
    const Variable math("ANOLE_MATH", " INT8");
    const Variable statistics("CHAMELEON_GENERATE_STATS", "1");
    const Matrix<double> a = distribute(random_matrix<double>(8, 8, 1), 4, {1, 1});
    gemm(1, a, a, 0, Matrix<double>(context(), 8, 8, {.tile = 4, .grid = {1, 1}}));
    const Int8Counts counts = context().int8_counts();
    EXPECT_EQ(context().gpus() > 0 ? counts.too_small : counts.no_gpu, world_rank() == 0 ? 8 : 0);
    ::testing::internal::CaptureStderr();
    stop();
    const std::string printed = captured_stderr();
    EXPECT_EQ(printed.find("tile products: 0 in int8") != std::string::npos, world_rank() == 0);
  }
  const Variable math("ANOLE_MATH", "fast");
  expect_error(Code::IllegalValue, "native, 3m, int8, auto", [] { Context(); });
}

// Under Math::Int8, every product is counted, by whichever way it goes.
TEST(LifecycleMath, ACallChoosesItsOwnMode) {
  stop();
  const Dense<double> values = random_matrix<double>(8, 8, 1);
  const Matrix<double> a = distribute(values, 4);
  const Matrix<double> c = distribute(values, 4);
  const auto is_counted = [&](auto call) {
    const auto total = [] {
      const auto [int8, small, memory, gpu, range] = context().int8_counts();
      return int8 + small + memory + gpu + range;
    };
    const Index before = total();
    call();
    EXPECT_TRUE(matches(load(c), values * values, 1e-14));
    bool counted = total() > before;
    combine(&counted, sizeof counted);
    return counted;
  };
  context().set_math(Math::Native);
  EXPECT_TRUE(is_counted([&] { gemm(1, a, a, 0, c, {.math = Math::Int8}); }));
  EXPECT_FALSE(is_counted([&] { gemm(1, a, a, 0, c); }));
  context().set_math(Math::Int8);
  EXPECT_FALSE(is_counted([&] { gemm(1, a, a, 0, c, {.math = Math::Native, .lookahead = 3}); }));

  Sequence usual(context());
  Sequence native = usual.with({.math = Math::Native});
  EXPECT_FALSE(is_counted([&] { async::gemm(native, 1, a, a, 0, c), usual.wait(); }));
  EXPECT_TRUE(is_counted([&] { async::gemm(usual, 1, a, a, 0, c), usual.wait(); }));
  laset(Uplo::General, 0, 0, c);
  async::potrf(native, Uplo::Lower, c);
  EXPECT_EQ(usual.wait(), 1);
  expect_error(Code::IllegalValue, "lookahead", [&] { gemm(1, a, a, 0, c, {.lookahead = 0}); });
  stop();
}

TEST(LifecycleMath, TheCInterfaceSetsTheMode) {
  start_c();
  const auto mode = [] {
    int value = -1;
    EXPECT_EQ(CHAMELEON_Get(CHAMELEON_MATH, &value), 0);
    return value;
  };
  EXPECT_EQ(mode(), ChamMathAuto);
  EXPECT_EQ(CHAMELEON_Enable(CHAMELEON_GEMM3M), 0);
  EXPECT_EQ(mode(), ChamMath3m);
  EXPECT_EQ(CHAMELEON_Set(CHAMELEON_MATH, ChamMathInt8), 0);
  EXPECT_EQ(CHAMELEON_Disable(CHAMELEON_GEMM3M), 0);
  expect_status(CHAMELEON_ERR_ILLEGAL_VALUE, "7 is not a math mode",
                [] { return CHAMELEON_Set(CHAMELEON_MATH, 7); });
  EXPECT_EQ(mode(), ChamMathInt8);
  stop();
}

}  // namespace
}  // namespace anole::testing
