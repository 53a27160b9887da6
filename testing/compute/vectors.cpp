#include "testing/cases.hpp"

namespace anole::testing {
namespace {

template <class T>
class Vectors : public ::testing::Test {};
TYPED_TEST_SUITE(Vectors, Precisions, );

TYPED_TEST(Vectors, GemvHemvAndSymv) {
  using T = TypeParam;
  for_each_case([](Case& c) {
    const Uplo uplo = c.part();
    const bool is_hermitian = c.below(2) == 0;
    const Index m = c.size();
    const Index n = uplo == Uplo::General ? c.size() : m;
    const std::array factor{c.scalar<T>(), c.scalar<T>()};
    const std::array in{c.dense<T>(m, n), c.dense<T>(n, 1), c.dense<T>(m, 1)};
    const auto a = c.place(unless_zero(factor[0], poisoned(uplo, in[0])));
    const auto x = c.place(unless_zero(factor[0], in[1]));
    const auto y = c.place(unless_zero(factor[1], in[2]));
    if (uplo == Uplo::General) {
      gemv(factor[0], a.matrix, x.matrix, factor[1], y.matrix);
    } else {
      (is_hermitian ? hemv<T> : symv<T>)(uplo, factor[0], a.matrix, x.matrix, factor[1], y.matrix);
    }
    const Dense<T> full = uplo == Uplo::General ? in[0] : mirrored(is_hermitian, uplo, in[0]);
    EXPECT_TRUE(
        matches(y.values(), sum<T>(factor[0], full * in[1], factor[1], in[2]), rounding<T>(n)));
  });
}

TEST(VectorProducts, OnlyTheVectorsTravel) {
  const Index n = 700;
  const Dense<Z> values = random_symmetric<Z>(true, 0, n, 1);
  const Dense<Z> start = random_matrix<Z>(n, 1, 2);
  const Matrix<Z> a = distribute(poisoned(Uplo::Lower, values), 300);
  const Matrix<Z> x = distribute(start, 300);
  const Index before = context().bytes_sent();
  hemv(Uplo::Lower, 1, a, x, 0, x);  // in place
  EXPECT_LE(context().bytes_sent() - before, 8 * n * Index{sizeof(Z)});
  EXPECT_TRUE(matches(load(x), values * start, n * epsilon<Z>));
  expect_error(Code::IllegalValue, "y is 700 x 700, but must be 700 x 1",
               [&] { gemv(1, a, x, 0, a); });
}

}  // namespace
}  // namespace anole::testing
