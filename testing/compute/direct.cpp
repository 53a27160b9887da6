// Direct calls: when they happen, and that they and tasks see each other's results.
#include "testing/compute/direct.hpp"

namespace anole::testing {
namespace {

using M = Matrix<double>;
using D = Dense<double>;

class LifecycleDirect : public WithDirectCalls {
 protected:
  static int direct_products(const Layout& layout = {}) {
    const M a(context(), 40, 40, layout);
    const M c(context(), 40, 40, layout);
    laset(Uplo::General, 1, 1, a);
    const int count = direct_calls([&] { gemm(1, a, a, 0, c); });
    EXPECT_TRUE(matches(load(c), D(40, 40, 40)));
    return count;
  }

  // Of two tiles and a bit.
  static Index order() { return context().tile_size(1) * 2 + 21; }
};

TEST_F(LifecycleDirect, WhatTheUserHasChosenKeepsItsEffect) {
  EXPECT_EQ(direct_products(), 1);
  EXPECT_EQ(direct_products({.tile = 16}), 0);
  EXPECT_EQ(direct_products({.memory = Memory::Block}), 0);
  for (const auto& [name, value] : {std::pair{"STARPU_SCHED", "eager"},
                                    {"CHAMELEON_TILE_SIZE", "16"},
                                    {"ANOLE_REPRODUCIBLE", "1"},
                                    {"ANOLE_MATH", "int8"},
                                    {"CHAMELEON_GENERATE_STATS", "1"}}) {
    stop();
    const Variable choice(name, value);
    EXPECT_EQ(direct_products(), 0) << name;
  }
}

TEST_F(LifecycleDirect, AsynchronousCallsAndThoseAfterThemAreTasks) {
  const M a = copy_of(D(30, 30, 1));
  const M b(context(), 30, 30);
  const M c(context(), 30, 30);
  Sequence sequence(context());
  EXPECT_EQ(direct_calls([&] {
              async::gemm(sequence, 1, a, a, 0, b);
              gemm(1, a, b, 0, c);
            }),
            0);
  EXPECT_EQ(direct_calls([&] { gemm(1, a, b, 1, c); }), 1);
  EXPECT_TRUE(matches(load(c), D(30, 30, 1800)));
}

// Reading on the host leaves copies there, which a direct call must not leave valid.
TEST_F(LifecycleDirect, TasksAndDirectCallsTakeTurnsOnAMatrix) {
  const Index n = order();
  const D a = random_matrix<double>(n, 9, 1);
  D expected = random_matrix<double>(n, n, 2);
  const M left = copy_of(a);
  const M c = copy_of(expected);
  D seen(n, n);
  for (int round = 0; round < 3; ++round) {
    EXPECT_EQ(direct_calls([&] { gemm(1, left, transpose(left), 0.5, c); }), 1);
    expected = sum<double>(1, a * transpose(a), 0.5, expected);
    lacpy(Uplo::General, c, M::wrap(context(), seen.tile()));
    EXPECT_TRUE(matches(seen, expected, rounding<double>(20)));
    if (round == 0) continue;
    Sequence sequence(context());
    async::syrk(sequence, Uplo::Lower, -1, left, 1, c);
    sequence.wait();
    expected = blend(Uplo::Lower, expected - a * transpose(a), expected);
  }
  EXPECT_TRUE(matches(load(c), expected, rounding<double>(20)));
}

TEST_F(LifecycleDirect, DefaultTilesOfUnlikeSizesNeedNoCopy) {
  const D a = random_matrix<double>(20'000, 30, 1);
  const M tall = copy_of(a);
  const M gram(context(), 30, 30);
  EXPECT_NE(tall.row_start(1), context().tile_size(30));
  ::testing::internal::CaptureStderr();
  syrk(Uplo::Lower, 1, transpose(tall), 0, gram);
  EXPECT_THAT(captured_stderr(), ::testing::Not(::testing::HasSubstr("is copied")));
  EXPECT_TRUE(
      matches(load(gram), triangle(Uplo::Lower, transpose(a) * a), rounding<double>(a.rows)));
}

TEST_F(LifecycleDirect, ViewsOfOneMatrixAreCopiedOnlyIfTheyOverlap) {
  const D values = random_matrix<double>(40, 40, 1);
  for (const Index col : {10, 5}) {
    const M a = copy_of(values);
    ::testing::internal::CaptureStderr();
    gemm(1, a.view(0, 0, 10, 10), a.view(20, 20, 10, 10), 0, a.view(0, col, 10, 10));
    EXPECT_EQ(captured_stderr().find("is copied") != std::string::npos, col == 5);
    EXPECT_TRUE(matches(load(a).view(0, col, 10, 10),
                        values.view(0, 0, 10, 10) * values.view(20, 20, 10, 10),
                        rounding<double>(10)));
  }
}

TEST_F(LifecycleDirect, TheProgramCanRuleThemOut) {
  const M a = copy_of(random_matrix<double>(order(), order(), 1));
  for (const bool allowed : {false, true}) {
    context().set_direct_calls(allowed);
    Pivots pivots;
    EXPECT_EQ(direct_calls([&] { getrf(a, pivots); }), allowed ? 1 : 0);
  }
}

TEST_F(LifecycleDirect, FactorsServeEitherKindOfCall) {
  const Index n = order();
  const D a = random_matrix<double>(n + 7, n + 7, 1);
  const D square = a.view(7, 7, n, n);
  const D b = random_matrix<double>(n, 3, 2);
  const auto expect_solution = [&](const M& result) {
    const D x = load(result);
    EXPECT_LE(in_ulps(square * x - b, norm(square) * norm(x)), 30);
  };
  for (const bool direct_first : {true, false}) {
    const M lu = copy_of(a).view(7, 7, n, n);
    const M x = copy_of(b);
    Pivots pivots;
    Sequence sequence(context());
    EXPECT_EQ(direct_calls([&] {
                direct_first ? void(getrf(lu, pivots)) : async::getrf(sequence, lu, pivots);
                sequence.wait();
                direct_first ? async::getrs(sequence, Trans::No, lu, pivots, x)
                             : getrs(Trans::No, lu, pivots, x);
                sequence.wait();
              }),
              direct_first || context().gpus() == 0 ? 1 : 3);
    expect_solution(x);
  }

  const M qr = copy_of(a).view(7, 7, n, n);
  const M x = copy_of(b);
  Reflectors<double> t;
  EXPECT_EQ(direct_calls([&] { geqrf(qr, t); }), 1);
  unmqr(Side::Left, Apply::Adjoint, qr, t, x);
  trsm(Side::Left, Uplo::Upper, Diag::NonUnit, 1, qr, x);
  expect_solution(x);
}

// On tasks, the small matrix is the one that is cut anew, and the long sum is split.
TEST_F(LifecycleDirect, ADeepProductOnTilesCopiesOnlyItsOutput) {
  const D a = random_matrix<double>(3000, 30, 1);
  const D c = random_matrix<double>(30, 30, 2);
  const D expected = sum<double>(2, transpose(a) * a, 3, c);
  const M tall = distribute(a, 24);
  for (const Uplo uplo : {Uplo::Lower, Uplo::Upper, Uplo::General}) {
    const M gram = distribute(c, 20);
    ::testing::internal::CaptureStderr();
    if (uplo == Uplo::General) gemm(2, transpose(tall), tall, 3, gram);
    if (uplo != Uplo::General) syrk(uplo, 2, transpose(tall), 3, gram);
    EXPECT_THAT(captured_stderr(),
                ::testing::AllOf(::testing::HasSubstr("a 30 x 30 operand in tiles of 20 x 20 is"),
                                 ::testing::Not(::testing::HasSubstr("3000"))));
    EXPECT_TRUE(matches(load(gram), blend(uplo, expected, c), rounding<double>(3000)));
  }
}

TEST_F(LifecycleDirect, AMatrixMayEndWhileItsTasksRun) {
  const Index n = order();
  const M sum(context(), n, n);
  Sequence sequence(context());
  for (int k = 0; k < 20; ++k) {
    const M term(context(), n, n);
    async::laset(sequence, Uplo::General, k, k, term);
    async::geadd(sequence, 1, term, 1, sum);
  }
  sequence.wait();
  EXPECT_TRUE(matches(load(sum), D(n, n, 190)));
}

TEST_F(LifecycleDirect, SlabsLeaveAGpuThatIsShortOfMemory) {
  const Variable limit("STARPU_LIMIT_CUDA_MEM", "400");
  if (context().gpus() != 1) GTEST_SKIP() << "it needs one GPU";
  constexpr Index n = 2500;  // 48 MiB
  const D values = random_matrix<double>(n, n, 1);
  const M a = copy_of(values);
  const M x = copy_of(D(n, 1, 1));
  const M y(context(), n, 1);
  EXPECT_EQ(direct_calls([&] { gemm(1, a, x, 0, y); }), 1);
  {
    const M large(context(), 3 * n, 3 * n, {.tile = 1024});
    laset(Uplo::General, 1, 1, large);
    EXPECT_EQ(lange(Norm::One, large), 3 * n);
  }
  EXPECT_EQ(direct_calls([&] { gemm(1, a, x, 1, y); }), 0);
  EXPECT_TRUE(matches(load(y), values * D(n, 1, 2), rounding<double>(n)));
}

}  // namespace
}  // namespace anole::testing
