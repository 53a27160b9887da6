#include "cases.hpp"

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

TYPED_TEST(Cholesky, EveryRankLearnsTheFirstFailure) {
  using T = TypeParam;
  const auto broken = [](std::initializer_list<Index> places, T value) {
    Dense<T> a = identity<T>(10);
    for (const Index k : places) a(k - 1, k - 1) = value;
    return distribute(a, 2);
  };
  for (const Uplo uplo : {Uplo::Lower, Uplo::Upper}) {
    EXPECT_EQ(potrf(uplo, broken({7}, -1)), 7);
    EXPECT_EQ(potrf(uplo, broken({3, 9}, -1)), 3);
    EXPECT_EQ(potrf(uplo, broken({10}, 0)), 10);
    EXPECT_EQ(potrf(uplo, broken({6}, nan<T>)), 6);
    EXPECT_EQ(potrf(uplo, broken({8}, -1).view(3, 3, 7, 7)), 5);
    EXPECT_EQ(potrf(uplo, broken({}, 0)), 0);

    const Dense<T> values = random_matrix<T>(10, 3, 1);
    const Matrix<T> b = distribute(values, 2);
    EXPECT_EQ(posv(uplo, broken({7}, -1), b), 7);
    EXPECT_TRUE(matches(load(b), values));
  }

  Sequence sequence(context());
  const std::array both{broken({9}, -1), broken({2}, -1)};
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

}  // namespace
}  // namespace anole::testing
