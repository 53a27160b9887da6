// What the LAPACK-layout calls must leave as it was.
#include "testing/support.hpp"

namespace anole::testing {
namespace {

TEST(Untouched, TheOtherTriangleOfAGenerator) {
  stop();
  start_c();
  for (const int n : {1, 5, 500}) {
    for (const Uplo uplo : {Uplo::Lower, Uplo::Upper}) {
      const auto part = static_cast<cham_uplo_t>(uplo);
      const Dense<double> before(n, n, 7);
      const Dense<double> expected = blend(uplo, random_symmetric<double>(false, 3, n, 1), before);
      Dense<double> square = before;
      Dense<double> tall = before;
      EXPECT_EQ(CHAMELEON_dplgsy(3, part, n, square.values.data(), n, 1), 0);
      EXPECT_EQ(CHAMELEON_dplgtr(3, part, n, n / 2, tall.values.data(), n, 1), 0);
      if (world_rank() != 0) continue;
      EXPECT_TRUE(matches(square, expected));
      EXPECT_TRUE(matches(tall.view(0, 0, n, n / 2), expected.view(0, 0, n, n / 2)));
    }
  }
}

TEST(Untouched, AMatrixThatHasNoInverse) {
  start_c();
  constexpr int n = 9;
  Dense<double> before = random_matrix<double>(n, n, 1);
  before(6, 6) = 0;
  std::vector<int> ipiv(n, n);
  const auto expect_untouched = [&](const std::function<int(double*)>& invert) {
    Dense<double> a = before;
    EXPECT_EQ(invert(a.values.data()), 7);
    EXPECT_TRUE(matches(a, before));
  };
  EXPECT_EQ(CHAMELEON_Set(CHAMELEON_TILE_SIZE, 2), 0);
  expect_untouched([](double* a) { return CHAMELEON_dtrtri(ChamLower, ChamNonUnit, n, a, n); });
  expect_untouched([](double* a) { return CHAMELEON_dpotri(ChamUpper, n, a, n); });
  expect_untouched([&](double* a) { return CHAMELEON_dgetri(n, a, n, ipiv.data()); });
  stop();
}

}  // namespace
}  // namespace anole::testing
