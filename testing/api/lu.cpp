// Pivots, and the arguments of the LU routines.
#include "cli/dense/lu.hpp"
#include "testing/api/descriptor.hpp"

namespace anole::testing {
namespace {

TEST(LuInC, EachVersionsArgumentsAreAccepted) {
  const Dense<double> values = random_matrix<double>(7, 7, 7);
  LapackLu<double> lapack(values);
  const Descriptor a(values, 3);
  std::array<CHAM_ipiv_t*, 3> ipivs{};
  EXPECT_EQ(CHAMELEON_Ipiv_Create(ipivs.data(), a, nullptr), 0);
  EXPECT_EQ(CHAMELEON_Ipiv_Create(&ipivs[1], a, 7, lapack.ipiv.data()), 0);
  EXPECT_EQ(CHAMELEON_Ipiv_Create(&ipivs[2], ChamLeft, 3, 7, 1, 1, lapack.ipiv.data()), 0);
  EXPECT_EQ(CHAMELEON_dgetrf_Tile(a, ipivs[0]), 0);
  EXPECT_EQ(CHAMELEON_Ipiv_Init(ipivs[1]), 0);
  EXPECT_EQ(CHAMELEON_Ipiv_Init(ipivs[2]), 0);
  for (CHAM_ipiv_t*& ipiv : ipivs) {
    std::vector<int> list(7);
    const bool root = world_rank() == world_size() - 1;
    EXPECT_EQ(CHAMELEON_Ipiv_Gather(ipiv, root ? list.data() : nullptr, world_size() - 1), 0);
    EXPECT_EQ(list, root ? lapack.ipiv : std::vector<int>(7));
    EXPECT_EQ(CHAMELEON_Ipiv_Destroy(&ipiv), 0);
    EXPECT_EQ(ipiv, nullptr);
  }

  const Dense<double> d = sum<double>(1, values, 14, identity<double>(7));
  const Descriptor first(d, 3), second(d, 3), third(d, 3), fourth(d, 3), b(values, 3), c(values, 3);
  RUNTIME_sequence_t* sequence = nullptr;
  RUNTIME_request_t request = RUNTIME_REQUEST_INITIALIZER;
  EXPECT_EQ(CHAMELEON_Sequence_Create(&sequence), 0);
  CHAMELEON_dgetrf_nopiv_Tile_Async(first, sequence, &request);
  CHAMELEON_dgetrf_nopiv_Tile_Async(second, nullptr, sequence, &request);
  CHAMELEON_dgesv_nopiv_Tile_Async(third, b, sequence, &request);
  CHAMELEON_dgesv_nopiv_Tile_Async(fourth, c, nullptr, sequence, &request);
  EXPECT_EQ(CHAMELEON_Sequence_Wait(sequence), 0);
  EXPECT_EQ(CHAMELEON_Sequence_Destroy(sequence), 0);
  for (const Descriptor* x : {&first, &second}) EXPECT_LE(lu_residual(d, values_of(*x)), 30);
  for (const Descriptor* x : {&b, &c}) {
    const Dense<double> solution = values_of(*x);
    EXPECT_LE(in_ulps(d * solution - values, norm(d) * norm(solution)), 30);
  }
}

TEST(LuInC, BadArgumentsAndSingularArrays) {
  const Dense<double> values = random_matrix<double>(3, 3, 8);
  const Descriptor desc(values, 2);
  Dense<double> a = values;
  Dense<double> b = values;
  double* const A = a.values.data();
  double* const B = b.values.data();
  std::vector ipiv{1, 4, 3};
  int* const P = ipiv.data();
  double rcond = 0;
  expect_status(-5, "ipiv is NULL", [&] { return CHAMELEON_dgetrf(3, 3, A, 3, nullptr); });
  expect_status(-7, "leading dimension", [&] { return CHAMELEON_dgesv(3, 3, A, 3, P, B, 2); });
  expect_status(-6, "ipiv[1] is 4",
                [&] { return CHAMELEON_dgetrs(ChamNoTrans, 3, 3, A, 3, P, B, 3); });
  expect_status(-7, "K1 is 0",
                [&] { return CHAMELEON_dlaswp(ChamLeft, ChamDirForward, 3, 3, A, 3, 0, 1, P); });
  expect_status(-8, "K2 is 4",
                [&] { return CHAMELEON_dlaswp(ChamLeft, ChamDirForward, 3, 3, A, 3, 1, 4, P); });
  expect_status(-1, "norm", [&] { return CHAMELEON_dgecon(ChamMaxNorm, 3, A, 3, 1, &rcond); });
  EXPECT_EQ(CHAMELEON_dlaswp(ChamLeft, ChamDirForward, 3, 3, A, 3, 3, 3, P), 0)
      << "reads P[2] only";

  CHAM_ipiv_t* small = nullptr;
  EXPECT_EQ(CHAMELEON_Ipiv_Create_Sized(&small, 2, nullptr), 0);
  expect_status(illegal, "ipiv is NULL", [&] { return CHAMELEON_dgetrf_Tile(desc, nullptr); });
  expect_status(illegal, "room for 2", [&] { return CHAMELEON_dgetrf_Tile(desc, small); });
  expect_status(illegal, "no pivots", [&] { return CHAMELEON_dgetri_Tile(desc, small); });
  EXPECT_EQ(CHAMELEON_Ipiv_Init(small), 0);
  expect_status(illegal, "NULL", [&] { return CHAMELEON_Ipiv_Gather(small, nullptr, 0); });
  expect_status(illegal, "root is -1", [&] { return CHAMELEON_Ipiv_Gather(small, P, -1); });
  EXPECT_EQ(CHAMELEON_Ipiv_Destroy(&small), 0);
  EXPECT_TRUE(matches(values_of(desc), values));
  EXPECT_TRUE(matches(a, values));

  for (Index i = 0; i < 3; ++i) a(i, 1) = 0;
  const LapackLu<double> lapack(a);
  EXPECT_EQ(CHAMELEON_dgesv(3, 3, A, 3, P, B, 3), 2);
  EXPECT_TRUE(matches(b, values));
  EXPECT_EQ(ipiv, world_rank() == 0 ? lapack.ipiv : std::vector({1, 4, 3}));
}

}  // namespace
}  // namespace anole::testing
