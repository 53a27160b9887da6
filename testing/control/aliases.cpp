// Several matrices over one memory of the program's.
#include "testing/api/descriptor.hpp"

namespace anole::testing {
namespace {

using Mat = Matrix<double>;

Dense<double> block_of(const Dense<double>& a, Index row, Index col, Index n) {
  return Dense<double>::of(n, n, [&](Index i, Index j) { return a(row + i, col + j); });
}

TEST(Aliases, AProductReplacesItsFactor) {
  const Dense<double> x = random_matrix<double>(24, 24, 1);
  for (const Index tile : {4, 7}) {
    Dense<double> array = x;
    const Mat in = Mat::wrap(context(), array.tile(), 4);
    const Mat out = Mat::wrap(context(), array.tile(), tile);
    gemm(1, in, in, 0, out);
    EXPECT_TRUE(matches(load(out), x * x, 1e-13));
    gemm(1, out, distribute(x, 4), 0, in);
    EXPECT_TRUE(matches(load(in), x * x * x, 1e-12));
  }
}

TEST(Aliases, ArraysOverlapInPart) {
  const Dense<double> x = random_matrix<double>(30, 30, 1);
  for (const auto& [row, col] : {std::pair(3, 5), std::pair(0, 15), std::pair(14, 0)}) {
    Dense<double> array = x;
    const Mat in = Mat::wrap(context(), array.tile().view(row, col, 15, 15), 4);
    const Mat out = Mat::wrap(context(), array.tile().view(0, 1, 15, 15), 4);
    gemm(1, in, in, 0, out);
    const Dense<double> factor = block_of(x, row, col, 15);
    EXPECT_TRUE(matches(load(out), factor * factor, 1e-13)) << row << ", " << col;
  }
}

TEST(Aliases, AsynchronousCallsKeepTheirOrder) {
  Dense<double> array(20, 20);
  const Mat first = Mat::wrap(context(), array.tile(), 4);
  const Mat sum(context(), 20, 20, {.tile = 5});
  Sequence sequence(context());
  async::laset(sequence, Uplo::General, 1, 1, first);
  const Mat second = Mat::wrap(context(), array.tile(), 5);
  for (int round = 0; round < 10; ++round) {
    async::geadd(sequence, 1, second, 1, sum);
    async::lascal(sequence, Uplo::General, 2, first);
  }
  sequence.wait();
  EXPECT_TRUE(matches(load(sum), Dense<double>(20, 20, 1023)));
}

// The callback would wait forever if the second call waited for the first.
TEST(Overlap, BlocksThatOnlyInterleaveDoNotWaitForEachOther) {
  Dense<double> array(8, 8);
  const Mat top = Mat::wrap(context(), array.tile().view(0, 0, 4, 8), 2);
  const Mat bottom = Mat::wrap(context(), array.tile().view(4, 0, 4, 8), 2);
  std::atomic<bool> returned = false;
  Sequence sequence(context());
  async::map(sequence, Uplo::General, top,
             [&](Tile<double>, Index, Index) { returned.wait(false); });
  async::laset(sequence, Uplo::General, 1, 1, bottom);
  returned = true;
  returned.notify_all();
  EXPECT_EQ(lange(Norm::One, bottom), 4);
}

TEST(Aliases, AnArrayIsConvertedToTilesInPlace) {
  const Dense<double> x = random_matrix<double>(24, 24, 1);
  Dense<double> array = x;
  const Descriptor a(24, 24, 4, array.values.data(), {1, 1});
  EXPECT_EQ(CHAMELEON_Lap2Desc(ChamUpperLower, array.values.data(), 24, a), 0);
  EXPECT_TRUE(matches(values_of(a), x));
}

TEST(Aliases, TwoDescriptorsShareABuffer) {
  const Dense<double> x = random_matrix<double>(24, 24, 1);
  const Descriptor a(24, 24, 4, nullptr);
  const Descriptor c(24, 24, 4, a->mat);
  Dense<double> array = x;
  EXPECT_EQ(CHAMELEON_Lap2Desc(ChamUpperLower, array.values.data(), 24, a), 0);
  EXPECT_EQ(CHAMELEON_dgemm_Tile(ChamNoTrans, ChamNoTrans, 1, a, a, 0, c), 0);
  EXPECT_TRUE(matches(values_of(c), x * x, 1e-13));
}

}  // namespace
}  // namespace anole::testing
