#include "testing/support.hpp"

namespace anole::testing {
namespace {

using M = Matrix<double>;
using D = Dense<double>;

TEST(Matrices, ViewsOfViews) {
  const D sentinels(13, 11, -7);
  const M parent = distribute(sentinels, 4);
  const M outer = parent.view(2, 1, 9, 8);
  const M inner = outer.view(3, 4, 4, 4);
  laset(Uplo::General, 1, 2, inner);
  gemm(1, inner, inner, 0, outer.view(0, 0, 4, 4));
  EXPECT_EQ(lange(Norm::One, inner), 5);
  const auto expected = D::of(13, 11, [](Index i, Index j) {
    if (i >= 5 && i < 9 && j >= 5 && j < 9) return i == j ? 2 : 1;
    if (i >= 2 && i < 6 && j >= 1 && j < 5) return i - 2 == j - 1 ? 7 : 6;
    return -7;
  });
  EXPECT_TRUE(matches(load(parent), expected));
}

TEST(Matrices, NewOnesAreZero) {
  for (const Memory memory : {Memory::PerTile, Memory::Block}) {
    const Layout layout{.tile = 3, .memory = memory};
    const M a(context(), 8, 8, layout);
    const M b(context(), 8, 8, layout);
    laset(Uplo::Lower, 1, 1, a);
    geadd(1, transpose(M(context(), 8, 8, layout)), 1, a);
    const Variable algorithm("CHAMELEON_GEMM_ALGO", "summa_a");
    gemm(1, a, a, 1, b);
    const D lower = triangle(Uplo::Lower, D(8, 8, 1));
    EXPECT_TRUE(matches(load(b), lower * lower));
  }
}

TEST(Matrices, TilesAndOwners) {
  const Grid grid = full_grid();
  const M a = M(context(), 13, 11, {.tile = 4, .tile_cols = 3, .grid = grid}).view(5, 2, 8, 5);
  EXPECT_EQ(a.mt(), 3);
  EXPECT_EQ(a.nt(), 3);
  EXPECT_EQ(a.row_start(1), 3);
  EXPECT_EQ(a(2, 1).rows(), 1);
  EXPECT_EQ(a(2, 1).cols(), 3);
  EXPECT_EQ(a.owner(2, 1), 3 % grid.p * grid.q + 1 % grid.q);
  EXPECT_EQ(transpose(a).owner(1, 2), a.owner(2, 1));
}

TEST(Matrices, OffsetsPast32Bits) {
  constexpr Index n = Index{5} << 30;
  const M corner = M(context(), n, 3, {.tile = 1000}).view(n - 4, 0, 4, 3);
  laset(Uplo::General, 2, 2, corner);
  EXPECT_EQ(lange(Norm::One, corner), 8);
}

TEST(Matrices, MisuseThrowsBeforeAnythingIsWritten) {
  const D values = random_matrix<double>(6, 6, 1);
  const M a = distribute(values, 4);
  const M thin = a.view(0, 0, 5, 2);
  expect_illegal("must be square", [&] { potrf(thin); });
  expect_illegal("uplo", [&] { potrf(Uplo::General, a); });
  expect_illegal("B is 5 x 2, but must be 6 x 2", [&] { posv(a, thin); });
  expect_illegal("op(B) is 5 x 2", [&] { gemm(1, a, thin, 0, a); });
  expect_illegal("does not fit", [&] { static_cast<void>(a.view(3, 0, 4, 1)); });
  expect_illegal("transposed", [&] { plrnt(transpose(a), 1); });
  expect_illegal("negative", [] { M(context(), -1, 2); });
  expect_illegal("larger than the communicator", [] {
    M(context(), 2, 2, {.grid = {world_size(), 2}});
  });
  expect_illegal("given to rank 99",
                 [] { M(context(), 2, 2, {.owner = [](Index, Index) { return 99; }}); });
  expect_illegal("null", [] { M::wrap(context(), {nullptr, 2, 2, 2}); });
  {
    const Variable algorithm("CHAMELEON_GEMM_ALGO", "fastest");
    expect_illegal("CHAMELEON_GEMM_ALGO=fastest is not one of", [&] { gemm(1, a, a, 0, a); });
  }
  EXPECT_TRUE(matches(load(a), values));
}

TEST(Matrices, LimitsAreRefusedAtOnce) {
  constexpr Index huge = 4'000'000;
  expect_error(Code::InternalLimit, "larger tiles", [] { M(context(), huge, huge, {.tile = 2}); });
  expect_error(Code::InternalLimit, "smaller tiles",
               [] { M(context(), huge, huge, {.tile = huge}); });
  expect_error(Code::OutOfResources, "out of memory",
               [] { M(context(), huge, huge, {.tile = 8000, .memory = Memory::Block}); });
  expect_error(Code::OutOfResources, "out of memory",
               [] { potrf(M(context(), huge, huge, {.tile = 8000})); });
}

TEST(Matrices, AnExceptionInAMapReachesEveryRank) {
  const M a(context(), 8, 8, {.tile = 2});
  expect_error(Code::Unexpected, "no data for row 6", [&] {
    map(Uplo::Lower, a, [](Tile<double> /*tile*/, Index row, Index col) {
      if (row == 6 && col == 2) throw std::runtime_error("no data for row 6");
    });
  });
  EXPECT_EQ(lange(Norm::Max, a), 0);
}

}  // namespace
}  // namespace anole::testing
