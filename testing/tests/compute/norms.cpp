#include "cases.hpp"

namespace anole::testing {
namespace {

template <class T>
class Norms : public ::testing::Test {};
TYPED_TEST_SUITE(Norms, Precisions, );

constexpr std::array<std::pair<Norm, char>, 4> kinds{
    {{Norm::One, 'O'}, {Norm::Inf, 'I'}, {Norm::Frobenius, 'F'}, {Norm::Max, 'M'}}};

template <Scalar T>
void expect_as_lapack(const Matrix<T>& a, const Dense<T>& values) {
  for (const auto& [kind, letter] : kinds) {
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

TYPED_TEST(Norms, SquaresThatOverflowOrUnderflow) {
  using T = TypeParam;
  using Limits = std::numeric_limits<Real<T>>;
  for (const Real<T> scale : {Real<T>{0}, Limits::max() / 16, Limits::min() * 1024}) {
    const Dense<T> values = sum<T>(scale, random_matrix<T>(5, 5, 1), 0, {});
    expect_as_lapack(distribute(values, 2), values);
  }
}

TYPED_TEST(Norms, NanAndInfinity) {
  using T = TypeParam;
  const T infinity = std::numeric_limits<Real<T>>::infinity();
  Dense<T> values(5, 5, 1);
  values(0, 1) = infinity;
  values(4, 3) = -infinity;
  const Matrix<T> a = distribute(values, 2);
  for (const auto& [kind, letter] : kinds) EXPECT_EQ(lange(kind, a), infinity) << letter;
  for (T& place : values.values) {
    const T former = std::exchange(place, nan<T>);
    store(values, a);
    for (const auto& [kind, letter] : kinds) EXPECT_TRUE(std::isnan(lange(kind, a))) << letter;
    place = former;
  }
}

}  // namespace
}  // namespace anole::testing
