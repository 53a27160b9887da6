#include "testing/cases.hpp"

namespace anole::testing {
namespace {

template <class T>
class Cholesky : public ::testing::Test {};
TYPED_TEST_SUITE(Cholesky, Precisions, );

template <Scalar T>
Dense<T> positive_definite(Case& c, Index n) {
  const Dense<T> g = c.dense<T>(n, n);
  return hermitian(Uplo::Lower, sum<T>(1, g * adjoint(g), 1, identity<T>(n)));
}

template <Scalar T>
Dense<T> lapack_factor(Uplo uplo, Dense<T> a) {
  EXPECT_EQ(for_precision<T>(LAPACKE_spotrf, LAPACKE_dpotrf, LAPACKE_cpotrf, LAPACKE_zpotrf)(
                LAPACK_COL_MAJOR, uplo == Uplo::Lower ? 'L' : 'U', a.rows, a.values.data(), a.ld()),
            0);
  return a;
}

TYPED_TEST(Cholesky, PotrfAndLogdetMatchLapack) {
  using T = TypeParam;
  for_each_case([](Case& c) {
    const Uplo uplo = c.triangle();
    const Dense<T> a = positive_definite<T>(c, c.size());
    const auto factor = c.place(poisoned(uplo, a));
    EXPECT_EQ(potrf(uplo, factor.matrix), 0);
    const Dense<T> expected = lapack_factor(uplo, a);
    EXPECT_TRUE(matches(factor.values(), poisoned(uplo, expected), 100 * epsilon<T>));

    double sum_of_logs = 0;
    for (Index k = 0; k < a.rows; ++k) sum_of_logs += 2 * std::log(std::real(expected(k, k)));
    EXPECT_NEAR(logdet(factor.matrix), sum_of_logs, 1000 * epsilon<T>);
  });
}

TYPED_TEST(Cholesky, PosvAndPotrs) {
  using T = TypeParam;
  for_each_case([](Case& c) {
    const Uplo uplo = c.triangle();
    const Dense<T> a = positive_definite<T>(c, c.size());
    const Dense<T> b = c.dense<T>(a.rows, c.size());
    const Index form = c.below(3);
    const auto in = c.place(poisoned(uplo, form == 0 ? lapack_factor(uplo, a) : a));
    const auto out = c.place(b);
    Sequence sequence(context());
    if (form == 0) potrs(uplo, in.matrix, out.matrix);
    if (form == 1) async::posv(sequence, uplo, in.matrix, out.matrix);
    EXPECT_EQ(form == 2 ? posv(uplo, in.matrix, out.matrix) : sequence.wait(), 0);
    const Dense<T> x = out.values();
    EXPECT_LE(in_ulps(a * x - b, norm(a) * norm(x)), 30);
  });
}

// Of order 10, with `value` at these places of the diagonal, counted from 1.
template <Scalar T>
Matrix<T> identity_with(std::initializer_list<Index> places, T value) {
  Dense<T> a = identity<T>(10);
  for (const Index k : places) a(k - 1, k - 1) = value;
  return distribute(a, 2);
}

TYPED_TEST(Cholesky, EveryRankLearnsTheFirstFailure) {
  using T = TypeParam;
  for (const Uplo uplo : {Uplo::Lower, Uplo::Upper}) {
    EXPECT_EQ(potrf(uplo, identity_with<T>({7}, -1)), 7);
    EXPECT_EQ(potrf(uplo, identity_with<T>({3, 9}, -1)), 3);
    EXPECT_EQ(potrf(uplo, identity_with<T>({10}, 0)), 10);
    EXPECT_EQ(potrf(uplo, identity_with<T>({6}, nan<T>)), 6);
    EXPECT_EQ(potrf(uplo, identity_with<T>({8}, -1).view(3, 3, 7, 7)), 5);
    EXPECT_EQ(potrf(uplo, identity_with<T>({}, 0)), 0);

    const Dense<T> values = random_matrix<T>(10, 3, 1);
    const Matrix<T> b = distribute(values, 2);
    EXPECT_EQ(posv(uplo, identity_with<T>({7}, -1), b), 7);
    EXPECT_TRUE(matches(load(b), values));
  }

  Sequence sequence(context());
  const std::array both{identity_with<T>({9}, -1), identity_with<T>({2}, -1)};
  for (const Matrix<T>& a : both) async::potrf(sequence, Uplo::Lower, a);
  EXPECT_EQ(sequence.wait(), 9) << "the earlier call wins, not the lower index";
}

// Tiles large enough for a GPU to take them, and a failure deep inside one.
TYPED_TEST(Cholesky, LargeTiles) {
  using T = TypeParam;
  constexpr Index n = 700;
  Dense<T> a = random_symmetric<T>(true, n, n, 3);
  for (const Uplo uplo : {Uplo::Lower, Uplo::Upper}) {
    const Matrix<T> factor = distribute(poisoned(uplo, a), 300);
    EXPECT_EQ(potrf(uplo, factor), 0);
    EXPECT_TRUE(matches(load(factor), poisoned(uplo, lapack_factor(uplo, a)), 1000 * epsilon<T>));
  }
  a(456, 456) = -1;
  EXPECT_EQ(potrf(Uplo::Upper, distribute(a, 300)), 457);
  a(456, 456) = n;
  a(555, 20) = nan<T>;
  EXPECT_EQ(potrf(Uplo::Lower, distribute(a, 300)), 556);
}

template <Scalar T>
Dense<T> lapack_inverse(Uplo uplo, const Dense<T>& a) {
  return inverse_from_factor(uplo, lapack_factor(uplo, a));
}

TYPED_TEST(Cholesky, Trtri) {
  using T = TypeParam;
  for_each_case([](Case& c) {
    const Uplo uplo = c.triangle();
    const Diag diag = c.any({Diag::NonUnit, Diag::Unit});
    const Index n = c.size();
    const Dense<T> a = triangle(uplo, sum<T>(1, c.dense<T>(n, n), 2, identity<T>(n)), diag);
    const auto out = c.place(poisoned(uplo, diag, a));
    EXPECT_EQ(trtri(uplo, diag, out.matrix), 0);
    const Dense<T> all = out.values();
    const Dense<T> x = triangle(uplo, all, diag);
    EXPECT_TRUE(matches(all, poisoned(uplo, diag, x)));
    EXPECT_LE(in_ulps(a * x - identity<T>(n), norm(a) * norm(x)), 30);
  });
}

TYPED_TEST(Cholesky, Lauum) {
  using T = TypeParam;
  for_each_case([](Case& c) {
    const Uplo uplo = c.triangle();
    const Index n = c.size();
    const Dense<T> t = triangle(uplo, c.dense<T>(n, n));
    const auto out = c.place(poisoned(uplo, t));
    lauum(uplo, out.matrix);
    const Dense<T> expected = uplo == Uplo::Lower ? adjoint(t) * t : t * adjoint(t);
    EXPECT_TRUE(matches(out.values(), poisoned(uplo, expected), 100 * epsilon<T>));
  });
}

TYPED_TEST(Cholesky, PotriAndPoinvMatchLapack) {
  using T = TypeParam;
  for_each_case([](Case& c) {
    const Uplo uplo = c.triangle();
    const Dense<T> a = positive_definite<T>(c, c.size());
    const bool factored = c.below(2) == 0;
    const auto out = c.place(poisoned(uplo, factored ? lapack_factor(uplo, a) : a));
    EXPECT_EQ(factored ? potri(uplo, out.matrix) : poinv(uplo, out.matrix), 0);
    EXPECT_TRUE(matches(out.values(), poisoned(uplo, lapack_inverse(uplo, a)), 100 * epsilon<T>));
  });
}

TYPED_TEST(Cholesky, EveryRankLearnsOfAZeroPivot) {
  using T = TypeParam;
  for (const Uplo uplo : {Uplo::Lower, Uplo::Upper}) {
    EXPECT_EQ(trtri(uplo, Diag::NonUnit, identity_with<T>({7}, 0)), 7);
    EXPECT_EQ(trtri(uplo, Diag::Unit, identity_with<T>({7}, 0)), 0);
    EXPECT_EQ(trtri(uplo, Diag::NonUnit, identity_with<T>({7}, -1)), 0);
    EXPECT_EQ(potri(uplo, identity_with<T>({4, 9}, 0)), 4);
    EXPECT_EQ(potri(uplo, identity_with<T>({8}, 0).view(3, 3, 7, 7)), 5);
    EXPECT_EQ(poinv(uplo, identity_with<T>({6, 10}, -1)), 6);
    EXPECT_EQ(poinv(uplo, identity_with<T>({}, 0)), 0);
  }
}

TYPED_TEST(Cholesky, InverseOfLargeTiles) {
  using T = TypeParam;
  constexpr Index n = 700;
  Dense<T> a = random_symmetric<T>(true, n, n, 3);
  for (const Uplo uplo : {Uplo::Lower, Uplo::Upper}) {
    const Matrix<T> x = distribute(poisoned(uplo, a), 300);
    EXPECT_EQ(poinv(uplo, x), 0);
    EXPECT_TRUE(matches(load(x), poisoned(uplo, lapack_inverse(uplo, a)), 100 * epsilon<T> / n));
  }
  a(456, 456) = a(599, 599) = 0;
  EXPECT_EQ(trtri(Uplo::Upper, Diag::NonUnit, distribute(a, 300)), 457);
}

// A GPU inverts such a tile in strips.
TYPED_TEST(Cholesky, TrtriOfAWideTile) {
  using T = TypeParam;
  const Index n = context().gpus() > 0 ? 1100 : 110;
  for (const Uplo uplo : {Uplo::Lower, Uplo::Upper}) {
    const Dense<T> a = triangle(uplo, random_symmetric<T>(true, n, n, 3), Diag::NonUnit);
    const Matrix<T> out = distribute(poisoned(uplo, a), n);
    EXPECT_EQ(trtri(uplo, Diag::NonUnit, out), 0);
    const Dense<T> x = triangle(uplo, load(out), Diag::NonUnit);
    EXPECT_LE(in_ulps(a * x - identity<T>(n), norm(a) * norm(x)), 30);
  }
}

TYPED_TEST(Cholesky, PoconIsAsGoodAsLapacks) {
  using T = TypeParam;
  for_each_case([](Case& c) {
    const Uplo uplo = c.triangle();
    const Dense<T> a = positive_definite<T>(c, c.size());
    const Dense<T> factor = lapack_factor(uplo, a);
    const auto anorm = static_cast<Real<T>>(norm(a));
    Real<T> lapacks = 0;
    EXPECT_EQ(for_precision<T>(LAPACKE_spocon, LAPACKE_dpocon, LAPACKE_cpocon, LAPACKE_zpocon)(
                  LAPACK_COL_MAJOR, uplo == Uplo::Lower ? 'L' : 'U', a.rows, factor.values.data(),
                  a.ld(), anorm, &lapacks),
              0);
    const double exact = a.rows == 0 ? 1 : 1 / (anorm * norm(lapack_inverse(uplo, a)));
    const double rcond = pocon(uplo, c.place(poisoned(uplo, factor)).matrix, anorm);
    EXPECT_GE(rcond, exact * (1 - 1000 * epsilon<T>));
    EXPECT_LE(rcond, lapacks * (1 + 1000 * epsilon<T>));
  });
}

TYPED_TEST(Cholesky, PoconAtTheEdges) {
  using T = TypeParam;
  using Limits = std::numeric_limits<Real<T>>;
  // Of diag(anorm, ..., anorm), but for one element of the factor.
  const auto rcond = [](Real<T> anorm, T relative) {
    Dense<T> factor = sum<T>(std::sqrt(anorm), identity<T>(7), 0, {});
    factor(4, 4) *= relative;
    return pocon(Uplo::Lower, distribute(factor, 2), anorm);
  };
  for (const Real<T> anorm : {Real<T>{1}, Limits::max() / 2, Limits::min() * 2}) {
    EXPECT_NEAR(rcond(anorm, 0x1p-10) * 0x1p20, 1, 10 * epsilon<T>) << anorm;
  }
  EXPECT_EQ(rcond(0, 1), 0);
  EXPECT_EQ(rcond(1, 0), 0);
  EXPECT_EQ(rcond(1, Limits::min()), 0);
  EXPECT_TRUE(std::isnan(rcond(1, nan<T>)));
  expect_error(Code::IllegalValue, "anorm is -1", [&] { rcond(-1, 1); });
  expect_error(Code::IllegalValue, "anorm is", [&] { rcond(Limits::quiet_NaN(), 1); });
}

TEST(CholeskyCases, RightHandSidesMayOverlapTheFactor) {
  const Dense<Z> values = random_symmetric<Z>(true, 7, 7, 1);
  for (const Uplo uplo : {Uplo::Lower, Uplo::Upper}) {
    const Matrix<Z> a = distribute(values, 3);
    EXPECT_EQ(potrf(uplo, a), 0);
    const Matrix<Z> b = a.view(0, 2, 7, 3);
    const Dense<Z> given = load(b);
    potrs(uplo, a, b);
    const Dense<Z> x = load(b);
    EXPECT_LE(in_ulps(values * x - given, norm(values) * norm(x)), 30);
  }
}

TEST(CholeskyCases, TheCFormsNameABadArgument) {
  start_c();
  Dense<double> a = identity<double>(3);
  double* const x = a.values.data();
  double value = 7;
  expect_status(-5, "anorm is -2",
                [&] { return CHAMELEON_dpocon(ChamLower, 3, x, 3, -2, &value); });
  expect_status(-6, "NULL", [&] { return CHAMELEON_dpocon(ChamLower, 3, x, 3, 1, nullptr); });
  expect_status(-3, "at least 3", [&] { return CHAMELEON_dlogdet(3, x, 2, &value); });
  expect_status(-2, "diag is 0",
                [&] { return CHAMELEON_dtrtri(ChamLower, static_cast<cham_diag_t>(0), 3, x, 3); });
  EXPECT_EQ(value, 7);
  EXPECT_TRUE(matches(a, identity<double>(3)));
}

}  // namespace
}  // namespace anole::testing
