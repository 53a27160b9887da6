// The accuracy of products in int8, beside that of native ones, against extended precision.
#include <random>

#include "testing/support.hpp"

namespace anole::testing {
namespace {

using Wide = std::complex<long double>;

template <Scalar Element, Math Mode>
struct InMode {
  using T = Element;
  static constexpr Math math = Mode;
};

template <class Case>
class LifecycleInt8 : public ::testing::Test {
 protected:
  using T = typename Case::T;
  static constexpr Math mode = Case::math;
  static constexpr double digits = std::numeric_limits<Real<T>>::digits10;
  // Decades by which a row may be scaled, and stay in range.
  static constexpr double scaling = digits > 10 ? 100 : 10;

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
    if (math != Math::Native) {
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

  // As a GPU sums an element of a large product. For one as small as these, it takes a tree.
  static Dense<T> in_order(const Dense<T>& a, const Dense<T>& b) {
    return Dense<T>::of(a.rows, b.cols, [&](Index i, Index j) {
      T sum = 0;
      for (Index k = 0; k < a.cols; ++k) sum += a(i, k) * b(k, j);
      return sum;
    });
  }

  static void expect_accurate(const Dense<T>& a, const Dense<T>& b, bool in_range) {
    double native = error(a, b, product(Math::Native, a, b, true));
    if (mode == Math::Auto && in_range) native = std::max(native, error(a, b, in_order(a, b)));
    const double int8 = error(a, b, product(mode, a, b, in_range));
    EXPECT_LE(int8, 2 * native);
    if (world_rank() == 0) fmt::print("error: native {:.2e}, int8 {:.2e}\n", native, int8);
  }

  // Rows and columns that fall off over so many decades.
  static Dense<T> graded(const Dense<T>& a, double down, double across) {
    return Dense<T>::of(a.rows, a.cols, [&](Index i, Index j) {
      const double decades = down * i / (a.rows - 1.0) + across * j / (a.cols - 1.0);
      return a(i, j) * static_cast<Real<T>>(std::pow(10.0, -decades));
    });
  }

  // Of a condition near 1 / epsilon.
  static Dense<T> ill_conditioned(Index rows, Index cols, std::uint64_t seed) {
    return graded(random_matrix<T>(rows, rows, seed), 0, digits - 1) *
           random_matrix<T>(rows, cols, seed + 1);
  }

 private:
  Variable everywhere_{"ANOLE_INT8_MIN", "0"};
  // A product that is out of range is native in both modes, so only the order of its sum differs.
  Variable in_order_{"ANOLE_REPRODUCIBLE", "1"};
  Variable in_place_{"CHAMELEON_GEMM_ALGO", "generic"};
};
using Int8Cases = ::testing::Types<InMode<float, Math::Auto>, InMode<double, Math::Auto>,
                                   InMode<std::complex<float>, Math::Auto>, InMode<Z, Math::Auto>,
                                   InMode<double, Math::Int8>, InMode<Z, Math::Int8>>;
TYPED_TEST_SUITE(LifecycleInt8, Int8Cases);

TYPED_TEST(LifecycleInt8, GemmIsAsAccurateAsNative) {
  for (const Index k : {200, 16384}) {
    const auto a = random_matrix<typename TypeParam::T>(9, k, 1);
    const auto b = random_matrix<typename TypeParam::T>(k, 7, 2);
    this->expect_accurate(a, b, true);
    this->expect_accurate(a, adjoint(a), true);
    this->expect_accurate(this->graded(a, this->scaling, 0), this->graded(b, 0, -this->scaling),
                          true);
    this->expect_accurate(this->ill_conditioned(9, k, 3), adjoint(this->ill_conditioned(7, k, 5)),
                          true);
    this->expect_accurate(this->graded(a, 0, 14), this->graded(b, -14, 0), false);
  }
}

TYPED_TEST(LifecycleInt8, IntegersAreExact) {
  using T = typename TypeParam::T;
  std::mt19937 random(1);
  const int most = this->digits > 10 ? 1'000'000 : 100;
  const auto draw = [&](Index /*i*/, Index /*j*/) {
    const auto part = [&] { return static_cast<double>(random() % (2 * most + 1)) - most; };
    return narrow<T>({part(), part()});
  };
  auto a = Dense<T>::of(37, 296, draw);
  for (Index k = 0; k < a.cols; ++k) a(5, k) = 0;
  const auto b = Dense<T>::of(296, 45, draw);
  EXPECT_TRUE(matches(this->product(this->mode, a, b, true), a * b));
  // A result that is a power of two has a closer neighbor on one side.
  for (const Index k : {64, 256, 1024}) {
    const auto powers =
        Dense<T>::of(40, k, [](Index i, Index /*j*/) { return T(i % 2 == 0 ? 1 << i % 5 : -1); });
    EXPECT_TRUE(matches(this->product(this->mode, powers, adjoint(powers), true),
                        powers * adjoint(powers)));
  }
}

TYPED_TEST(LifecycleInt8, SpecialValuesGoNative) {
  using T = typename TypeParam::T;
  const auto b = random_matrix<T>(64, 5, 2);
  for (const double special : {std::nan(""), HUGE_VAL, std::numeric_limits<Real<T>>::max() / 1e8}) {
    auto a = random_matrix<T>(6, 64, 1);
    a(2, 40) = narrow<T>(special);
    const Dense<T> native = this->product(Math::Native, a, b, true);
    const Dense<T> int8 = this->product(this->mode, a, b, false);
    EXPECT_EQ(std::isfinite(std::abs(int8(2, 0))), std::isfinite(special));
    EXPECT_TRUE(matches(int8.view(3, 0, 3, 5), native.view(3, 0, 3, 5), 50 * epsilon<T>));
  }
  for (const Real<T> tiny : {std::numeric_limits<Real<T>>::min() * Real<T>{1e8},
                             std::numeric_limits<Real<T>>::denorm_min() * 1024}) {
    const Dense<T> a = sum<T>(tiny, random_matrix<T>(6, 64, 1), 0, {});
    EXPECT_TRUE(
        matches(this->product(this->mode, a, b, false), this->product(Math::Native, a, b, true)));
  }
}

TYPED_TEST(LifecycleInt8, CholeskyIsAsStableAsNative) {
  using T = typename TypeParam::T;
  const Index n = context().gpus() > 0 && context().cpus() == 0 ? 360 : 120;
  const auto definite = [n](const Dense<T>& b) {
    const Dense<T> a = hermitian(Uplo::Lower, b * adjoint(b));
    return sum<T>(1, a, 50 * epsilon<T> * norm(a), identity<T>(n));
  };
  const Dense<T> random = random_matrix<T>(n, n, 1);
  Dense<T> scaled = definite(random);
  scaled = hermitian(Uplo::Lower, this->graded(scaled, this->scaling / 2, this->scaling / 2));
  for (const Dense<T>& a :
       {definite(random), scaled, definite(this->graded(random, 0, (this->digits - 1) / 2))}) {
    std::array<double, 2> errors{};
    for (const Math math : {Math::Native, this->mode}) {
      const Matrix<T> factor = distribute(a, n / 10);
      const auto seen = this->in_mode(math, [&] { EXPECT_EQ(potrf(factor), 0); });
      EXPECT_THAT(seen, ::testing::ElementsAre(math == this->mode, false));
      // The rows of the factor have the norms sqrt(A(i, i)).
      const Dense<T> l = triangle(Uplo::Lower, load(factor));
      const Index step = n / 120;  // a sample of the rows, at the far end
      errors[math == this->mode ? 1 : 0] = this->error(
          l.view(n - n / step, 0, n / step, n), adjoint(l), a.view(n - n / step, 0, n / step, n));
    }
    EXPECT_LE(errors[1], 2 * errors[0]);
    if (world_rank() == 0) fmt::print("error: native {:.2e}, int8 {:.2e}\n", errors[0], errors[1]);
  }
}

// Outputs of several patches of a GPU's kernel, whose diagonal tiles keep their other triangle.
TYPED_TEST(LifecycleInt8, RankKUpdatesAreRight) {
  using T = typename TypeParam::T;
  const Index n = context().gpus() > 0 && context().cpus() == 0 ? 1100 : 41;
  const Dense<T> a = random_matrix<T>(n, n / 2 + 50, 1);
  const Dense<T> start = random_matrix<T>(n, n, 2);
  for (const Uplo uplo : {Uplo::Lower, Uplo::Upper}) {
    for (const bool hermitian : {true, false}) {
      std::array<Dense<T>, 2> results;
      for (const Math math : {Math::Native, this->mode}) {
        const Matrix<T> x = distribute(a, n / 2 + 20);
        const Matrix<T> c = distribute(start, n / 2 + 20);
        const auto seen = this->in_mode(
            math, [&] { hermitian ? herk(uplo, -2, x, 3, c) : syrk(uplo, -2, x, 3, c); });
        EXPECT_THAT(seen, ::testing::ElementsAre(math != Math::Native, false));
        results[math == Math::Native ? 0 : 1] = load(c);
      }
      EXPECT_TRUE(matches(results[1], results[0], n * epsilon<T> * norm(results[0], 'M')));
    }
  }
}

template <Scalar T>
class LifecycleAuto : public LifecycleInt8<InMode<T, Math::Auto>> {
 protected:
  // The largest share of the bound k u |a| . |b| that an error takes, or nothing if any of the
  // product was native.
  static std::optional<double> share_of_bound(const Dense<T>& a, const Dense<T>& b) {
    const Matrix<T> c(context(), a.rows, b.cols, {.tile = a.cols / 4});
    const auto seen = LifecycleAuto::in_mode(
        Math::Auto, [&] { gemm(1, distribute(a, a.cols / 4), distribute(b, a.cols / 4), 0, c); });
    if (seen[1]) return std::nullopt;
    EXPECT_TRUE(seen[0]);
    const Dense<T> result = load(c);
    long double worst = 0;
    for (Index e = 0; e < a.rows * b.cols; ++e) {
      Wide exact = 0;
      long double bound = 0;
      for (Index k = 0; k < a.cols; ++k) {
        const Wide term = Wide(a(e % a.rows, k)) * Wide(b(k, e / a.rows));
        exact += term;
        bound += std::abs(term) * a.cols * std::numeric_limits<Real<T>>::epsilon() / 2;
      }
      const long double error = std::abs(exact - Wide(result(e % a.rows, e / a.rows)));
      if (!(error <= worst * bound)) worst = error / bound;
    }
    return worst;
  }
};
TYPED_TEST_SUITE(LifecycleAuto, Precisions);

// Where A is large, B is small, and the other way round; the test's estimate of |a| . |b| is then
// exact. A vector's small elements are all alike, so their roundings add up, and its norm is just
// above a power of two times the largest, so that its unit is coarse. They shrink until the test
// refuses them, with and without zeros that meet large elements.
TYPED_TEST(LifecycleAuto, TheBoundHoldsWhereTheTestBarelyPasses) {
  using T = TypeParam;
  std::mt19937 random(1);
  std::uniform_real_distribution<double> above_one(1, 2);
  for (const auto& [k, zeros] : {std::pair<Index, Index>{16, 0}, {256, 0}, {256, 24}, {2048, 0}}) {
    const auto half_small = [&, k = k, zeros = zeros](double small, bool first) {
      Dense<T> x(8, k);
      for (Index i = 0; i < x.rows; ++i) {
        const double large = above_one(random);
        const double little = large * small * std::pow(above_one(random), 0.02);
        for (Index j = zeros; j < k; ++j) {
          const double size = j < k / 2 ? large : little;
          x(i, first ? j : k - 1 - j) = narrow<T>({size, size});
        }
      }
      return x;
    };
    double worst = 0;
    double small = 1;
    for (; small > 1e-9; small *= 0.8) {
      const std::optional<double> share =
          this->share_of_bound(half_small(small, true), adjoint(half_small(small, false)));
      if (!share) break;
      EXPECT_LE(*share, 1) << "k = " << k << ", small = " << small;
      worst = std::max(worst, *share);
    }
    EXPECT_GT(small, 1e-9) << "the test never refuses";
    EXPECT_GT(worst, zeros == 0 ? 0.1 : 0.01) << "these inputs do not pass narrowly";
    if (world_rank() == 0)
      fmt::print("k = {}: refused at {:.1e}, after {:.2f} of the bound\n", k, small, worst);
  }
}

// An element of the product that has no terms, or only tiny ones, needs every digit of them.
TYPED_TEST(LifecycleAuto, SparseAndGradedOperandsAreRefused) {
  using T = TypeParam;
  const Dense<T> full = random_matrix<T>(64, 64, 1);
  const Dense<T> lower = triangle(Uplo::Lower, full);
  EXPECT_FALSE(this->share_of_bound(lower, lower));
  EXPECT_FALSE(this->share_of_bound(identity<T>(64), full));
  EXPECT_FALSE(this->share_of_bound(this->graded(full, 0, 7), full));
  EXPECT_LE(this->share_of_bound(this->graded(full, 7, 0), full).value_or(2), 1);
  EXPECT_EQ(this->share_of_bound(Dense<T>(64, 64), full), 0);
}

}  // namespace
}  // namespace anole::testing
