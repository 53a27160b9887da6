#include "testing/cases.hpp"

namespace anole::testing {
namespace {

template <class T>
class Blas : public ::testing::Test {};
TYPED_TEST_SUITE(Blas, Precisions, );

constexpr std::array gemm_algorithms{"auto", "generic", "summa_a", "SUMMA_B", "summa_c"};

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
                        rounding<T>(k)));
    EXPECT_TRUE(matches(b.values(), values[1]));
  });
}

// A is 7 x k and constant, so every product is too.
TYPED_TEST(Blas, GemmAndItsKinReadNothingThatAZeroScales) {
  using T = TypeParam;
  using R = Real<T>;
  for (const auto& scalars : {std::array{7, 1, 0}, {0, 1, 2}, {0, 1, 0}, {7, 0, 2}, {7, 0, 0}}) {
    const int k = scalars[0];
    const R alpha = scalars[1], beta = scalars[2];
    SCOPED_TRACE(fmt::format("k {}, alpha {}, beta {}", k, alpha, beta));
    const Matrix<T> a = distribute(unless_zero<T>(alpha, Dense<T>(7, k, 1)), 3);
    const Matrix<T> x = transpose(a).view(0, 0, k, 1);
    const Dense<T> start = unless_zero<T>(beta, Dense<T>(7, 7, 1));
    const Matrix<T> c = distribute(start, 3);
    const Matrix<T> y = c.view(0, 0, 7, 1);
    const auto expect = [&](const char* name, const Matrix<T>& out, Uplo uplo, int terms) {
      const Dense<T> full(7, out.cols(), alpha * terms + beta);
      EXPECT_TRUE(matches(load(out), blend(uplo, full, start))) << name;
      store(start, c);
    };
    for (const char* name : gemm_algorithms) {
      SCOPED_TRACE(name);
      const Variable algorithm("CHAMELEON_GEMM_ALGO", name);
      gemm(alpha, a, transpose(a), beta, c);
      expect("gemm", c, Uplo::General, k);
      if (k == 0) continue;
      hemm(Side::Left, Uplo::Lower, alpha, a, a, beta, c);
      expect("hemm", c, Uplo::General, k);
      symm(Side::Right, Uplo::Upper, alpha, a, a, beta, c);
      expect("symm", c, Uplo::General, k);
    }
    herk(Uplo::Lower, alpha, a, beta, c);
    expect("herk", c, Uplo::Lower, k);
    syrk(Uplo::Upper, alpha, a, beta, c);
    expect("syrk", c, Uplo::Upper, k);
    her2k(Uplo::Upper, alpha, a, a, beta, c);
    expect("her2k", c, Uplo::Upper, 2 * k);
    syr2k(Uplo::Lower, alpha, a, a, beta, c);
    expect("syr2k", c, Uplo::Lower, 2 * k);
    gemv(alpha, a, x, beta, y);
    expect("gemv", y, Uplo::General, k);
    if (k == 0) continue;
    hemv(Uplo::Lower, alpha, a, x, beta, y);
    expect("hemv", y, Uplo::General, k);
    symv(Uplo::Upper, alpha, a, x, beta, y);
    expect("symv", y, Uplo::General, k);
    geadd(alpha, a, beta, c);
    expect("geadd", c, Uplo::General, 1);
    tradd(Uplo::Lower, alpha, a, beta, c);
    expect("tradd", c, Uplo::Lower, 1);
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
                        values.view(5, 0, 8, 5) * values.view(0, 5, 5, 8), rounding<T>(5)));

    store(values, all);
    gemm(1, all, all, 0, all);
    EXPECT_TRUE(matches(load(all), values * values, rounding<T>(13))) << name;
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
    EXPECT_TRUE(matches(out.values(), poisoned(uplo, expected), rounding<T>(a.cols)));
  });
}

template <Scalar T>
void hemm_or_symm(bool is_hermitian, const auto&... arguments) {
  is_hermitian ? hemm<T>(arguments...) : symm<T>(arguments...);
}

TYPED_TEST(Blas, HemmAndSymm) {
  using T = TypeParam;
  for_each_case([](Case& c) {
    const Variable algorithm("CHAMELEON_GEMM_ALGO",
                             gemm_algorithms.at(c.below(gemm_algorithms.size())));
    const bool is_hermitian = c.below(2) == 0;
    const Side side = c.any({Side::Left, Side::Right});
    const Uplo uplo = c.triangle();
    const std::array size{c.size(), c.size()};
    const std::array factor{c.scalar<T>(), c.scalar<T>()};
    const auto [m, n] = size;
    const Index order = side == Side::Left ? m : n;
    const std::array values{c.dense<T>(order, order), c.dense<T>(m, n), c.dense<T>(m, n)};
    const auto a = c.place(poisoned(uplo, unless_zero(factor[0], values[0])));
    const auto b = c.place(unless_zero(factor[0], values[1]));
    const auto out = c.place(unless_zero(factor[1], values[2]));
    hemm_or_symm<T>(is_hermitian, side, uplo, factor[0], a.matrix, b.matrix, factor[1], out.matrix);
    const Dense<T> full = mirrored(is_hermitian, uplo, values[0]);
    const Dense<T> product = side == Side::Left ? full * values[1] : values[1] * full;
    EXPECT_TRUE(matches(out.values(), sum<T>(factor[0], product, factor[1], values[2]),
                        rounding<T>(order)));
  });
}

TEST(BlasCases, AReductionLeavesNoStaleCopy) {
  const Variable algorithm("CHAMELEON_GEMM_ALGO", "summa_a");
  const Dense<Z> values = hermitian(Uplo::Upper, random_matrix<Z>(11, 11, 1));
  const Dense<Z> thin = random_matrix<Z>(11, 2, 2);
  const Matrix<Z> a = distribute(poisoned(Uplo::Upper, values), 3);
  const Matrix<Z> c = distribute(thin, 3);
  const Matrix<Z> remote(context(), 11, 2,
                         {.tile = 3, .owner = [](Index, Index) { return world_size() - 1; }});
  Sequence sequence(context());
  async::lacpy(sequence, Uplo::General, c, remote);
  async::hemm(sequence, Side::Left, Uplo::Upper, 1, a, remote, 1, c);
  async::trmm(sequence, Side::Left, Uplo::Upper, Diag::NonUnit, 1, a, c);
  async::lacpy(sequence, Uplo::General, c, remote);
  sequence.wait();
  EXPECT_TRUE(matches(load(remote),
                      triangle(Uplo::Upper, values) * sum<Z>(1, values * thin, 1, thin),
                      rounding<Z>(22)));
}

TYPED_TEST(Blas, Her2kAndSyr2k) {
  using T = TypeParam;
  for_each_case([](Case& c) {
    const bool is_hermitian = c.below(2) == 0;
    const Uplo uplo = c.triangle();
    const Index n = c.size();
    const Index k = c.size();
    const std::array values{c.dense<T>(n, k), c.dense<T>(n, k)};
    const Dense<T> start = mirrored(is_hermitian, uplo, c.dense<T>(n, n));
    const T alpha = c.scalar<T>();
    const T beta = is_hermitian ? std::real(c.scalar<T>()) : c.scalar<T>();
    const auto a = c.place(unless_zero(alpha, values[0]));
    const auto b = c.place(unless_zero(alpha, values[1]));
    const auto out = c.place(poisoned(uplo, unless_zero(beta, start)));
    if (is_hermitian) {
      her2k(uplo, alpha, a.matrix, b.matrix, std::real(beta), out.matrix);
    } else {
      syr2k(uplo, alpha, a.matrix, b.matrix, beta, out.matrix);
    }
    const Dense<T> expected =
        sum<T>(1, rank_2k_term(is_hermitian, alpha, values[0], values[1]), beta, start);
    EXPECT_TRUE(matches(out.values(), poisoned(uplo, expected), rounding<T>(2 * k)));
  });
}

// Tiles large enough for a GPU's blocked kernels, which must not look at the other triangle either.
TYPED_TEST(Blas, OneTriangleOfLargeTiles) {
  using T = TypeParam;
  constexpr Index n = 410;
  const Dense<T> values = hermitian(Uplo::Lower, random_matrix<T>(n, n, 1));
  const Dense<T> g = random_matrix<T>(n, n, 2);
  for (const auto& [side, uplo] :
       {std::pair(Side::Left, Uplo::Lower), {Side::Right, Uplo::Upper}}) {
    const auto times_g = [&g, left = side == Side::Left](const Dense<T>& x) {
      return left ? x * g : g * x;
    };
    const Matrix<T> a = distribute(poisoned(uplo, values), 300);
    const Matrix<T> b = distribute(g, 300);
    const Matrix<T> c = distribute(Dense<T>(n, n, nan<T>), 300);
    her2k(uplo, 1, b, b, 0, c);
    EXPECT_TRUE(matches(load(c), poisoned(uplo, rank_2k_term(true, T{1}, g, g)), rounding<T>(n)));
    hemm(side, uplo, 1, a, b, 0, c);
    EXPECT_TRUE(matches(load(c), times_g(values), rounding<T>(n)));
    trmm(side, uplo, Diag::NonUnit, 1, a, b);
    EXPECT_TRUE(matches(load(b), times_g(triangle(uplo, values)), rounding<T>(n)));
  }
}

TEST(BlasCases, OneMatrixMayBeEveryOperand) {
  const Dense<Z> values = random_matrix<Z>(9, 9, 1);
  const Dense<Z> full = hermitian(Uplo::Lower, values);
  const Matrix<Z> a = distribute(values, 4);
  hemm(Side::Left, Uplo::Lower, 1, a, a, 0, a);
  EXPECT_TRUE(matches(load(a), full * values, rounding<Z>(9)));
  store(values, a);
  trmm(Side::Right, Uplo::Upper, Diag::NonUnit, 1, a, a);
  EXPECT_TRUE(matches(load(a), values * triangle(Uplo::Upper, values), rounding<Z>(9)));
  store(values, a);
  syr2k(Uplo::Lower, 1, a, a, 0, a);
  EXPECT_TRUE(matches(load(a),
                      blend(Uplo::Lower, rank_2k_term(false, Z{1}, values, values), values),
                      rounding<Z>(18)));
}

TEST(BlasCases, SizesThatDoNotFitAreRefused) {
  const Dense<Z> values = random_matrix<Z>(5, 3, 1);
  const Matrix<Z> tall = distribute(values, 2);
  const Matrix<Z> square = distribute(identity<Z>(5), 2);
  expect_illegal("must be 3 x 3",
                 [&] { hemm(Side::Right, Uplo::Lower, 1, square, tall, 0, tall); });
  expect_illegal("B is 5 x 5", [&] { symm(Side::Left, Uplo::Lower, 1, square, square, 0, tall); });
  expect_illegal("op(B) is 3 x 5", [&] { her2k(Uplo::Lower, 1, tall, adjoint(tall), 0, square); });
  expect_illegal("Lower or Upper",
                 [&] { trmm(Side::Left, Uplo::General, Diag::Unit, 2, square, tall); });
  EXPECT_TRUE(matches(load(tall), values));
}

template <Scalar T>
void expect_solved(Side side, const Dense<T>& a, const Dense<T>& x, T alpha, const Dense<T>& b) {
  const Dense<T> residual = sum<T>(1, side == Side::Left ? a * x : x * a, -alpha, b);
  EXPECT_LE(in_ulps(residual, norm(a) * norm(x)), 30);
}

TYPED_TEST(Blas, TrmmAndTrsm) {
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
    const auto in = c.place(poisoned(uplo, diag, unless_zero(alpha, a)));
    const auto product = c.place(unless_zero(alpha, b));
    trmm(side, uplo, diag, alpha, in.matrix, product.matrix);
    EXPECT_TRUE(matches(product.values(), sum<T>(alpha, side == Side::Left ? a * b : b * a, 0, {}),
                        rounding<T>(order)));
    const auto solution = c.place(unless_zero(alpha, b));
    trsm(side, uplo, diag, alpha, in.matrix, solution.matrix);
    expect_solved(side, a, solution.values(), alpha, b);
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
