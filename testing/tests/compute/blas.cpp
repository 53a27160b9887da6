#include "cases.hpp"

namespace anole::testing {
namespace {

template <class T>
class Blas : public ::testing::Test {};
TYPED_TEST_SUITE(Blas, Precisions, );

constexpr std::array gemm_algorithms{"auto", "generic", "summa_a", "SUMMA_B", "summa_c"};

// What BLAS must not read is NaN.
template <Scalar T>
Dense<T> unless_zero(T factor, const Dense<T>& a) {
  return factor == T{0} ? Dense<T>(a.rows, a.cols, nan<T>) : a;
}

template <Scalar T>
double tolerance(Index k) {
  return 8 * epsilon<T> * static_cast<double>(k + 2);
}

TYPED_TEST(Blas, Gemm) {
  using T = TypeParam;
  for_each_case([](Case& c) {
    const Variable algorithm("CHAMELEON_GEMM_ALGO",
                             gemm_algorithms.at(c.below(gemm_algorithms.size())));
    const std::array size{c.size(), c.size(), c.size()};
    const std::array factor{c.scalar<T>(), c.scalar<T>()};
    const auto [m, n, k] = size;
    const std::array values{c.dense<T>(m, k), c.dense<T>(k, n), c.dense<T>(m, n)};
    const auto a = c.place(unless_zero(factor[0], values[0]));
    const auto b = c.place(values[1]);
    const auto out = c.place(unless_zero(factor[1], values[2]));
    gemm(factor[0], a.matrix, b.matrix, factor[1], out.matrix);
    EXPECT_TRUE(matches(out.values(),
                        sum<T>(factor[0], values[0] * values[1], factor[1], values[2]),
                        tolerance<T>(k)));
    EXPECT_TRUE(matches(b.values(), values[1]));
  });
}

TYPED_TEST(Blas, GemmDoesNotReadCWhenBetaIsZero) {
  using T = TypeParam;
  for (const char* name : gemm_algorithms) {
    const Variable algorithm("CHAMELEON_GEMM_ALGO", name);
    const Matrix<T> ones = distribute(Dense<T>(7, 7, 1), 3);
    const Matrix<T> c = distribute(Dense<T>(7, 7, nan<T>), 3);
    gemm(1, ones, ones, 0, c);
    EXPECT_TRUE(matches(load(c), Dense<T>(7, 7, 7))) << name;
  }
}

TYPED_TEST(Blas, GemmInputsMayShareTilesWithTheOutput) {
  using T = TypeParam;
  for (const char* name : gemm_algorithms) {
    const Variable algorithm("CHAMELEON_GEMM_ALGO", name);
    const Dense<T> values = random_matrix<T>(13, 13, 1);
    const Matrix<T> all = distribute(values, 4);
    gemm(1, all.view(5, 0, 8, 5), all.view(0, 5, 5, 8), 0, all.view(5, 5, 8, 8));
    EXPECT_TRUE(matches(load(all).view(5, 5, 8, 8),
                        values.view(5, 0, 8, 5) * values.view(0, 5, 5, 8), tolerance<T>(5)));

    store(values, all);
    gemm(1, all, all, 0, all);
    EXPECT_TRUE(matches(load(all), values * values, tolerance<T>(13))) << name;
  }
}

TYPED_TEST(Blas, HerkAndSyrk) {
  using T = TypeParam;
  for_each_case([](Case& c) {
    const bool is_hermitian = c.below(2) == 0;
    const Uplo uplo = c.triangle();
    const Index n = c.size();
    const Dense<T> a = c.dense<T>(n, c.size());
    const Dense<T> start = is_hermitian ? hermitian(uplo, c.dense<T>(n, n)) : c.dense<T>(n, n);
    const T alpha = is_hermitian ? std::real(c.scalar<T>()) : c.scalar<T>();
    const T beta = is_hermitian ? std::real(c.scalar<T>()) : c.scalar<T>();
    const auto in = c.place(unless_zero(alpha, a));
    const auto out = c.place(poisoned(uplo, unless_zero(beta, start)));
    if (is_hermitian) {
      herk(uplo, std::real(alpha), in.matrix, std::real(beta), out.matrix);
    } else {
      syrk(uplo, alpha, in.matrix, beta, out.matrix);
    }
    const Dense<T> expected =
        sum<T>(alpha, a * (is_hermitian ? adjoint(a) : transpose(a)), beta, start);
    EXPECT_TRUE(matches(out.values(), poisoned(uplo, expected), tolerance<T>(a.cols)));
  });
}

template <Scalar T>
void expect_solved(Side side, const Dense<T>& a, const Dense<T>& x, T alpha, const Dense<T>& b) {
  const Dense<T> residual = sum<T>(1, side == Side::Left ? a * x : x * a, -alpha, b);
  EXPECT_LE(in_ulps(residual, norm(a) * norm(x)), 30);
}

TYPED_TEST(Blas, Trsm) {
  using T = TypeParam;
  for_each_case([](Case& c) {
    const Side side = c.any({Side::Left, Side::Right});
    const Diag diag = c.any({Diag::NonUnit, Diag::Unit});
    const Uplo uplo = c.triangle();
    const T alpha = c.scalar<T>();
    const Index m = c.size();
    const Dense<T> b = c.dense<T>(m, c.size());
    const Index order = side == Side::Left ? b.rows : b.cols;
    const Dense<T> a =
        triangle(uplo, sum<T>(1, c.dense<T>(order, order), 2, identity<T>(order)), diag);
    Dense<T> stored = poisoned(uplo, unless_zero(alpha, a));
    for (Index k = 0; diag == Diag::Unit && k < order; ++k) stored(k, k) = nan<T>;
    const auto in = c.place(stored);
    const auto out = c.place(unless_zero(alpha, b));
    trsm(side, uplo, diag, alpha, in.matrix, out.matrix);
    expect_solved(side, a, out.values(), alpha, b);
  });
}

// On a GPU, a tile this large is halved twice. The triangle's condition number is enormous, so only
// true substitution leaves a small residual.
TYPED_TEST(Blas, TrsmOnALargeIllConditionedTile) {
  using T = TypeParam;
  constexpr Index n = 601;
  const auto entry = [g = random_matrix<T>(n, n, 5)](Index i, Index j) {
    const bool coupled = i / 20 == j / 20;
    return i == j ? T{1} + g(i, j) : coupled ? T{-1} : g(i, j) * Real<T>{1e-10F};
  };
  const Dense<T> x = random_matrix<T>(n, 37, 6);
  for (const Uplo uplo : {Uplo::Lower, Uplo::Upper}) {
    const Dense<T> t = triangle(uplo, Dense<T>::of(n, n, entry));
    const Matrix<T> a = distribute(poisoned(uplo, t), 1024);
    const std::array<std::tuple<Matrix<T>, Dense<T>, Uplo>, 3> views{
        {{a, t, uplo},
         {transpose(a), transpose(t), flip(uplo)},
         {adjoint(a), adjoint(t), flip(uplo)}}};
    for (const auto& [view, values, part] : views) {
      for (const Side side : {Side::Left, Side::Right}) {
        const Dense<T> b = side == Side::Left ? values * x : transpose(x) * values;
        const Matrix<T> solution = distribute(b, 1024);
        trsm(side, part, Diag::NonUnit, 2, view, solution);
        expect_solved<T>(side, values, load(solution), 2, b);
      }
    }
  }
}

}  // namespace
}  // namespace anole::testing
