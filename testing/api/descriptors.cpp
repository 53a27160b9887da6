#include "testing/api/descriptor.hpp"

namespace anole::testing {
namespace {

using D = Dense<double>;

Index offset(const CHAM_desc_t* a, int i, int j) {
  return static_cast<double*>(a->get_blkaddr(a, i, j)) - static_cast<double*>(a->mat);
}

TEST(Descriptors, TheDefaultLayoutOnOneRank) {
  const Descriptor a(5, 5, 2, nullptr, {1, 1});
  if (world_rank() != 0) return;
  const auto offsets = D::of(3, 3, [&](Index i, Index j) { return offset(a, i, j); });
  EXPECT_THAT(offsets.values, ::testing::ElementsAre(0, 4, 16, 8, 12, 18, 20, 22, 24));
  EXPECT_EQ(a->get_blkldd(a, 2), 1);
}

TEST(Descriptors, TheDefaultLayoutOnFourRanks) {
  if (world_size() != 4) GTEST_SKIP();
  const Descriptor a(5, 5, 2, nullptr, {2, 2});
  EXPECT_EQ(a->llm * a->lln, (std::array{9, 6, 6, 4}.at(world_rank())));
  const std::array<Index, 9> expected{0, 0, 4, 0, 0, 4, 6, 4, 8};
  for (int k = 0; k < 9; ++k) {
    if (a->get_rankof(a, k % 3, k / 3) != world_rank()) continue;
    EXPECT_EQ(offset(a, k % 3, k / 3), expected.at(k)) << k;
  }
}

// Checks this rank's tiles through the addresses that the descriptor gives.
void expect_tiles_hold(const CHAM_desc_t* a, const D& values) {
  for (int j = 0; j < a->n; ++j) {
    for (int i = 0; i < a->m; ++i) {
      const int row = i / a->mb;
      const int col = j / a->nb;
      if (a->get_rankof(a, row, col) != a->myrank) continue;
      const auto* tile = static_cast<double*>(a->get_blkaddr(a, row, col));
      EXPECT_EQ(tile, CHAM_tile_get_ptr(a->get_blktile(a, row, col)));
      EXPECT_EQ(tile[i % a->mb + j % a->nb * a->get_blkldd(a, row)], values(i, j));
    }
  }
}

TEST(Descriptors, UsersBuffersInBothLayouts) {
  const D values = random_matrix<double>(11, 7, 3);
  for (const Grid grid : grids()) {
    for (const bool columns : {false, true}) {
      const Descriptor shape(11, 7, 3, per_tile, grid);
      std::vector<double> buffer(static_cast<std::size_t>(shape->llm) * shape->lln + 1, -7);
      const Descriptor a(11, 7, 3, buffer.data(), grid, columns ? chameleon_getaddr_cm : nullptr,
                         columns ? chameleon_getblkldd_cm : nullptr);
      EXPECT_EQ(CHAMELEON_dplrnt_Tile(a, 3), 0);
      expect_tiles_hold(a, values);
      EXPECT_EQ(std::count(buffer.begin(), buffer.end(), -7), 1) << "the buffer is exactly filled";
      EXPECT_EQ(buffer.back(), -7);
    }
  }
}

TEST(Descriptors, UsersCallbacks) {
  using Tiles = std::map<std::pair<int, int>, std::vector<double>>;
  Tiles tiles;
  int shift = 1;
  const auto rank = [](const CHAM_desc_t* a, int i, int j) {
    return (i + 2 * j + *static_cast<int*>(a->get_rankof_init_arg)) % world_size();
  };
  const auto address = [](const CHAM_desc_t* a, int i, int j) -> void* {
    EXPECT_EQ(a->get_rankof(a, i, j), a->myrank);
    auto& tile = (*static_cast<Tiles*>(a->mat))[{i, j}];
    tile.resize(std::size_t{6} * a->nb);
    return tile.data();
  };
  const Descriptor a(
      10, 10, 4, &tiles, {1, 1}, address, [](const CHAM_desc_t*, int) { return 6; }, rank, &shift);
  EXPECT_EQ(CHAMELEON_dplgsy_Tile(10, ChamUpperLower, a, 5), 0);
  const D values = random_symmetric<double>(true, 10, 10, 5);
  expect_tiles_hold(a, values);

  CHAM_desc_t* copy = CHAMELEON_Desc_Copy(a, nullptr);
  EXPECT_EQ(copy->get_rankof(copy, 2, 1), 5 % world_size());
  EXPECT_EQ(CHAMELEON_dlacpy_Tile(ChamUpperLower, a, copy), 0);
  EXPECT_EQ(CHAMELEON_dpotrf_Tile(ChamUpper, copy), 0);
  EXPECT_TRUE(matches(cholesky_product(Uplo::Upper, values_of(copy)), values, 1e-13));
  EXPECT_EQ(CHAMELEON_Desc_Destroy(&copy), 0);
  EXPECT_EQ(copy, nullptr);
}

TEST(Descriptors, ViewsAtAnyOffset) {
  const D values = random_matrix<double>(13, 11, 1);
  const Descriptor a(values, 4);
  CHAM_desc_t* outer = CHAMELEON_Desc_SubMatrix(a, 2, 1, 9, 8);
  CHAM_desc_t* inner = CHAMELEON_Desc_SubMatrix(outer, 3, 4, 4, 4);
  EXPECT_EQ(std::tie(inner->i, inner->j, inner->mt, inner->nt), std::tuple(5, 5, 2, 2));
  EXPECT_EQ(inner->get_rankof(inner, 0, 1), a->get_rankof(a, 1, 2));
  EXPECT_EQ(CHAMELEON_Desc_Destroy(&outer), 0);
  EXPECT_TRUE(matches(values_of(inner), values.view(5, 5, 4, 4)));
  std::free(inner);
  EXPECT_TRUE(matches(values_of(a), values));

  CHAM_desc_t* orphan = CHAMELEON_Desc_SubMatrix(Descriptor(4, 4, 2), 0, 0, 2, 2);
  expect_status(CHAMELEON_ERR_ILLEGAL_VALUE, "destroyed",
                [&] { return CHAMELEON_dplrnt_Tile(orphan, 1); });
  std::free(orphan);
}

TEST(Descriptors, ConversionsUseRankZerosArrayAndOneTriangle) {
  D source = world_rank() == 0 ? random_matrix<double>(9, 7, 1) : D();
  const Descriptor a(D(7, 7, 1), 3);
  EXPECT_EQ(CHAMELEON_dLap2Desc(ChamLower, source.values.data(), 9, a), 0);
  const D expected =
      blend(Uplo::Lower, random_matrix<double>(9, 7, 1).view(0, 0, 7, 7), D(7, 7, 1));
  EXPECT_TRUE(matches(values_of(a), expected));

  D target(7, 7, nan<double>);
  EXPECT_EQ(CHAMELEON_Desc2Lap(ChamUpper, a, target.values.data(), 7), 0);
  EXPECT_TRUE(
      matches(target, world_rank() == 0 ? poisoned(Uplo::Upper, expected) : D(7, 7, nan<double>)));
}

TEST(Descriptors, EmptyAndHugeOnes) {
  const Descriptor empty(0, 0, 4, nullptr);
  EXPECT_EQ(CHAMELEON_dpotrf_Tile(ChamLower, empty), 0);
  EXPECT_EQ(CHAMELEON_dgemm_Tile(ChamNoTrans, ChamNoTrans, 1, empty, empty, 1, empty), 0);
  EXPECT_EQ(CHAMELEON_dlange_Tile(ChamMaxNorm, empty), 0);

  const Descriptor huge(70000, 70000, 384, per_tile, {1, 1});
  EXPECT_EQ(huge->mt, 183);
  EXPECT_EQ(huge->get_blktile(huge, 182, 182)->m, 112);
  EXPECT_EQ(huge->A22, world_rank() == 0 ? 70000ULL * 70000 - 112ULL * 112 : 0);
}

// On several ranks, a call this large is spread over them.
TEST(Descriptors, LargeLapackLayoutCallsWithPadding) {
  start_c();
  constexpr int n = 2500;
  constexpr int ld = n + 3;
  const bool root = world_rank() == 0;
  D a = root ? D(ld, n, nan<double>) : D();
  if (root) {
    for (Index j = 0; j < n; ++j) {
      for (Index i = j; i < n; ++i) a(i, j) = static_cast<double>(j + 1);  // min(i, j) + 1
    }
  }
  EXPECT_EQ(CHAMELEON_dpotrf(ChamLower, n, a.values.data(), ld), 0);
  if (!root) return;
  EXPECT_TRUE(
      matches(a, D::of(ld, n, [](Index i, Index j) { return j <= i && i < n ? 1 : nan<double>; })));
}

}  // namespace
}  // namespace anole::testing
