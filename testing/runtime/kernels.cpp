// Launches each CUDA kernel of ours a few times, on ragged tiles that span several blocks of
// threads. That is short enough for compute_sanitizer.sh.
#include "cli/dense/spectra.hpp"
#include "testing/support.hpp"

namespace anole::testing {
namespace {

template <Scalar T>
class GpuKernels : public ::testing::Test {
 protected:
  static constexpr Index n = 301, tile = 270;

  // With a view that starts inside a tile.
  static Matrix<T> placed(const Dense<T>& values, Index side = tile) {
    Matrix<T> a = Matrix<T>(context(), values.rows + 1, values.cols + 1, {.tile = side})
                      .view(1, 1, values.rows, values.cols);
    store(values, a);
    return a;
  }
  static void expect_near(const Matrix<T>& actual, const Dense<T>& expected) {
    EXPECT_TRUE(matches(load(actual), expected, 10 * n * epsilon<T> * norm(expected, 'M')));
  }

  const Dense<T> h = random_symmetric<T>(true, n, n, 1);
  const Dense<T> x = random_matrix<T>(n, 3, 2);
};
TYPED_TEST_SUITE(GpuKernels, Precisions);

TYPED_TEST(GpuKernels, ElementsAndVectors) {
  using T = TypeParam;
  const Matrix<T> a(context(), this->n, this->n, {.tile = this->tile});
  plrnt(a, 1);
  plghe(this->n, Uplo::General, a, 1);
  this->expect_near(a, this->h);
  geadd(3, adjoint(a), -1, a);
  lascal(Uplo::General, 0.5, a);
  for (const auto& [which, letter] :
       {std::pair{Norm::One, 'O'}, {Norm::Inf, 'I'}, {Norm::Max, 'M'}, {Norm::Frobenius, 'F'}}) {
    const double expected = norm(this->h, letter);
    EXPECT_NEAR(lange(which, a) / expected, 1, this->n * epsilon<T>);
    EXPECT_NEAR(lanhe(which, Uplo::Upper, a) / expected, 1, this->n * epsilon<T>);
  }
  const Matrix<T> sums(context(), this->n, 1);
  const Dense<T> squares =
      Dense<T>::of(this->n, this->n, [&](Index i, Index j) { return T(std::norm(this->h(i, j))); });
  const Matrix<Z> wide(context(), this->n, this->n);
  const Matrix<T> b = this->placed(this->h);
  hadamard(conjugate(a), b);
  row_sums(b, sums);
  this->expect_near(sums, squares * Dense<T>(this->n, 1, 1));
  column_dots(a, a, sums);
  this->expect_near(sums, squares * Dense<T>(this->n, 1, 1));
  if constexpr (ConversionOf<Z, T>) {
    convert(Uplo::General, a, wide);
    EXPECT_EQ(static_cast<Real<T>>(lange(Norm::Max, wide)), lange(Norm::Max, a));
  }
  const Dense<T> v = this->x.view(0, 0, this->n, 1);
  const Matrix<T> y = this->placed(v);
  for (const Uplo uplo : {Uplo::Lower, Uplo::Upper}) {
    hemv(uplo, 1, a, this->placed(v), 0, y);
    this->expect_near(y, this->h * v);
    symv(uplo, 1, a, this->placed(v), 0, y);
    this->expect_near(y, mirrored(false, uplo, this->h) * v);
  }
}

TYPED_TEST(GpuKernels, Solvers) {
  using T = TypeParam;
  const auto expect_solves = [&](const Dense<T>& values,
                                 const std::function<Index(Matrix<T>, Matrix<T>)>& solve) {
    const Matrix<T> b = this->placed(values * this->x);
    EXPECT_EQ(solve(this->placed(values), b), 0);
    this->expect_near(b.view(0, 0, this->n, 3), this->x);
  };
  Pivots pivots;
  for (const Uplo uplo : {Uplo::Lower, Uplo::Upper}) {
    expect_solves(this->h,
                  [&](auto a, auto b) { return posv(uplo, a, b) + (logdet(a) > 0 ? 0 : 1); });
  }
  expect_solves(this->h, [&](auto a, auto b) {
    const Index info = poinv(a);
    hemm(Side::Left, Uplo::Lower, 1, a, b, 0, b);
    return info;
  });
  expect_solves(this->h, [&](auto a, auto b) { return gesv(a, pivots, b); });
  expect_solves(this->h, [&](auto a, auto b) { return gels(a, b); });
  expect_solves(random_matrix<T>(1500, this->n, 3), [&](auto a, auto b) { return gels(a, b); });
  if constexpr (!Complex<T>) {  // with so many sides, the blocks are wide
    const Dense<T> lower = triangle(Uplo::Lower, this->h.view(0, 0, 40, 40));
    const Dense<T> many = random_matrix<T>(40, 2100, 4);
    const Matrix<T> b = this->placed(lower * many, 2200);
    trsm(Side::Left, Uplo::Lower, Diag::NonUnit, 1, this->placed(lower, 2200), b);
    this->expect_near(b, many);
  }
  if constexpr (DoublePrecision<T>) {
    expect_solves(this->h, [&](auto a, auto b) { return mixed_posv(Uplo::Lower, a, b, b).info; });
    const Variable all_sizes("ANOLE_INT8_MIN", "0");
    stop();
    for (const double tolerance : {1e-6, 1e-2}) {
      const Reduced<T> factor = hered(Uplo::Lower, tolerance, this->placed(this->h, 130));
      EXPECT_EQ(potrf(factor), 0);
      const Matrix<T> b = this->placed(this->h * this->x);
      potrs(factor, b);
      EXPECT_TRUE(matches(load(b), this->x, tolerance));
    }
    const Variable int8("ANOLE_MATH", "int8");
    stop();
    const Dense<T> even = random_matrix<T>(this->n, this->n, 5);  // or it would stay in FP64
    const Matrix<T> a = this->placed(even);
    gemm(1, a, adjoint(a), 0, a);
    this->expect_near(a, even * adjoint(even));
    gemm(1, transpose(a), a, 0, a);
    EXPECT_EQ(potrf(this->placed(this->h, 100)), 0);
    EXPECT_TRUE(world_rank() > 0 || context().int8_counts().int8 > 0);
    stop();
  }
}

// One rank reduces in one stage, and several ranks in two.
TYPED_TEST(GpuKernels, Spectrum) {
  using T = TypeParam;
  const Dense<T> values = random_symmetric<T>(true, 0, 170, 4);
  const Matrix<T> a = this->placed(values, 127);
  Values<T> w(values.rows);
  EXPECT_EQ(heevd<T>(Job::Vectors, Uplo::Lower, a, w), 0);
  const Dense<T> z = load(a);
  EXPECT_LE(misfit(values, z, z, from_diagonals<T>(w)), spectral_bound);

  const Matrix<T> vh = this->placed(values);
  EXPECT_EQ(gesvd<T>(this->placed(values), w, a, vh), 0);
  EXPECT_LE(misfit(values, adjoint(load(vh)), load(a), from_diagonals<T>(w)), spectral_bound);
}

}  // namespace
}  // namespace anole::testing
