#include "testing/api/descriptor.hpp"
#include "testing/cases.hpp"

namespace anole::testing {
namespace {

template <class T>
class Mixed : public ::testing::Test {};
using DoublePrecisions = ::testing::Types<double, Z>;
TYPED_TEST_SUITE(Mixed, DoublePrecisions, );

// A matrix with these singular values; with a triangle for `uplo`, Hermitian with these
// eigenvalues.
template <Scalar T>
Dense<T> with_spectrum(Uplo uplo, Index n, const std::function<double(Index)>& value,
                       std::uint64_t seed = 1) {
  const Dense<T> u = random_unitary<T>(n, seed);
  const auto scaled = Dense<T>::of(n, n, [&](Index i, Index j) { return u(i, j) * value(j); });
  if (uplo == Uplo::General) return scaled * random_unitary<T>(n, seed + 1);
  return hermitian(uplo, scaled * adjoint(u));
}

template <Scalar T>
Dense<T> well_conditioned(Uplo uplo, Index n, std::uint64_t seed = 1) {
  return with_spectrum<T>(
      uplo, n, [n](Index k) { return 1 + 4.0 * k / n; }, seed);
}

template <Scalar T>
Refinement solve(Uplo uplo, const Matrix<T>& a, const Matrix<T>& b, const Matrix<T>& x) {
  Pivots pivots;
  return uplo == Uplo::General ? mixed_gesv(a, pivots, b, x) : mixed_posv(uplo, a, b, x);
}

// LAPACK's stopping rule for each column, with room for the rounding in this residual.
template <Scalar T>
void expect_solved(const Dense<T>& a, const Dense<T>& b, const Dense<T>& x) {
  const Dense<T> r = a * x - b;
  for (Index j = 0; j < b.cols; ++j) {
    const double bound = (std::sqrt(a.rows) + 2) * epsilon<T> * norm(a, 'I');
    EXPECT_LE(norm(r.view(0, j, b.rows, 1), 'I'), bound * norm(x.view(0, j, b.rows, 1), 'I'));
  }
}

template <Scalar T>
struct Outcome : Refinement {
  Dense<T> a, x;
};

// X starts as NaN.
template <Scalar T>
Outcome<T> run(Uplo uplo, const Dense<T>& a, const Dense<T>& b, Index tile = 16) {
  const Matrix<T> in = distribute(poisoned(uplo, a), tile);
  const Matrix<T> out = distribute(Dense<T>(b.rows, b.cols, nan<T>), tile);
  context().set_tile_size(tile);
  const Refinement result = solve(uplo, in, distribute(b, tile), out);
  context().set_tile_size(0);
  return {result, load(in), load(out)};
}

// General stands for gesv.
constexpr std::array kinds{Uplo::Lower, Uplo::General};

TYPED_TEST(Mixed, AnyGridAndView) {
  using T = TypeParam;
  for_each_case([](Case& c) {
    const Uplo uplo = c.part();
    const Dense<T> a = well_conditioned<T>(uplo, c.size(), c.below(1000));
    const Dense<T> b = c.dense<T>(a.rows, c.size());
    const auto in = c.place(poisoned(uplo, a));
    const auto sides = c.place(b);
    const bool in_place = c.below(4) == 0;
    const auto out = in_place ? sides : c.place(Dense<T>(b.rows, b.cols, nan<T>));
    const Refinement result = solve(uplo, in.matrix, sides.matrix, out.matrix);
    EXPECT_EQ(result.info, 0);
    expect_solved(a, b, out.values());
    EXPECT_TRUE(in_place || matches(sides.values(), b));
    // For the smallest orders, the rule asks for about as much as rounding allows.
    if (a.rows <= 2 && result.fallback == Fallback::NoConvergence) return;
    EXPECT_EQ(result.fallback, Fallback::None);
    EXPECT_LE(result.iterations, a.rows <= 2 ? 30 : 12);
    EXPECT_TRUE(matches(in.values(), poisoned(uplo, a)));
  });
}

// Tiles that a GPU halves and cuts into strips, with ragged ends.
TYPED_TEST(Mixed, LargeTiles) {
  using T = TypeParam;
  const bool gpu = context().gpus() > 0;
  const Index n = gpu ? 2700 : 400;
  const Dense<T> definite = random_symmetric<T>(true, 2 * std::sqrt(n), n, 3);
  const auto rotated =
      Dense<T>::of(n, n, [&](Index i, Index j) { return definite((i + 77) % n, j); });
  for (const Uplo uplo : {Uplo::Lower, Uplo::Upper, Uplo::General}) {
    const Dense<T>& a = uplo == Uplo::General ? rotated : definite;
    const Dense<T> b = random_matrix<T>(n, uplo == Uplo::Upper ? 3 : 1, 4);
    const Outcome<T> result = run(uplo, a, b, !gpu ? 170 : uplo == Uplo::Upper ? 1300 : 1024);
    EXPECT_EQ(result.fallback, Fallback::None);
    EXPECT_THAT(result.iterations, ::testing::AllOf(::testing::Ge(1), ::testing::Le(8)));
    expect_solved(a, b, result.x);
  }
}

// LAPACK's plain refinement, on the same system.
template <Scalar T>
int lapack_iterations(Uplo uplo, Dense<T> a, Dense<T> b) {
  Dense<T> x = b;
  lapack_int iter = 0;
  std::vector<lapack_int> ipiv(a.rows);
  if (uplo == Uplo::General) {
    for_precision<T>(0, LAPACKE_dsgesv, 0, LAPACKE_zcgesv)(
        LAPACK_COL_MAJOR, a.rows, b.cols, a.values.data(), a.ld(), ipiv.data(), b.values.data(),
        b.ld(), x.values.data(), x.ld(), &iter);
  } else {
    for_precision<T>(0, LAPACKE_dsposv, 0, LAPACKE_zcposv)(LAPACK_COL_MAJOR, 'U', a.rows, b.cols,
                                                           a.values.data(), a.ld(), b.values.data(),
                                                           b.ld(), x.values.data(), x.ld(), &iter);
  }
  return iter;
}

// Rounding to single precision raises the determinant of each 2 x 2 block over tenfold, so plain
// refinement crawls. The blocks lie within tiles, where the factorization keeps all bits.
template <Scalar T>
Dense<T> barely_definite(Index n, double margin) {
  Dense<T> a = identity<T>(n);
  for (Index k = 0; k < n; k += 2) {
    const double gap = 0x1p-24 * (0.51 + 0.01 * static_cast<double>(k % 3));
    a(k, k + 1) = a(k + 1, k) = 1 - gap;
    a(k + 1, k + 1) = 1 - 2 * gap + margin * 0x1p-24 * static_cast<double>(1 + k % 4);
  }
  return a;
}

TYPED_TEST(Mixed, KrylovStepsSucceedWherePlainOnesDoNot) {
  using T = TypeParam;
  constexpr Index n = 40;
  Dense<T> b = random_matrix<T>(n, 3, 2);
  std::fill_n(&b(0, 1), n, 0);  // the columns need not keep in step
  for (const Uplo uplo : kinds) {
    const Dense<T> a = barely_definite<T>(n, 0.02);
    EXPECT_EQ(lapack_iterations(uplo, a, b), -31);
    const Outcome<T> result = run(uplo, a, b);
    EXPECT_EQ(result.fallback, Fallback::None);
    expect_solved(a, b, result.x);
  }
}

TYPED_TEST(Mixed, AnyConditionGetsASolution) {
  using T = TypeParam;
  constexpr Index n = 48;
  const Dense<T> b = random_matrix<T>(n, 2, 2);
  for (const Uplo uplo : kinds) {
    for (const double condition : {1e2, 1e7, 1e13}) {
      SCOPED_TRACE(condition);
      const Dense<T> a =
          with_spectrum<T>(uplo, n, [=](Index k) { return std::pow(condition, -k / (n - 1.0)); });
      const Outcome<T> result = run(uplo, a, b);
      EXPECT_EQ(result.info, 0);
      expect_solved(a, b, result.x);
      const bool refined = result.fallback == Fallback::None;
      EXPECT_TRUE(refined ? condition < 1e13 : condition > 1e2);
      EXPECT_EQ(static_cast<bool>(matches(result.a, poisoned(uplo, a))), refined);
    }
  }
}

TYPED_TEST(Mixed, ScalesWhatSinglePrecisionCannotHold) {
  using T = TypeParam;
  constexpr Index n = 20;
  for (const Uplo uplo : kinds) {
    for (const double scale : {1e-290, 1e290}) {
      const Dense<T> a = sum<T>(scale, well_conditioned<T>(uplo, n), 0, {});
      Dense<T> b = random_matrix<T>(n, 2, 2);
      for (Index i = 0; i < n; ++i) b(i, 1) *= scale;
      const Outcome<T> result = run(uplo, a, b);
      EXPECT_EQ(result.fallback, Fallback::None);
      expect_solved(a, b, result.x);
    }
  }
}

// The first two rows are proportional, with a product that only double precision holds exactly.
template <Scalar T>
Dense<T> singular_until_rounded(Index n) {
  constexpr double ratio = 1 - 0.75 * 0x1p-24;
  Dense<T> a = identity<T>(n);
  a(0, 1) = a(1, 0) = ratio;
  a(1, 1) = ratio * ratio;
  return a;
}

// On a GPU, the small rows and columns would vanish in half precision.
TYPED_TEST(Mixed, EquilibratesRowsAndColumns) {
  using T = TypeParam;
  constexpr Index n = 48;
  const auto unit = [](Index k) { return std::pow(10.0, -static_cast<double>(k * 7 % 6)); };
  for (const Uplo uplo : kinds) {
    const Dense<T> good = well_conditioned<T>(uplo, n);
    const auto a =
        Dense<T>::of(n, n, [&](Index i, Index j) { return good(i, j) * (unit(i) * unit(j)); });
    const auto x = Dense<T>::of(n, 1, [&](Index i, Index /*j*/) { return T(1 + i % 3); });
    const Outcome<T> result = run(uplo, a, a * x, 8);
    EXPECT_EQ(result.fallback, Fallback::None);
    EXPECT_LE(result.iterations, 8);
    expect_solved(a, a * x, result.x);
  }
}

// Wilkinson's matrix: the last column of U doubles from row to row, beyond half precision.
TYPED_TEST(Mixed, GrowthNeedsNoDoublePrecision) {
  using T = TypeParam;
  constexpr Index n = 20;
  const auto a = Dense<T>::of(n, n, [](Index i, Index j) {
    return T(i == j || j == n - 1 ? 1 : i > j ? -1 : 0);
  });
  const Dense<T> b = random_matrix<T>(n, 1, 2);
  const Outcome<T> result = run(Uplo::General, a, b, 4);
  EXPECT_EQ(result.fallback, Fallback::None);
  expect_solved(a, b, result.x);
}

TYPED_TEST(Mixed, GesvReturnsThePivots) {
  using T = TypeParam;
  constexpr Index n = 11;
  for (const Index nrhs : {1, 129}) {
    Dense<T> a = Dense<T>::of(n, n, [](Index i, Index j) { return T((i + 4) % n == j ? 9 : 0); }) -
                 random_matrix<T>(n, n, 5);
    const Matrix<T> in = distribute(a, 4);
    const Matrix<T> b = distribute(random_matrix<T>(n, nrhs, 6), 64);
    Pivots pivots;
    EXPECT_EQ(mixed_gesv(in, pivots, b, b).fallback,
              nrhs == 1 ? Fallback::None : Fallback::Declined);
    std::vector<int> ipiv(n);
    for_precision<T>(0, LAPACKE_dgetrf, 0, LAPACKE_zgetrf)(LAPACK_COL_MAJOR, n, n, a.values.data(),
                                                           n, ipiv.data());
    EXPECT_EQ(pivots.to_lapack(), ipiv);
    EXPECT_TRUE(nrhs == 1 || matches(load(in), a, 1000 * epsilon<T>));
  }
}

TYPED_TEST(Mixed, FallsBackAndSaysWhy) {
  using T = TypeParam;
  constexpr Index n = 20;
  const Dense<T> b = random_matrix<T>(n, 2, 2);
  const Dense<T> untouched(n, 2, nan<T>);
  for (const Uplo uplo : kinds) {
    const Dense<T> good = well_conditioned<T>(uplo, n);
    const auto expect = [&](const Dense<T>& a, const Dense<T>& sides, Fallback why, Index info) {
      const Outcome<T> result = run(uplo, a, sides, sides.cols > 2 ? 64 : 8);
      EXPECT_EQ(result.fallback, why);
      EXPECT_EQ(result.info, info);
      EXPECT_TRUE(info == 0 || matches(result.x, untouched));
      return result.x;
    };
    const auto identity_but = [](T element) {
      Dense<T> a = identity<T>(n);
      a(13, 13) = element;
      return a;
    };
    const Dense<T> wide = random_matrix<T>(n, 129, 3);
    expect_solved(good, wide, expect(good, wide, Fallback::Declined, 0));
    const Dense<T> tiny = identity_but(1e-60);
    expect_solved(tiny, b, expect(tiny, b, Fallback::FactorizationFailed, 0));
    expect(identity_but(0), b, Fallback::FactorizationFailed, 14);
    expect(Dense<T>(n, n), b, Fallback::FactorizationFailed, 1);

    Dense<T> infinite = b;
    infinite(5, 1) = HUGE_VAL;
    const Dense<T> x = expect(good, infinite, Fallback::NotFinite, 0);
    expect_solved(good, b.view(0, 0, n, 1), x.view(0, 0, n, 1));
    EXPECT_FALSE(std::isfinite(norm(x)));

    if (uplo == Uplo::General) {
      // Whether a NaN is chosen as a pivot is up to the BLAS.
      const Outcome<T> result = run(uplo, identity_but(nan<T>), b);
      EXPECT_EQ(result.fallback, Fallback::NotFinite);
      EXPECT_TRUE(std::isnan(norm(result.x)));
      expect(singular_until_rounded<T>(n), b, Fallback::NoConvergence, 2);
      continue;
    }
    expect(identity_but(nan<T>), b, Fallback::NotFinite, 14);
    expect(identity_but(-1), b, Fallback::FactorizationFailed, 14);
    expect(barely_definite<T>(n, -0.002), b, Fallback::NoConvergence, 2);
  }
}

TEST(MixedArguments, AreCheckedFirst) {
  const Matrix<double> a = distribute(identity<double>(4), 2);
  const Matrix<double> b = distribute(Dense<double>(4, 2, 1), 2);
  expect_error(Code::IllegalValue, "uplo", [&] { mixed_posv(Uplo::General, a, b, b); });
  expect_error(Code::IllegalValue, "square", [&] { mixed_posv(Uplo::Lower, b, b, b); });
  expect_error(Code::IllegalValue, "square", [&] { solve(Uplo::General, b, b, b); });
  expect_error(Code::IllegalValue, "B is 2 x 4",
               [&] { mixed_posv(Uplo::Lower, a, transpose(b), transpose(b)); });
  expect_error(Code::IllegalValue, "X is 4 x 4", [&] { mixed_posv(Uplo::Lower, a, b, a); });
}

TEST(MixedArguments, InC) {
  start_c();
  constexpr int n = 9;
  const Dense<double> good = well_conditioned<double>(Uplo::Lower, n);
  Dense<double> a = good;
  Dense<double> b = random_matrix<double>(n, 2, 1);
  Dense<double> x(n, 2);
  int iter = -99;
  const auto posv = [&](int order, int ldx, int* count) {
    return CHAMELEON_dsposv(ChamLower, order, 2, a.values.data(), n, b.values.data(), n,
                            x.values.data(), ldx, count);
  };
  expect_status(-9, "leading dimension", [&] { return posv(n, n - 1, &iter); });
  expect_status(-10, "iter is NULL", [&] { return posv(n, n, nullptr); });
  EXPECT_EQ(iter, -99);
  EXPECT_EQ(posv(0, n, &iter), 0);
  EXPECT_EQ(iter, 0);
  EXPECT_EQ(posv(n, n, &iter), 0);
  EXPECT_GT(iter, 0);
  if (world_rank() == 0) expect_solved(good, b, x);

  std::vector<int> ipiv(n);
  const auto gesv = [&](int* pivots) {
    return CHAMELEON_dsgesv(n, 2, a.values.data(), n, pivots, b.values.data(), n, x.values.data(),
                            n, &iter);
  };
  expect_status(-5, "ipiv is NULL", [&] { return gesv(nullptr); });
  x = Dense<double>(n, 2);
  EXPECT_EQ(gesv(ipiv.data()), 0);
  EXPECT_GT(iter, 0);
  if (world_rank() == 0) {
    expect_solved(good, b, x);
    EXPECT_THAT(ipiv, ::testing::ElementsAre(1, 2, 3, 4, 5, 6, 7, 8, 9));
  }

  a(6, 6) = -1;
  const Descriptor sides(b, 4);
  EXPECT_EQ(CHAMELEON_dsposv_Tile(ChamUpper, Descriptor(a, 4), sides, sides, &iter), 7);
  EXPECT_EQ(iter, -3);
  EXPECT_EQ(posv(n, n, &iter), 7);
  a = Dense<double>(n, n);
  EXPECT_EQ(gesv(ipiv.data()), 1);
  EXPECT_EQ(iter, -3);
}

}  // namespace
}  // namespace anole::testing
