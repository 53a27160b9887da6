// Context::set_interrupted.
#include "testing/support.hpp"

namespace anole::testing {
namespace {

TEST(Interrupts, EndTheCallOnEveryRankAndLeaveTheContextUsable) {
  const Dense<double> values = random_symmetric<double>(true, 40, 40, 1);
  const Matrix<double> a = distribute(values, 4);
  std::atomic<int> started = 0;
  const auto interrupt = [&](Tile<double>, Index, Index) {
    ++started;
    if (world_rank() == 0) Context::set_interrupted(true);
  };
  expect_error(Code::Unexpected, "interrupted", [&] { map<double>(Uplo::General, a, interrupt); });
  EXPECT_TRUE(world_rank() > 0 || started <= context().cpus() + 8 * context().gpus());

  for (const Layout& layout : {Layout{}, Layout{.tile = 7}}) {
    const Matrix<double> b(context(), 40, 40, layout);
    Pivots pivots;
    expect_error(Code::Unexpected, "interrupted", [&] { getrf(b, pivots); });
  }
  Context::set_interrupted(false);
  store(values, a);
  EXPECT_EQ(potrf(a), 0);
  EXPECT_TRUE(matches(cholesky_product(Uplo::Lower, load(a)), values, 1e-12));
}

}  // namespace
}  // namespace anole::testing
