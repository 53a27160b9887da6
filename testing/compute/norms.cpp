#include "testing/cases.hpp"

namespace anole::testing {
namespace {

template <class T>
class Norms : public ::testing::Test {};
TYPED_TEST_SUITE(Norms, Precisions, );

constexpr std::array<std::pair<Norm, char>, 4> all_norms{
    {{Norm::One, 'O'}, {Norm::Inf, 'I'}, {Norm::Frobenius, 'F'}, {Norm::Max, 'M'}}};

template <Scalar T>
void expect_as_lapack(const Matrix<T>& a, const Dense<T>& values) {
  for (const auto& [kind, letter] : all_norms) {
    const double expected = norm(values, letter);
    EXPECT_NEAR(lange(kind, a), expected, 100 * epsilon<T> * expected) << letter;
  }
}

TYPED_TEST(Norms, Lange) {
  using T = TypeParam;
  for_each_case([](Case& c) {
    const Index m = c.size();
    const Dense<T> values = c.dense<T>(m, c.size());
    expect_as_lapack(c.place(values).matrix, values);
  });
  const Dense<T> large = random_matrix<T>(150, 131, 1);
  expect_as_lapack(distribute(large, 100), large);
}

// Compares the three norms of one triangle with those of the matrices that it stands for.
template <Scalar T>
void expect_triangle_norms(Uplo uplo, const Matrix<T>& a, const Dense<T>& values) {
  for (const auto& [kind, letter] : all_norms) {
    const auto expect = [which = letter](double actual, const Dense<T>& full) {
      const double expected = norm(full, which);
      EXPECT_NEAR(actual, expected, 100 * epsilon<T> * expected) << which;
    };
    for (const Diag diag : {Diag::NonUnit, Diag::Unit})
      expect(lantr(kind, uplo, diag, a), triangle(uplo, values, diag));
    if (a.rows() != a.cols()) continue;
    expect(lanhe(kind, uplo, a), mirrored(true, uplo, values));
    expect(lansy(kind, uplo, a), mirrored(false, uplo, values));
  }
}

TYPED_TEST(Norms, OfOneTriangle) {
  using T = TypeParam;
  for_each_case([](Case& c) {
    const Uplo uplo = c.triangle();
    const Index m = c.size();
    const Dense<T> values = c.dense<T>(m, c.below(2) == 0 ? m : c.size());
    expect_triangle_norms(uplo, c.place(poisoned(uplo, values)).matrix, values);
  });
  const Dense<T> large = random_matrix<T>(150, 150, 1);
  expect_triangle_norms(Uplo::Upper, distribute(poisoned(Uplo::Upper, large), 100), large);
}

TEST(NormsCases, LansyWhereRanksHaveNoTile) {
  const Matrix<double> ones = distribute(Dense<double>(3, 3, 1), 4, {world_size(), 1});
  for (const auto& [kind, letter] : all_norms)
    EXPECT_EQ(lansy(kind, Uplo::Lower, ones), kind == Norm::Max ? 1 : 3) << letter;
}

TYPED_TEST(Norms, SquaresThatOverflowOrUnderflow) {
  using T = TypeParam;
  using Limits = std::numeric_limits<Real<T>>;
  for (const Real<T> scale : {Real<T>{0}, Limits::max() / 16, Limits::min() * 1024}) {
    const Dense<T> values = sum<T>(scale, random_matrix<T>(5, 5, 1), 0, {});
    expect_as_lapack(distribute(values, 2), values);
    expect_triangle_norms(Uplo::Lower, distribute(values, 2), values);
  }
}

TYPED_TEST(Norms, NanAndInfinity) {
  using T = TypeParam;
  const T infinity = std::numeric_limits<Real<T>>::infinity();
  Dense<T> values(5, 5, 1);
  values(0, 1) = values(1, 0) = infinity;
  values(3, 4) = values(4, 3) = -infinity;
  const Matrix<T> a = distribute(values, 2);
  // A NaN at (i, j) wins over the infinities, if it is read.
  const auto expect = [&](Index i, Index j, bool has_nan) {
    const auto is = [&](bool read) {
      return ::testing::NanSensitiveDoubleEq(has_nan && read ? nan<double> : HUGE_VAL);
    };
    for (const auto& [kind, letter] : all_norms) {
      SCOPED_TRACE(fmt::format("norm {}, ({}, {})", letter, i, j));
      EXPECT_THAT(double{lange(kind, a)}, is(true));
      EXPECT_THAT(double{lanhe(kind, Uplo::Lower, a)}, is(i >= j));
      EXPECT_THAT(double{lansy(kind, Uplo::Upper, a)}, is(i <= j));
      EXPECT_THAT(double{lantr(kind, Uplo::Upper, Diag::Unit, a)}, is(i < j));
    }
  };
  expect(0, 0, false);
  for (Index j = 0; j < 5; ++j) {
    for (Index i = 0; i < 5; ++i) {
      Dense<T> spoilt = values;
      spoilt(i, j) = nan<T>;
      store(spoilt, a);
      expect(i, j, true);
    }
  }
}

}  // namespace
}  // namespace anole::testing
