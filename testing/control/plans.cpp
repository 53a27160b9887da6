// scripts/options.sh compares plans with what real runs send.
#include "testing/support.hpp"

namespace anole::testing {
namespace {

using ::testing::ElementsAre;

auto column(const Plan& plan, Index Load::*field, Index unit = 1) {
  std::vector<Index> values;
  for (const Load& load : plan.loads()) values.push_back(load.*field / unit);
  return values;
}

TEST(Plans, CholeskyOnTwoRanks) {
  constexpr Index tile = sizeof(double) * 10 * 10;
  Plan plan(2);
  const Matrix<double> a(plan.context(), 30, 30, {.tile = 10, .grid = {2, 1}});
  potrf(Uplo::Lower, a);
  // Tiles (0, 0), then (1, 0), (1, 1), go to the other rank.
  EXPECT_THAT(column(plan, &Load::tasks), ElementsAre(7, 3));
  EXPECT_THAT(column(plan, &Load::sent, tile), ElementsAre(1, 2));
  EXPECT_THAT(column(plan, &Load::received, tile), ElementsAre(2, 1));
  EXPECT_THAT(column(plan, &Load::memory, tile), ElementsAre(4 + 2, 2 + 1));
  EXPECT_NEAR(plan.loads()[0].flops + plan.loads()[1].flops, 30 * 30 * 30 / 3.0, 30 * 30);

  plan.restart();
  EXPECT_THAT(column(plan, &Load::sent), ElementsAre(0, 0));
  EXPECT_THAT(column(plan, &Load::memory, tile), ElementsAre(4, 2));
}

TEST(Plans, PacingBoundsTheCopiesOfPanels) {
  constexpr Index side = 2048;
  const Plan plan(4);
  const Layout layout{.tile = side, .grid = {2, 2}};
  const Matrix<double> a(plan.context(), 20 * side, 20 * side, layout);
  const Matrix<double> c(plan.context(), 20 * side, 20 * side, layout);
  gemm(1.0, a, a, 0.0, c);
  // A rank holds 200 tiles, and receives 200, but at most 20 per step, for three steps at once.
  constexpr Index tile = sizeof(double) * side * side;
  EXPECT_THAT(column(plan, &Load::received, tile), ::testing::Each(200));
  EXPECT_THAT(column(plan, &Load::memory, tile),
              ::testing::Each(::testing::AllOf(::testing::Gt(220), ::testing::Le(260))));
}

TEST(Plans, BadArguments) {
  expect_error(Code::IllegalValue, "not for 0", [] { const Plan plan(0); });
  expect_error(Code::IllegalValue, "needs a CPU worker", [] { const Plan plan(4, {0, 0}); });
  start_c();
  Plan plan(4);
  expect_error(Code::Reinitialized, "already", [&] { plan.start_c_interface(); });
  EXPECT_EQ(plan.loads().size(), 4);
}

}  // namespace
}  // namespace anole::testing
