// The workspace T, and the arguments of the QR routines. `anole run` checks their results.
#include "testing/api/descriptor.hpp"

namespace anole::testing {
namespace {

class QrWorkspace : public ::testing::Test {
 protected:
  void SetUp() override {
    start_c();
    EXPECT_EQ(CHAMELEON_Alloc_Workspace_dgeqrf(m, n, &t_, 1, 1), 0);
  }
  void TearDown() override {
    EXPECT_EQ(CHAMELEON_Dealloc_Workspace(&t_), 0);
    EXPECT_EQ(t_, nullptr);
  }

  static constexpr int m = 19, n = 7;
  const Dense<double> values_ = random_matrix<double>(m, n, 1);
  CHAM_desc_t* t_ = nullptr;
};

TEST_F(QrWorkspace, ServesAnyLevelTilesAndDomains) {
  for (const int mode : {ChamTreeHouseholder, ChamFlatHouseholder}) {
    EXPECT_EQ(CHAMELEON_Set(CHAMELEON_HOUSEHOLDER_MODE, mode), 0);
    const Descriptor a(values_, 3);
    EXPECT_EQ(CHAMELEON_dgeqrf_Tile(a, t_), 0);
    Dense<double> factors = values_of(a);
    Dense<double> c = triangle(Uplo::Upper, factors);
    EXPECT_EQ(CHAMELEON_dormqr(ChamLeft, ChamNoTrans, m, n, n, factors.values.data(), m, t_,
                               c.values.data(), m),
              0);
    EXPECT_TRUE(world_rank() != 0 || matches(c, values_, 30 * epsilon<double>));
  }
}

TEST_F(QrWorkspace, GelsKeepsItsFactorsAndReportsRank) {
  Dense<double> a = values_;
  Dense<double> b(m, 1, 1);
  EXPECT_EQ(CHAMELEON_dgels(ChamTrans, m, n, 1, a.values.data(), m, t_, b.values.data(), m), 0);
  b = values_.view(0, 2, m, 1);
  EXPECT_EQ(CHAMELEON_dgeqrs(m, n, 1, a.values.data(), m, t_, b.values.data(), m), 0);
  EXPECT_TRUE(world_rank() != 0 || matches(b.view(0, 0, n, 1), identity<double>(n).view(0, 2, n, 1),
                                           30 * epsilon<double>));

  a = Dense<double>::of(m, n, [&](Index i, Index j) { return j == 4 ? 0 : values_(i, j); });
  b = Dense<double>(m, 1, 1);
  EXPECT_EQ(CHAMELEON_dgels(ChamNoTrans, m, n, 1, a.values.data(), m, t_, b.values.data(), m), 5);
  EXPECT_TRUE(matches(b, Dense<double>(m, 1, 1)));
}

TEST_F(QrWorkspace, BadArguments) {
  Dense<double> factors = values_;
  Dense<double> output = values_;
  double* const a = factors.values.data();
  double* const c = output.values.data();
  CHAM_desc_t* none = nullptr;
  expect_status(illegal, "negative",
                [&] { return CHAMELEON_Alloc_Workspace_dgels(-1, 1, &none, 1, 1); });
  expect_status(-5, "NULL", [&] { return CHAMELEON_dgeqrf(m, n, a, m, none); });
  expect_status(-5, "wrong precision", [&] { return CHAMELEON_sgeqrf(0, 0, nullptr, 1, t_); });
  expect_status(illegal, "no factorization",
                [&] { return CHAMELEON_dorgqr(m, n, n, a, m, t_, c, m); });
  expect_status(-9, "at least 19",
                [&] { return CHAMELEON_dgels(ChamNoTrans, n, m, 1, a, n, t_, c, n); });
  expect_status(-1, "trans",
                [&] { return CHAMELEON_zgels(ChamTrans, 0, 0, 0, nullptr, 1, t_, nullptr, 1); });
  EXPECT_TRUE(matches(factors, values_));

  EXPECT_EQ(CHAMELEON_dgeqrf(m, n, a, m, t_), 0);
  expect_status(-2, "at most 7", [&] { return CHAMELEON_dgeqrs(n, m, 1, a, m, t_, c, m); });
  expect_status(-2, "at least 19", [&] { return CHAMELEON_dgelqs(m, n, 1, a, m, t_, c, m); });
  expect_status(-5, "at most 7",
                [&] { return CHAMELEON_dormqr(ChamRight, ChamTrans, m, n, 8, a, m, t_, c, m); });
  expect_status(illegal, "LQ", [&] { return CHAMELEON_dorglq(n, m, n, a, n, t_, c, n); });
  EXPECT_TRUE(matches(output, values_));

  // As in LAPACK, Q may take A's place.
  EXPECT_EQ(CHAMELEON_dorgqr(m, n, n, a, m, t_, c, m), 0);
  EXPECT_EQ(CHAMELEON_dorgqr(m, n, n, a, m, t_, a, m), 0);
  EXPECT_TRUE(matches(factors, output, 1e-14));
}

}  // namespace
}  // namespace anole::testing
