// The accuracy of Math::Int8, beside that of native products, against extended precision.
#include <random>

#include "testing/support.hpp"

namespace anole::testing {
namespace {

using Wide = std::complex<long double>;

template <Scalar T>
class LifecycleInt8 : public ::testing::Test {
 protected:
  LifecycleInt8() { stop(); }
  ~LifecycleInt8() override { stop(); }

  // Runs `call` in that mode, and returns what it adds to the counts on all ranks: whether any
  // product was in int8, and whether any was out of range.
  static std::array<bool, 2> in_mode(Math math, auto call) {
    context().set_math(math);
    const Int8Counts before = context().int8_counts();
    call();
    const Int8Counts after = context().int8_counts();
    std::array seen{after.int8 > before.int8, after.out_of_range > before.out_of_range};
    combine(seen.data(), sizeof seen);
    return seen;
  }

  static Dense<T> product(Math math, const Dense<T>& a, const Dense<T>& b, bool in_range) {
    const Index tile = a.cols / 8;
    const Matrix<T> c(context(), a.rows, b.cols, {.tile = tile});
    const auto seen =
        in_mode(math, [&] { gemm(1, distribute(a, tile), distribute(b, tile), 0, c); });
    if (math == Math::Int8) {
      EXPECT_FALSE(in_range && seen[1]);
      EXPECT_TRUE(seen[in_range ? 0 : 1]);
    }
    return load(c);
  }

  static std::vector<long double> norms(const Dense<T>& a) {
    std::vector<long double> all(a.cols);
    for (Index j = 0; j < a.cols; ++j) {
      for (Index i = 0; i < a.rows; ++i) all[j] += std::norm(Wide(a(i, j)));
      all[j] = std::sqrt(all[j]);
    }
    return all;
  }

  // The largest error relative to the norms of the row and the column.
  static double error(const Dense<T>& a, const Dense<T>& b, const Dense<T>& c) {
    const Dense<T> rows = adjoint(a);
    const auto row_norms = norms(rows);
    const auto column_norms = norms(b);
    long double worst = 0;
    for (Index j = 0; j < c.cols; ++j) {
      for (Index i = 0; i < c.rows; ++i) {
        long double real = 0;
        long double imag = 0;
        for (Index k = 0; k < a.cols; ++k) {
          const Wide x(rows(k, i));
          const Wide y(b(k, j));
          real += x.real() * y.real() + x.imag() * y.imag();
          imag += x.real() * y.imag() - x.imag() * y.real();
        }
        const long double relative =
            std::abs(Wide(real, imag) - Wide(c(i, j))) / row_norms[i] / column_norms[j];
        if (!(relative <= worst) && !std::isnan(worst)) worst = relative;
      }
    }
    return static_cast<double>(worst);
  }

  static void expect_accurate(const Dense<T>& a, const Dense<T>& b, bool in_range) {
    const double native = error(a, b, product(Math::Native, a, b, true));
    const double int8 = error(a, b, product(Math::Int8, a, b, in_range));
    EXPECT_LE(int8, 2 * native);
    if (world_rank() == 0) fmt::print("error: native {:.2e}, int8 {:.2e}\n", native, int8);
  }

  // Rows and columns that fall off over so many decades.
  static Dense<T> graded(const Dense<T>& a, double down, double across) {
    return Dense<T>::of(a.rows, a.cols, [&](Index i, Index j) {
      return a(i, j) * std::pow(10.0, -down * i / (a.rows - 1.0) - across * j / (a.cols - 1.0));
    });
  }

  // Of condition about 1e14.
  static Dense<T> ill_conditioned(Index rows, Index cols, std::uint64_t seed) {
    return graded(random_matrix<T>(rows, rows, seed), 0, 14) *
           random_matrix<T>(rows, cols, seed + 1);
  }

 private:
  Variable everywhere_{"ANOLE_INT8_MIN", "0"};
  // A product that is out of range is native in both modes, so only the order of its sum differs.
  Variable in_order_{"ANOLE_REPRODUCIBLE", "1"};
  Variable in_place_{"CHAMELEON_GEMM_ALGO", "generic"};
};
using Doubles = ::testing::Types<double, Z>;
TYPED_TEST_SUITE(LifecycleInt8, Doubles);

TYPED_TEST(LifecycleInt8, GemmIsAsAccurateAsNative) {
  for (const Index k : {200, 16384}) {
    const auto a = random_matrix<TypeParam>(9, k, 1);
    const auto b = random_matrix<TypeParam>(k, 7, 2);
    this->expect_accurate(a, b, true);
    this->expect_accurate(a, adjoint(a), true);
    this->expect_accurate(this->graded(a, 100, 0), this->graded(b, 0, -100), true);
    this->expect_accurate(this->ill_conditioned(9, k, 3), adjoint(this->ill_conditioned(7, k, 5)),
                          true);
    this->expect_accurate(this->graded(a, 0, 14), this->graded(b, -14, 0), false);
  }
}

TYPED_TEST(LifecycleInt8, IntegersAreExact) {
  using T = TypeParam;
  std::mt19937 random(1);
  const auto draw = [&](Index /*i*/, Index /*j*/) {
    const auto part = [&] { return static_cast<double>(random() % 2000001) - 1e6; };
    return narrow<T>({part(), part()});
  };
  auto a = Dense<T>::of(37, 296, draw);
  for (Index k = 0; k < a.cols; ++k) a(5, k) = 0;
  const auto b = Dense<T>::of(296, 45, draw);
  EXPECT_TRUE(matches(this->product(Math::Int8, a, b, true), a * b));
}

TYPED_TEST(LifecycleInt8, SpecialValuesGoNative) {
  using T = TypeParam;
  const auto b = random_matrix<T>(64, 5, 2);
  for (const double special : {std::nan(""), HUGE_VAL, 1e300}) {
    auto a = random_matrix<T>(6, 64, 1);
    a(2, 40) = special;
    const Dense<T> native = this->product(Math::Native, a, b, true);
    const Dense<T> int8 = this->product(Math::Int8, a, b, false);
    EXPECT_EQ(std::isfinite(std::abs(int8(2, 0))), std::isfinite(special));
    EXPECT_TRUE(matches(int8.view(3, 0, 3, 5), native.view(3, 0, 3, 5), 1e-14));
  }
  this->expect_accurate(sum<T>(1e-300, random_matrix<T>(6, 64, 1), 0, {}), b, false);
}

TYPED_TEST(LifecycleInt8, CholeskyIsAsStableAsNative) {
  using T = TypeParam;
  const Index n = context().gpus() > 0 && context().cpus() == 0 ? 640 : 120;
  const auto definite = [n](const Dense<T>& b) {
    const Dense<T> a = hermitian(Uplo::Lower, b * adjoint(b));
    return sum<T>(1, a, 1e-14 * norm(a), identity<T>(n));
  };
  const Dense<T> random = random_matrix<T>(n, n, 1);
  Dense<T> scaled = definite(random);
  scaled = hermitian(Uplo::Lower, this->graded(scaled, 50, 50));
  for (const Dense<T>& a : {definite(random), scaled, definite(this->graded(random, 0, 7))}) {
    std::array<double, 2> errors{};
    for (const Math math : {Math::Native, Math::Int8}) {
      const Matrix<T> factor = distribute(a, n / 10);
      const auto seen = this->in_mode(math, [&] { EXPECT_EQ(potrf(factor), 0); });
      EXPECT_THAT(seen, ::testing::ElementsAre(math == Math::Int8, false));
      // The rows of the factor have the norms sqrt(A(i, i)).
      const Dense<T> l = triangle(Uplo::Lower, load(factor));
      const Index step = n / 120;  // a sample of the rows, at the far end
      errors[math == Math::Int8 ? 1 : 0] = this->error(
          l.view(n - n / step, 0, n / step, n), adjoint(l), a.view(n - n / step, 0, n / step, n));
    }
    EXPECT_LE(errors[1], 2 * errors[0]);
    if (world_rank() == 0) fmt::print("error: native {:.2e}, int8 {:.2e}\n", errors[0], errors[1]);
  }
}

TEST(LifecycleMath, ProductsThatInt8LeavesAreCounted) {
  stop();
  {
    const Variable math("ANOLE_MATH", " INT8");
    const Variable statistics("CHAMELEON_GENERATE_STATS", "1");
    const Matrix<double> a = distribute(random_matrix<double>(8, 8, 1), 4, {1, 1});
    gemm(1, a, a, 0, Matrix<double>(context(), 8, 8, {.tile = 4, .grid = {1, 1}}));
    const Int8Counts counts = context().int8_counts();
    EXPECT_EQ(context().gpus() > 0 ? counts.too_small : counts.no_gpu, world_rank() == 0 ? 8 : 0);
    ::testing::internal::CaptureStderr();
    stop();
    const std::string printed = captured_stderr();
    EXPECT_EQ(printed.find("tile products: 0 in int8") != std::string::npos, world_rank() == 0);
  }
  const Variable math("ANOLE_MATH", "fast");
  expect_error(Code::IllegalValue, "native, 3m, int8", [] { Context(); });
}

// Under Math::Int8, every product is counted, by whichever way it goes.
TEST(LifecycleMath, ACallChoosesItsOwnMode) {
  stop();
  const Dense<double> values = random_matrix<double>(8, 8, 1);
  const Matrix<double> a = distribute(values, 4);
  const Matrix<double> c = distribute(values, 4);
  const auto is_counted = [&](auto call) {
    const auto total = [] {
      const auto [int8, small, memory, gpu, range] = context().int8_counts();
      return int8 + small + memory + gpu + range;
    };
    const Index before = total();
    call();
    EXPECT_TRUE(matches(load(c), values * values, 1e-14));
    bool counted = total() > before;
    combine(&counted, sizeof counted);
    return counted;
  };
  context().set_math(Math::Native);
  EXPECT_TRUE(is_counted([&] { gemm(1, a, a, 0, c, {.math = Math::Int8}); }));
  EXPECT_FALSE(is_counted([&] { gemm(1, a, a, 0, c); }));
  context().set_math(Math::Int8);
  EXPECT_FALSE(is_counted([&] { gemm(1, a, a, 0, c, {.math = Math::Native, .lookahead = 3}); }));

  Sequence usual(context());
  Sequence native = usual.with({.math = Math::Native});
  EXPECT_FALSE(is_counted([&] { async::gemm(native, 1, a, a, 0, c), usual.wait(); }));
  EXPECT_TRUE(is_counted([&] { async::gemm(usual, 1, a, a, 0, c), usual.wait(); }));
  laset(Uplo::General, 0, 0, c);
  async::potrf(native, Uplo::Lower, c);
  EXPECT_EQ(usual.wait(), 1);
  expect_error(Code::IllegalValue, "lookahead", [&] { gemm(1, a, a, 0, c, {.lookahead = 0}); });
  stop();
}

TEST(LifecycleMath, TheCInterfaceSetsTheMode) {
  start_c();
  const auto mode = [] {
    int value = -1;
    EXPECT_EQ(CHAMELEON_Get(CHAMELEON_MATH, &value), 0);
    return value;
  };
  EXPECT_EQ(CHAMELEON_Enable(CHAMELEON_GEMM3M), 0);
  EXPECT_EQ(mode(), ChamMath3m);
  EXPECT_EQ(CHAMELEON_Set(CHAMELEON_MATH, ChamMathInt8), 0);
  EXPECT_EQ(CHAMELEON_Disable(CHAMELEON_GEMM3M), 0);
  expect_status(CHAMELEON_ERR_ILLEGAL_VALUE, "7 is not a math mode",
                [] { return CHAMELEON_Set(CHAMELEON_MATH, 7); });
  EXPECT_EQ(mode(), ChamMathInt8);
  stop();
}

}  // namespace
}  // namespace anole::testing
