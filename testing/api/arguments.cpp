#include "testing/api/descriptor.hpp"

namespace anole::testing {
namespace {

TEST(Arguments, LapackLayoutNamesThePosition) {
  start_c();
  std::vector<Z> z(16, 1);
  Z* const x = z.data();
  const auto gemm = [&](cham_trans_t trans, int m, Z* b, int ldb, int ldc) {
    return CHAMELEON_zgemm(ChamNoTrans, trans, m, 2, 3, 1, x, 4, b, ldb, 0, x, ldc);
  };
  expect_status(-2, "transB is 0, but must be ChamNoTrans, ChamTrans or ChamConjTrans",
                [&] { return gemm(static_cast<cham_trans_t>(0), -1, x, 3, 4); });
  expect_status(-3, "m is -1, but must be at least 0",
                [&] { return gemm(ChamNoTrans, -1, x, 3, 4); });
  expect_status(-9, "NULL",
                [&] { return gemm(ChamNoTrans, 4, world_rank() == 0 ? nullptr : x, 3, 4); });
  expect_status(-10, "at least 3", [&] { return gemm(ChamNoTrans, 4, x, 2, 4); });
  expect_status(-13, "at least 4", [&] { return gemm(ChamTrans, 4, x, 2, 3); });
  expect_status(-1, "ChamUpper or ChamLower",
                [&] { return CHAMELEON_zpotrf(ChamUpperLower, 4, x, 4); });
  expect_status(-4, "leading dimension", [&] { return CHAMELEON_zpotrf(ChamLower, 4, x, 3); });
  expect_status(-2, "ChamConjTrans",
                [&] { return CHAMELEON_zherk(ChamLower, ChamTrans, 2, 2, 1, x, 2, 0, x, 2); });
  expect_status(-1, "must be ChamOneNorm",
                [&] { return CHAMELEON_zlansy(ChamTwoNorm, ChamLower, 2, x, 2); });
  EXPECT_THAT(z, ::testing::Each(Z{1}));
  EXPECT_EQ(CHAMELEON_zposv(ChamLower, 0, 0, nullptr, 1, nullptr, 1), 0);
}

TEST(Arguments, AnInputArrayMayOverlapTheOutput) {
  start_c();
  CHAMELEON_Set(CHAMELEON_TILE_SIZE, 2);
  const Dense<double> before = random_matrix<double>(11, 16, 1);
  const Dense<double> a = before.view(3, 3, 6, 6);
  for (const Index row : {0, 3, 5}) {
    for (const Index col : {0, 3, 8, 9}) {
      Dense<double> all = before;
      EXPECT_EQ(CHAMELEON_dgemm(ChamNoTrans, ChamNoTrans, 6, 6, 6, 1, &all(3, 3), 11, &all(3, 3),
                                11, 0, &all(row, col), 11),
                0);
      if (world_rank() != 0) continue;
      EXPECT_TRUE(matches(all.view(row, col, 6, 6), a * a, 1e-14)) << row << ", " << col;
    }
  }
  stop();
}

TEST(Arguments, TwoOutputsMayNotOverlap) {
  const Dense<double> values = random_matrix<double>(6, 6, 1);
  const Descriptor a(values, 4);
  expect_status(illegal, "A and B overlap", [&] { return CHAMELEON_dposv_Tile(ChamLower, a, a); });
  expect_status(illegal, "A and B overlap", [&] { return CHAMELEON_dgesv_nopiv_Tile(a, a); });
  EXPECT_TRUE(matches(values_of(a), values));

  Dense<double> both = values;
  std::array<int, 3> ipiv{};
  const auto gesv = [&](double* b) {
    return CHAMELEON_dgesv(3, 2, &both(0, 0), 6, &ipiv[0], b, 6);
  };
  expect_status(-6, "overlaps another", [&] { return gesv(&both(2, 2)); });
  EXPECT_TRUE(matches(both, values));
  EXPECT_EQ(gesv(&both(3, 2)), 0);
}

TEST(Arguments, Descriptors) {
  const Dense<double> values = random_matrix<double>(6, 4, 1);
  const Descriptor a(values, 4);
  expect_status(illegal, "NULL", [] { return CHAMELEON_dpotrf_Tile(ChamLower, nullptr); });
  expect_status(illegal, "holds ChamRealDouble, not ChamComplexDouble",
                [&] { return CHAMELEON_zplrnt_Tile(a, 1); });
  expect_status(illegal, "must be square", [&] { return CHAMELEON_dpotrf_Tile(ChamLower, a); });
  expect_status(illegal, "must be 4 x 4",
                [&] { return CHAMELEON_dgemm_Tile(ChamNoTrans, ChamNoTrans, 1, a, a, 0, a); });
  expect_status(illegal, "at least 6", [&] {
    double x = 0;
    return CHAMELEON_Lapack_to_Tile(&x, 5, a);
  });
  expect_status(1, "does not fit",
                [&] { return CHAMELEON_Desc_SubMatrix(a, 3, 0, 4, 1) == nullptr; });
  expect_status(CHAMELEON_ERR_UNALLOCATED, "NULL", [] {
    CHAM_desc_t* none = nullptr;
    return CHAMELEON_Desc_Destroy(&none);
  });
  EXPECT_TRUE(matches(values_of(a), values));
}

TEST(Arguments, Creation) {
  start_c();
  CHAM_desc_t* desc = nullptr;
  const auto create = [&](int type, int tile, int ln, int n, int q) {
    return CHAMELEON_Desc_Create(&desc, nullptr, static_cast<cham_flttype_t>(type), tile, tile, 0,
                                 ln, ln, 0, 0, n, n, 1, q);
  };
  expect_status(illegal, "tile size is 0 x 0", [&] { return create(ChamRealDouble, 0, 4, 4, 1); });
  expect_status(illegal, "4 is not an element type", [&] { return create(4, 2, 4, 4, 1); });
  expect_status(illegal, "does not fit", [&] { return create(ChamRealDouble, 2, 4, 5, 1); });
  expect_status(illegal, "larger than the communicator",
                [&] { return create(ChamRealDouble, 2, 4, 4, world_size() + 1); });
  expect_status(CHAMELEON_ERR_OUT_OF_RESOURCES, "out of memory",
                [&] { return create(ChamRealDouble, 8000, 4000000, 4, 1); });
  expect_status(CHAMELEON_ERR_INTERNAL_LIMIT, "limit",
                [&] { return create(ChamRealDouble, 1, INT_MAX, 4, 1); });
  EXPECT_EQ(desc, nullptr);
  EXPECT_EQ(create(ChamInteger, 2, 4, 4, 1), 0);
  EXPECT_EQ(CHAMELEON_Desc_Destroy(&desc), 0);
}

TEST(Arguments, Settings) {
  start_c();
  const auto get = [](int parameter) {
    int value = 0;
    EXPECT_EQ(CHAMELEON_Get(parameter, &value), 0);
    return value;
  };
  EXPECT_EQ(get(CHAMELEON_INNER_BLOCK_SIZE), 48);
  EXPECT_EQ(CHAMELEON_Set(CHAMELEON_TILE_SIZE, 20), 0);
  expect_status(illegal, "must be positive", [] { return CHAMELEON_Set(CHAMELEON_TILE_SIZE, 0); });
  expect_status(illegal, "no parameter 1", [] { return CHAMELEON_Set(CHAMELEON_CONCURRENCY, 2); });
  expect_status(illegal, "no option 4", [] { return CHAMELEON_Enable(CHAMELEON_DAG); });
  EXPECT_EQ(get(CHAMELEON_TILE_SIZE), 20);
  EXPECT_EQ(CHAMELEON_Tile_Size(100000), 20);
  EXPECT_EQ(get(CHAMELEON_INNER_BLOCK_SIZE), 20);
  EXPECT_EQ(get(CHAMELEON_RUNTIME), RUNTIME_SCHED_STARPU);
  EXPECT_EQ(CHAMELEON_Element_Size(ChamComplexFloat), 8);
  int minor = 0;
  EXPECT_EQ(CHAMELEON_Version(nullptr, &minor, nullptr), 0);
  EXPECT_EQ(minor, 3);
  stop();
}

}  // namespace
}  // namespace anole::testing
