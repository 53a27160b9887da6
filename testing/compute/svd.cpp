// The SVD. The tests that it shares with the eigensolvers are in eigen.cpp.
#include "testing/compute/spectra.hpp"

namespace anole::testing {
namespace {

TYPED_TEST(Eigen, SingularValuesAndVectors) {
  using T = TypeParam;
  for_share_of_cases<T>([](Case& c) {
    const Index m = c.size();
    const Index n = c.size();
    SCOPED_TRACE(fmt::format("{} x {}", m, n));
    const Index k = std::min(m, n);
    const Dense<T> values = c.dense<T>(m, n);
    const auto a = c.place(values);
    const auto u = c.place(Dense<T>(m, c.any<Index>({0, k, k, m, m}), nan<T>));
    const auto vh = c.place(Dense<T>(c.any<Index>({0, k, k, n, n}), n, nan<T>));
    Values<T> s(k);
    EXPECT_EQ(gesvd(a.matrix, s, u.matrix, vh.matrix), 0);
    expect_svd(values, s, u.values(), adjoint(vh.values()));
    EXPECT_TRUE(matches(a.values(), values));
  });
}

TEST(Spectra, DeferredUpdates) {
  const Dense<std::complex<float>> a = random_matrix<std::complex<float>>(1030, 1030, 1);
  Values<float> s(a.rows);
  EXPECT_EQ(singular_values(distribute(a, 0), std::span(s)), 0);
  expect_svd(a, s, {}, {});
}

TEST(Spectra, ShapesNextToATileEdge) {
  for (const Index tile : {16, 56}) {
    expect_decomposes(random_matrix<Z>(60, 50, 1), tile);
    expect_decomposes(random_matrix<Z>(50, 60, 2), tile);
  }
  for (const Index tile : {255, 256, 257})
    expect_decomposes(random_matrix<double>(487, 283, 3), tile);
}

// Their QR reveals no rank, unless it pivots.
TEST(Spectra, NearlyEqualLeadingColumns) {
  Dense<double> a = random_matrix<double>(12, 12, 1);
  for (Index i = 0; i < 12; ++i) a(i, 1) = a(i, 0) + 1e-9 * a(i, 1), a(3, i) = 0;
  expect_decomposes(a, 5);
}

}  // namespace
}  // namespace anole::testing
