// Aasen's factorization, its solve and the inertia.
#include "cli/dense/lu.hpp"
#include "cli/dense/spectra.hpp"
#include "testing/cases.hpp"

namespace anole::testing {
namespace {

template <class T>
class Indefinite : public ::testing::Test {};
TYPED_TEST_SUITE(Indefinite, Precisions, );

template <Scalar T>
void expect_solves_indefinite(const Dense<T>& a, const Dense<T>& x, const Dense<T>& b) {
  EXPECT_LE(in_ulps(a * x - b, norm(a) * norm(x)), 4);
}

template <Scalar T>
Inertia lapack_inertia(const Dense<T>& a) {
  Inertia signs;
  for (const auto value : lapack_eigenvalues(a)) ++(value < 0 ? signs.negative : signs.positive);
  return signs;
}

TYPED_TEST(Indefinite, SolvesAndCounts) {
  using T = TypeParam;
  for_share_of_cases<T>([](Case& c) {
    const Index n = c.size();
    const Uplo uplo = c.triangle();
    const bool is_hermitian = c.below(2) == 0;
    Dense<T> given = c.dense<T>(n, n);
    for (Index k = 0; n > 1 && k < n; k += 1 + c.below(2)) given(k, k) = 0;
    const Dense<T> a = mirrored(is_hermitian, uplo, given);
    const Dense<T> b = c.dense<T>(n, c.size());
    const auto placed = c.place(poisoned(uplo, given));
    const auto x = c.place(b);
    Ldl<T> factors;
    EXPECT_EQ((is_hermitian ? hetrf<T> : sytrf<T>)(uplo, placed.matrix, factors, {}), 0);
    EXPECT_TRUE(matches(placed.values(), poisoned(uplo, given)));
    hetrs(factors, x.matrix);
    expect_solves_indefinite(a, x.values(), b);
    if (is_hermitian) {
      EXPECT_EQ(inertia(factors), lapack_inertia(a));
    }
    if (n == 0 || c.below(3) != 0) return;
    const double exact = 1 / (norm(a) * norm(LapackLu<T>(a).inverse()));
    EXPECT_THAT(hecon(factors, static_cast<Real<T>>(norm(a))) / exact,
                ::testing::AllOf(::testing::Gt(0.99), ::testing::Lt(10)));
  });
}

// No block on the diagonal has a pivot.
TEST(IndefiniteCases, SaddlePointsAndExchanges) {
  constexpr Index n = 44;
  const Dense<Z> random = random_matrix<Z>(n, n, 1);
  const Dense<Z> b = random_matrix<Z>(n, 2, 2);
  const auto saddle = [&](Index i, Index j) { return i >= n / 2 && j < n / 2 ? random(i, j) : 0; };
  const auto exchange = [](Index i, Index j) { return Z(i + j == n - 1 ? 1 : 0); };
  const auto nearly = [&](Index i, Index j) { return saddle(i, j) + 1e-13 * random(i, j); };
  for (const Dense<Z>& lower :
       {Dense<Z>::of(n, n, saddle), Dense<Z>::of(n, n, exchange), Dense<Z>::of(n, n, nearly)}) {
    for (const Index tile : {7, 22}) {
      const Dense<Z> a = hermitian(Uplo::Lower, lower);
      const Matrix<Z> x = distribute(b, 5);
      Ldl<Z> factors;
      EXPECT_EQ(hetrf(Uplo::Lower, distribute(a, tile), factors), 0);
      hetrs(factors, x);
      expect_solves_indefinite(a, load(x), b);
      EXPECT_EQ(inertia(factors), (Inertia{n / 2, 0, n / 2}));
    }
  }
}

// A shift between two eigenvalues counts those below it, however close they are.
TEST(IndefiniteCases, InertiaSlicesASpectrum) {
  constexpr Index n = 30;
  Values<double> values(n);
  for (Index k = 0; k < n; ++k) values[k] = std::pow(0.4, n - 1 - k);
  const Dense<double> q = random_unitary<double>(n, 1);
  const Dense<double> a = q * from_diagonals<double>(values) * adjoint(q);
  for (const Index below : {1, 2, 11, 29}) {
    const Matrix<double> shifted = distribute(a, 8);
    shift_diagonal(-(values[below - 1] + values[below]) / 2, shifted);
    Ldl<double> factors;
    EXPECT_EQ(sytrf(Uplo::Upper, shifted, factors), 0);
    EXPECT_EQ(inertia(factors), (Inertia{below, 0, n - below}));
  }
}

TEST(IndefiniteCases, SingularMatricesAndMisuse) {
  Dense<Z> a = random_symmetric<Z>(true, 40, 9, 1);
  for (Index k = 0; k < 9; ++k) a(4, k) = a(k, 4) = 0;
  const Matrix<Z> b = distribute(random_matrix<Z>(9, 1, 2), 4);
  Ldl<Z> factors;
  expect_illegal("there are no factors", [&] { hetrs(factors, b); });
  EXPECT_GT(hetrf(Uplo::Lower, distribute(a, 4), factors), 0);
  EXPECT_EQ(hecon(factors, 1.0), 0);
  const Inertia signs = inertia(factors);
  EXPECT_EQ(signs.negative + signs.zero + signs.positive, 9);
  EXPECT_GE(signs.positive, 8);
  expect_illegal("a singular matrix", [&] { hetrs(factors, b); });

  a(4, 4) = 1;
  EXPECT_EQ(sytrf(Uplo::Lower, distribute(a, 4), factors), 0);
  expect_illegal("has no inertia", [&] { inertia(factors); });
  expect_illegal("must be 9 x 1", [&] { hetrs(factors, b.view(0, 0, 8, 1)); });
  a(5, 2) = nan<Z>;
  expect_illegal("Inf or NaN", [&] { hetrf(Uplo::Lower, distribute(a, 4), factors); });
}

}  // namespace
}  // namespace anole::testing
