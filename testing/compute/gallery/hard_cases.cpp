// Single inputs whose right results are known, each of which defeats some plausible shortcut.
#include "testing/compute/gallery/measures.hpp"
#include "testing/support.hpp"

namespace anole::testing {
namespace {

using D = Dense<double>;

D hilbert(Index n) {
  return D::of(n, n, [](Index i, Index j) { return 1.0 / static_cast<double>(i + j + 1); });
}

template <Scalar T>
Dense<T> row_sums(const Dense<T>& a) {
  return a * Dense<T>(a.cols, 1, 1);
}

TEST(HardCases, InversesOfAGaussianKernel) {
  constexpr Index n = 500;
  const D a = D::of(n, n, [](Index i, Index j) {
    return std::exp(-std::pow(static_cast<double>(i - j) / 25, 2)) + (i == j ? 1e-10 : 0);
  });
  const auto residual = [](const D& x, const D& a) { return norm(x * a - identity<double>(n)); };
  for (const Index tile : {167, 50}) {
    const Matrix<double> general = distribute(a, tile);
    Pivots pivots;
    EXPECT_EQ(getrf(general, pivots), 0);
    EXPECT_EQ(getri(general, pivots), 0);
    EXPECT_LE(norm(load(general), 'M'), 1e10);
    EXPECT_LE(residual(load(general), a), 3e-3);

    for (const Uplo uplo : {Uplo::Lower, Uplo::Upper}) {
      const Matrix<double> x = distribute(a, tile);
      EXPECT_EQ(potrf(uplo, x), 0);
      const D factor = triangle(uplo, load(x));
      EXPECT_EQ(potri(uplo, x), 0);
      EXPECT_LE(residual(hermitian(uplo, load(x)), a), 3e-3);
      for (const Matrix<double>& y :
           {distribute(factor, tile), transpose(distribute(transpose(factor), tile))}) {
        EXPECT_EQ(trtri(uplo, Diag::NonUnit, y), 0);
        EXPECT_LE(residual(y.transposed() ? transpose(load(transpose(y))) : load(y), factor), 1e-9);
      }
    }
  }
}

TEST(HardCases, AFailedInverseLeavesAAlone) {
  D a = random_symmetric<double>(true, 20, 20, 1);
  a(13, 13) = a(17, 17) = 0;
  const Matrix<double> x = distribute(a, 4);
  std::vector<int> ipiv(20);
  std::iota(ipiv.begin(), ipiv.end(), 1);
  for (const Uplo uplo : {Uplo::Lower, Uplo::Upper}) {
    EXPECT_EQ(trtri(uplo, Diag::NonUnit, x), 14);
    EXPECT_EQ(potri(uplo, x), 14);
  }
  EXPECT_EQ(getri(x, Pivots(context(), ipiv)), 14);
  EXPECT_TRUE(matches(load(x), a));
}

std::vector<double> checked_singular_values(const D& a, Index tile, Grid grid = full_grid()) {
  const Index n = a.rows;
  const Matrix<double> u = distribute(D(n, n), tile, grid);
  const Matrix<double> vh = distribute(D(n, n), tile, grid);
  std::vector<double> s(n);
  EXPECT_EQ(gesvd(distribute(a, tile, grid), std::span(s), u, vh), 0);
  EXPECT_LE(norm(load(u) * from_diagonals<double>(s) * load(vh) - a, 'F'), 1e-14 * norm(a, 'F'));
  return s;
}

TEST(HardCases, SvdOfLowRank) {
  EXPECT_NEAR(checked_singular_values(hilbert(60), 8)[0], 2.10589183597977, 1e-13);
  for (const Grid grid : grids()) {
    const std::vector<double> s = checked_singular_values(D(19, 19, 1), 4, grid);
    EXPECT_NEAR(s[0], 19, 1e-13);
    EXPECT_LE(s[1], 1e-13);
  }
  for (const double rest : {1e-9, 1e-6, 1e-3}) {
    const D a = with_spectrum<double>(150, 150, [=](Index k) { return k < 3 ? 1 : rest; });
    const std::vector<double> s = checked_singular_values(a * random_unitary<double>(150, 5), 32);
    EXPECT_NEAR(s[2], 1, 1e-14);
    EXPECT_NEAR(s[3], rest, 1e-14);
  }
}

TEST(HardCases, SingularValuesOfALargeHilbertMatrix) {
  std::vector<double> s(1000);
  EXPECT_EQ(singular_values(distribute(hilbert(1000), 0), std::span(s)), 0);
  EXPECT_NEAR(s[0], 2.443151616504869, 1e-13);
}

TEST(HardCases, LeastSquaresKeepsTheLightRows) {
  for (const double weight : {1e8, 1e12, 1e16}) {
    const D a = D::of(100, 4, [=](Index i, Index j) {
      return i + j == 0 ? weight : std::cos(static_cast<double>((i + 1) * (j + 1)));
    });
    for (const Index tile : {100, 20, 4}) {
      const Matrix<double> b = distribute(row_sums(a), tile);
      EXPECT_EQ(gels(distribute(a, tile), b), 0);
      EXPECT_TRUE(matches(load(b).view(0, 0, 4, 1), D(4, 1, 1), 2e-15)) << weight << ", " << tile;
    }
  }
}

// On two rows of ranks, the first has two domains and the second has one, with some heavy rows.
TEST(HardCases, LightRowsSurviveATreeOverRanks) {
  constexpr Index tile = 4;
  const D values = random_matrix<double>(129 * tile, 2 * tile, 1);
  const D a = D::of(values.rows, values.cols,
                    [&](Index i, Index j) { return values(i, j) * (i < 6 ? 1e12 : 1); });
  const Matrix<double> b = distribute(row_sums(a), tile);
  EXPECT_EQ(gels(distribute(a, tile), b), 0);
  EXPECT_TRUE(matches(load(b).view(0, 0, a.cols, 1), D(a.cols, 1, 1), 1e-13));
}

// In double precision: a float sum over so many rows would be the larger error.
template <Scalar T>
double departure_of_q(const Dense<T>& a, Index tile) {
  const Matrix<T> factors = distribute(a, tile);
  const Matrix<T> q = distribute(a, tile);
  Reflectors<T> t;
  geqrf(factors, t);
  ungqr(factors, t, q);
  const auto wide = scaled<Wide<T>>(load(q));
  return norm(adjoint(wide) * wide - identity<Wide<T>>(a.cols), 'M');
}

TEST(HardCases, QIsOrthogonalOverManySmallElements) {
  const auto a = Dense<float>::of(20000, 4, [](Index i, Index j) {
    return i == j ? static_cast<float>(i + 1) : i == 0 || j == 0 ? 1e-3F : 0;
  });
  for (const Index tile : {0, 20000}) EXPECT_LE(departure_of_q(a, tile), 1e-6) << tile;
}

template <class T>
struct EndsOfTheRange : ::testing::Test {
  using Limits = std::numeric_limits<Real<T>>;
  static constexpr int top = Limits::max_exponent - 1, bottom = Limits::min_exponent - 4;
};
TYPED_TEST_SUITE(EndsOfTheRange, Precisions, );

TYPED_TEST(EndsOfTheRange, SolversFindX) {
  using T = TypeParam;
  const auto a = Dense<T>::of(12, 12, [](Index i, Index j) {
    return narrow<T>(i == j ? 1 : std::abs(i - j) == 1 ? -0.25 : 0);
  });
  for (const int exponent : {this->top, this->bottom}) {
    for (const Index tile : {12, 4, 1}) {
      const auto expect_ones = [&](const char* routine, const Dense<T>& a, auto solve) {
        const Matrix<T> b = distribute(scaled<T>(row_sums(a), exponent), tile);
        EXPECT_EQ(solve(distribute(scaled<T>(a, exponent), tile), b), 0);
        EXPECT_TRUE(matches(load(b), Dense<T>(12, 1, 1), 40 * epsilon<T>))
            << routine << ", 2^" << exponent << ", tile " << tile;
      };
      Pivots pivots;
      expect_ones("gels", a, [](auto a, auto b) { return gels(a, b); });
      expect_ones("async::gels", a, [](auto a, auto b) {
        Sequence sequence(a);
        Reflectors<T> t;
        async::gels(sequence, transpose(a), t, b);
        return sequence.wait();
      });
      expect_ones("gesv", a, [&](auto a, auto b) { return gesv(a, pivots, b); });
      expect_ones("gesv_nopiv", a, [](auto a, auto b) { return gesv_nopiv(a, b); });
      if constexpr (DoublePrecision<T>) {
        expect_ones("mixed_gesv", a,
                    [&](auto a, auto b) { return mixed_gesv(a, pivots, b, b).info; });
      }
    }
  }
}

TYPED_TEST(EndsOfTheRange, EveryVariantOfTrsmDivides) {
  using T = TypeParam;
  constexpr Index n = 7;
  const auto small_integers = [](Index rows, Index cols) {
    return Dense<T>::of(rows, cols, [](Index i, Index j) {
      return narrow<T>({i == j ? 1 : (i + 2 * j) % 3 / 16.0, i == j ? 1 : (i + j) % 2 / 16.0});
    });
  };
  for (const int exponent : {this->top, this->bottom}) {
    for (int variant = 0; variant < 12; ++variant) {
      const bool left = variant % 2 == 0;
      const Uplo uplo = variant / 2 % 2 == 0 ? Uplo::Lower : Uplo::Upper;
      const auto trans = static_cast<Trans>(static_cast<int>(Trans::No) + variant / 4);
      const Dense<T> a = triangle(uplo, small_integers(n, n));
      const Dense<T> x = scaled<T>(left ? small_integers(n, 3) : small_integers(3, n), -2);
      const Matrix<T> b = distribute(scaled<T>(left ? a * x : x * a, exponent), 4);
      const Matrix<T> stored = distribute(scaled<T>(op(trans, a), exponent), 4);
      const Matrix<T> seen = trans == Trans::No    ? stored
                             : trans == Trans::Yes ? transpose(stored)
                                                   : adjoint(stored);
      trsm(left ? Side::Left : Side::Right, uplo, Diag::NonUnit, -1, seen, b);
      EXPECT_TRUE(matches(load(b), sum<T>(-1, x, 0, {}), 40 * epsilon<T>))
          << "variant " << variant << ", 2^" << exponent;
    }
  }
}

TYPED_TEST(EndsOfTheRange, GelsLeavesTheFactorsOfAItself) {
  using T = TypeParam;
  const Dense<T> a = random_matrix<T>(30, 6, 1);
  const Dense<T> b = random_matrix<T>(30, 1, 2);
  const auto results = [&](int exponent) {
    const Matrix<T> factors = distribute(scaled<T>(a, exponent), 4);
    const Matrix<T> x = distribute(scaled<T>(b, exponent), 4);
    EXPECT_EQ(gels(factors, x), 0);
    return std::pair(norm(scaled<T>(triangle(Uplo::Upper, load(factors)), -exponent), 'F'),
                     norm(scaled<T>(load(x).view(6, 0, 24, 1), -exponent), 'F'));
  };
  for (const int exponent : {this->top - 3, this->bottom + 10}) {
    EXPECT_NEAR(results(exponent).first, norm(a, 'F'), 100 * epsilon<T>);
    EXPECT_NEAR(results(exponent).second, results(0).second, 100 * epsilon<T>);
  }
}

// Without scaling, B's large rows times L^-1 A overflow, though no eigenvalue does.
TYPED_TEST(EndsOfTheRange, APencilAtTheTopHasItsEigenvalues) {
  using T = TypeParam;
  constexpr Index n = 12;
  const Dense<T> a = random_symmetric<T>(true, 0, n, 1);
  const Dense<T> s = random_symmetric<T>(true, n, n, 2);
  const auto b = Dense<T>::of(n, n, [&](Index i, Index j) {
    return s(i, j) * std::ldexp(Real<T>{1}, static_cast<int>(2 * (i + j) - 4 * n));
  });
  const auto values = [&](int exponent) {
    Values<T> w(n);
    EXPECT_EQ(hegvd(Pencil::AxBx, Job::Values, Uplo::Lower, distribute(scaled<T>(a, exponent), 5),
                    distribute(scaled<T>(b, exponent), 5), std::span(w)),
              0);
    return w;
  };
  const Values<T> usual = values(0);
  const double largest = std::max(-usual.front(), usual.back());
  EXPECT_LE(distance(values(this->top / 2 * 2 - 2), usual, largest, n), 1);
}

// What is left of each column is a rounding error of the one before, so it soon underflows.
TYPED_TEST(EndsOfTheRange, QOfATallRankOneMatrixIsUnitary) {
  using T = TypeParam;
  constexpr Index m = 30000;
  EXPECT_LE(departure_of_q(Dense<T>(m, 64, narrow<T>({0.8, 0.6})), m), m * epsilon<T>);
  const Dense<T> g = random_matrix<T>(m, 64, 1);
  const Dense<T> light = scaled<T>(g, this->bottom - 2);
  const auto a =
      Dense<T>::of(m, 64, [&](Index i, Index j) { return i < 3 ? g(i, j) : light(i, j); });
  EXPECT_LE(departure_of_q(a, m), 100 * epsilon<T>);
}

TYPED_TEST(EndsOfTheRange, LuWithoutPivotsOfALargeTile) {
  using T = TypeParam;
  for (const auto& [m, n] : {std::pair(600, 600), {333, 100}, {100, 333}}) {
    const auto banded = Dense<T>::of(m, n, [](Index i, Index j) {
      return narrow<T>(Z(0.8, 0.6) * (i == j ? 1 : std::abs(i - j) == 1 ? -0.25 : 0));
    });
    for (const Dense<T>& a :
         {banded, random_trapezoid<T>(narrow<T>(Z(0.8, 0.6) * 600.0), m, n, 1)}) {
      const Matrix<T> factors = distribute(a, 600);
      EXPECT_EQ(getrf_nopiv(factors), 0);
      EXPECT_LE(lu_residual(a, load(factors)), 1) << m << " x " << n;
    }
  }
}

}  // namespace
}  // namespace anole::testing
