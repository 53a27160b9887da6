#include <sys/mman.h>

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

TYPED_TEST(Vectors, MayEndAtAnUnmappedPage) {
  using T = TypeParam;
  constexpr Index page = 65536, tile = 8;
  auto* pages = static_cast<char*>(mmap(nullptr, 4 * page, 0, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  const auto ones_ending = [&](Index which, Index n) {
    EXPECT_EQ(mprotect(pages + which * page, page, PROT_READ | PROT_WRITE), 0);
    T* values = reinterpret_cast<T*>(pages + (which + 1) * page) - n;
    std::fill_n(values, n, 1);
    return Matrix<T>::wrap(context(), {values, n, 1, n}, tile);
  };
  for (Index n = 1; n <= tile; ++n) {
    const Dense<T> values = random_symmetric<T>(true, 0, n, 1);
    const Matrix<T> a = distribute(values, tile), x = ones_ending(0, n), y = ones_ending(2, n);
    for (const Uplo uplo : {Uplo::General, Uplo::Lower, Uplo::Upper}) {
      uplo == Uplo::General ? gemv(1, a, x, 0, y) : hemv(uplo, 1, a, x, 0, y);
      EXPECT_TRUE(matches(load(y), values * Dense<T>(n, 1, 1), rounding<T>(n)));
    }
  }
  munmap(pages, 4 * page);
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
