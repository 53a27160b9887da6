// The routines for a matrix of any rank: pivoted QR, gelsd, the polar decomposition, the 2-norm and
// the randomized SVD.
#include "cli/dense/lu.hpp"
#include "cli/dense/spectra.hpp"
#include "testing/cases.hpp"

namespace anole::testing {
namespace {

template <class T>
class AnyRank : public ::testing::Test {};
TYPED_TEST_SUITE(AnyRank, Precisions, );

// Its singular value k is `value(k)`.
template <Scalar T>
Dense<T> with_singular_values(Index m, Index n, auto value) {
  Values<T> s(std::min(m, n));
  const Index k = std::ssize(s);
  for (Index j = 0; j < k; ++j) s[j] = static_cast<Real<T>>(value(static_cast<double>(j)));
  return random_unitary<T>(m, 1).view(0, 0, m, k) * from_diagonals<T>(s) *
         random_unitary<T>(n, 2).view(0, 0, k, n);
}

template <Scalar T>
struct Deficient {
  explicit Deficient(Case& c)
      : m(c.size()),
        n(c.size()),
        rank(c.below(2) == 0 ? std::min(m, n) : c.below(std::min(m, n) + 1)),
        a(with_singular_values<T>(m, n, [this](double k) { return k < rank ? 40 - k : 0; })) {}

  Index m, n, rank;
  Dense<T> a;
};

// Returns R.
template <Scalar T>
Dense<T> expect_pivoted_qr(const Dense<T>& a, const Matrix<T>& tiles) {
  const Index k = std::min(a.rows, a.cols);
  const Matrix<T> q = distribute(Dense<T>(a.rows, k), 16);
  Reflectors<T> t;
  Pivots pivots;
  geqp3(tiles, t, pivots);
  ungqr(tiles, t, q);
  EXPECT_EQ(pivots.size(), a.cols);
  const Dense<T> r = triangle(Uplo::Upper, load(tiles).view(0, 0, k, a.cols));
  const Dense<T> p = adjoint(swapped(identity<T>(a.cols), pivots.to_lapack(), true));
  EXPECT_LE(misfit(a, p, load(q), r), spectral_bound);
  return r;
}

TYPED_TEST(AnyRank, PivotedQr) {
  using T = TypeParam;
  for_share_of_cases<T>([](Case& c) {
    const Deficient<T> d(c);
    Dense<T> a = d.a;
    for (Index i = 0; d.rank + 2 <= d.n && i < d.m; ++i) a(i, 0) = 0;  // pivoting must move this
    const auto placed = c.place(a);
    const Dense<T> r = expect_pivoted_qr(a, placed.matrix);
    const Values<T> s = lapack_singular_values(a);
    for (Index k = 0; k < r.rows; ++k) {
      EXPECT_LE(std::abs(r(k, k)), 5 * s[k] + spectral_bound * epsilon<T> * s[0]);
      EXPECT_GE(std::abs(r(k, k)), s[k] / 20 - spectral_bound * epsilon<T> * s[0]);
    }
    EXPECT_EQ(placed.values().rows, d.m);
  });
}

// Many blocks, each of which needs a sketch. The heavy columns come last, and in equal pairs.
TEST(RankRevealing, PivotedQrTruncatesNearlyAsWellAsLapacks) {
  for (const auto& [m, n] : {std::pair{150, 120}, {60, 200}}) {
    Dense<double> a = with_singular_values<double>(m, n, [](double k) { return std::pow(0.9, k); });
    for (Index j = 0; j < n; ++j) {
      for (Index i = 0; i < m; ++i)
        a(i, j) = j % 7 == 6 ? a(i, j - 1) : a(i, j) * std::pow(1.05, j);
    }
    const Dense<double> ours = expect_pivoted_qr(a, distribute(a, 20));
    std::vector<int> order(n);
    std::vector<double> tau(n);
    LAPACKE_dgeqp3(LAPACK_COL_MAJOR, m, n, a.values.data(), m, order.data(), tau.data());
    const Dense<double> theirs = triangle(Uplo::Upper, a);
    for (Index k = 0; k < ours.rows; ++k) {
      const auto rest = [&, n = n](const Dense<double>& r) {
        return norm(r.view(k, k, ours.rows - k, n - k), 'F');
      };
      EXPECT_LE(rest(ours), 1.5 * rest(theirs) + 1e-14 * norm(theirs)) << k;
    }
  }
}

TYPED_TEST(AnyRank, LeastSquaresOfLeastNorm) {
  using T = TypeParam;
  for_share_of_cases<T>([](Case& c) {
    const Deficient<T> d(c);
    const Index longer = std::max(d.m, d.n);
    const Dense<T> given = c.dense<T>(d.m, c.below(5));
    const auto a = c.place(d.a);
    const auto b = c.place(Dense<T>::of(
        longer, given.cols, [&](Index i, Index j) { return i < d.m ? given(i, j) : nan<T>; }));
    const Real<T> rcond = c.any<Real<T>>({-1, 1e-3F, 36.5F / 40});
    Values<T> s(std::min(d.m, d.n));
    const Fit fit = gelsd(a.matrix, b.matrix, s, rcond);
    const auto [x, rank] = lapack_gelsd(d.a, given, std::max<double>(rcond, 1e-3));
    EXPECT_EQ(fit.info, 0);
    EXPECT_EQ(fit.rank, rank);
    EXPECT_LE(distance(s, lapack_singular_values(d.a), norm(d.a), longer), spectral_bound);
    // A cut between two values that are 1/40 of the norm apart magnifies errors by 40.
    const double allowed =
        spectral_bound * epsilon<T> * longer * norm(given) / (rcond > 0.5 ? 1 : 20);
    const Dense<T> after = b.values();
    EXPECT_TRUE(matches(after.view(0, 0, d.n, x.cols), x, allowed));
    if (rank == d.n) {
      EXPECT_NEAR(norm(after.view(d.n, 0, d.m - d.n, x.cols), 'F'), norm(d.a * x - given, 'F'),
                  40 * allowed);
    }
    EXPECT_TRUE(matches(a.values(), d.a));
  });
}

TEST(RankRevealing, GelsdScalesByAPowerThatIsOutOfRange) {
  const Matrix<double> a = distribute(from_diagonals<double>({0x1p-1000, 0x1p-1000}), 1);
  const Matrix<double> b = distribute(from_diagonals<double>({0x1p23, 0}), 1);
  EXPECT_EQ(gelsd(a, b).rank, 2);
  EXPECT_TRUE(matches(load(b), from_diagonals<double>({0x1p1023, 0}), 0x1p975));
}

TYPED_TEST(AnyRank, PolarDecomposition) {
  using T = TypeParam;
  for_share_of_cases<T>([](Case& c) {
    const Deficient<T> d(c);
    const auto a = c.place(d.a);
    const auto h = c.place(Dense<T>(d.n, d.n, nan<T>));
    EXPECT_EQ(polar(a.matrix, h.matrix).info, 0);
    EXPECT_THAT(polar_errors(d.a, a.values(), h.values()),
                ::testing::Each(::testing::Le(spectral_bound)));
  });
}

TYPED_TEST(AnyRank, TwoNorm) {
  using T = TypeParam;
  for_share_of_cases<T>([](Case& c) {
    using Limits = std::numeric_limits<Real<T>>;
    const Deficient<T> d(c);
    const auto scale = c.any<Real<T>>({1, 1, Limits::max() / 64, Limits::min() * 64});
    const auto tolerance = c.any<Real<T>>({0, 1e-3F, 0.1F});
    const double exact = d.rank > 0 ? 40.0 * scale : 0;
    const double found = genm2(tolerance, c.place(sum<T>(scale, d.a, 0, d.a)).matrix);
    EXPECT_LE(found, exact * (1 + spectral_bound * epsilon<T>));
    EXPECT_GE(found, exact * (1 - tolerance - spectral_bound * epsilon<T>));
  });
}

// A power iteration that stops when it stalls reports 1 for the first, and is slow on the second.
TEST(RankRevealing, TwoNormOfAHiddenOrACrowdedLargestValue) {
  constexpr Index n = 400;
  Dense<double> hidden = identity<double>(n);
  hidden(17, 17) = 1.2;
  const auto crowded = from_diagonals<double>(Values<double>(n, 2), Values<double>(n, -1));
  for (const Dense<double>& a : {hidden, crowded}) {
    for (const double tolerance : {0.1, 1e-10}) {
      EXPECT_NEAR(genm2(tolerance, distribute(a, 256)) / two_norm(a), 1, tolerance);
    }
  }
}

// Checks the triplets, and what the result says of them.
template <Scalar T>
Truncation expect_truncated(const Dense<T>& a, const Matrix<T>& tiles, Index k, Sketch sketch) {
  const Matrix<T> u = distribute(Dense<T>(a.rows, k, nan<T>), 7);
  const Matrix<T> vh = distribute(Dense<T>(k, a.cols, nan<T>), 9);
  Values<T> s(k);
  const Truncation told = gesvdr(tiles, s, u, vh, sketch);
  const Dense<T> us = load(u) * from_diagonals<T>(s);
  const Dense<T> v = adjoint(load(vh));
  const Dense<T> residuals = a * v - us;
  const double rounding = spectral_bound * epsilon<T> * std::max(a.rows, a.cols) * two_norm(a);
  const double error = two_norm(a - us * adjoint(v));
  const Values<T> exact = lapack_singular_values(a);
  double longest = 0;
  for (Index j = 0; j < k; ++j) {
    longest = std::max(longest, norm(residuals.view(0, j, a.rows, 1), 'F'));
    EXPECT_LE(s[j], exact[j] + rounding);
    EXPECT_GE(s[j], exact[j] - error - rounding);
  }
  EXPECT_EQ(told.info, 0);
  EXPECT_LE(std::max(skewness(load(u)), skewness(v)), spectral_bound);
  EXPECT_NEAR(told.residual, longest, rounding);
  EXPECT_NEAR(told.error, 0.95 * error, 0.05 * error + rounding);
  return told;
}

TYPED_TEST(AnyRank, RandomizedSvd) {
  using T = TypeParam;
  for_share_of_cases<T>([](Case& c) {
    const Deficient<T> d(c);
    const Sketch sketch{c.below(4), static_cast<int>(c.below(2))};
    expect_truncated(d.a, c.place(d.a).matrix, c.below(std::min(d.m, d.n) + 1), sketch);
  });
}

TEST(RankRevealing, TheDefaultSketchIsNearlyOptimal) {
  for (const double scale : {1.0, 1e-300, 1e300}) {
    const auto a = with_singular_values<Z>(90, 140, [=](double k) { return scale / (k + 1); });
    const Truncation told = expect_truncated(a, distribute(a, 64), 10, {});
    EXPECT_LE(told.error, 1.001 * scale / 11);
    EXPECT_LE(told.residual, 1e-4 * scale);
  }
}

TEST(RankRevealing, BadArgumentsChangeNothing) {
  Dense<double> values = identity<double>(4);
  const Matrix<double> good = distribute(values, 2);
  values(3, 1) = nan<double>;
  const Matrix<double> bad = distribute(values, 2);
  const Matrix<double> none = good.view(0, 0, 0, 0);
  Values<double> s(5);
  const std::span two = std::span(s).first(2);
  Reflectors<double> t;
  Pivots pivots;
  expect_illegal("A holds Inf or NaN", [&] { geqp3(bad, t, pivots); });
  expect_illegal("A holds Inf or NaN", [&] { gelsd(bad, good); });
  expect_illegal("B holds Inf or NaN", [&] { gelsd(good, bad); });
  expect_illegal("A holds Inf or NaN", [&] { polar(bad, good); });
  expect_illegal("A holds Inf or NaN", [&] { gesvdr(bad, two, none, none); });
  expect_illegal("must be 4 x 4", [&] { gelsd(good, bad.view(0, 0, 3, 4)); });
  expect_illegal("s has 2 places", [&] { gelsd(good, good, two); });
  expect_illegal("rcond is NaN", [&] { gelsd(good, good, s, nan<double>); });
  expect_illegal("A and H overlap", [&] { polar(good, good); });
  expect_illegal("H is 4 x 3", [&] { polar(good, bad.view(0, 0, 4, 3)); });
  expect_illegal("no 5 singular values", [&] { gesvdr(good, s, none, none); });
  expect_illegal("must be 4 x 2", [&] { gesvdr(good, two, bad, none); });
  expect_illegal("must be 0 or more", [&] { gesvdr(good, two, none, none, {.iterations = -1}); });
  expect_illegal("tol is -1", [&] { genm2(-1, good); });
  EXPECT_TRUE(std::isnan(genm2(0.1, bad)));
  EXPECT_TRUE(matches(load(good), identity<double>(4)));
  EXPECT_TRUE(matches(load(bad), values));
  EXPECT_EQ(polar(good, none).info, 0);
  EXPECT_TRUE(matches(load(good), identity<double>(4), 1e-14));
}

TEST(RankRevealing, TheCInterface) {
  start_c();
  Dense<double> a = from_diagonals<double>({-3, 0, 2});
  Dense<double> h(3, 3);
  std::array<double, 3> b{6, 1, 8}, s{};
  int rank = 0;
  gepdf_info_t steps{};
  EXPECT_NEAR(CHAMELEON_dlange(ChamTwoNorm, 3, 3, a.values.data(), 3), 3, 1e-14);
  EXPECT_EQ(CHAMELEON_dgelsd(3, 3, 1, a.values.data(), 3, b.data(), 3, s.data(), -1, &rank), 0);
  EXPECT_EQ(rank, 2);
  EXPECT_EQ(CHAMELEON_dgepdf_qdwh(3, 3, a.values.data(), 3, h.values.data(), 3, &steps), 0);
  EXPECT_TRUE(steps.itQR >= 2 && steps.itPO >= 4 && steps.flops > 20 * 27);
  if (world_rank() != 0) return;
  EXPECT_THAT(b, ::testing::Pointwise(::testing::DoubleNear(1e-14), {-2.0, 0.0, 4.0}));
  EXPECT_TRUE(matches(h, from_diagonals<double>({3, 0, 2}), 1e-14));
}

}  // namespace
}  // namespace anole::testing
