// The kernels that take a whole matrix, on cores and on a GPU, at sizes around their blocks' edges.
#include "cli/dense/lu.hpp"
#include "cli/dense/spectra.hpp"
#include "testing/compute/direct.hpp"

namespace anole::testing {
namespace {

template <Scalar T>
class LifecycleKernels : public WithDirectCalls {
 protected:
  static void directly(const std::function<void()>& call) { EXPECT_EQ(direct_calls(call), 1); }

  // The tall ones take a GPU's largest clusters, and its narrow strips.
  static std::vector<std::pair<Index, Index>> shapes() {
    return {{1, 1},     {33, 33},   {129, 129}, {531, 531}, {150, 419},
            {419, 150}, {4000, 70}, {8100, 37}, {16300, 35}};
  }

  // Returns Q R - A.
  static Dense<T> expect_qr(const Dense<T>& a) {
    const Index side = std::min(a.rows, a.cols);
    const Matrix<T> factors = copy_of(a);
    const Matrix<T> q(context(), a.rows, side);
    Reflectors<T> t;
    directly([&] { geqrf(factors, t); });
    ungqr(factors, t, q);
    const Dense<T> r = triangle(Uplo::Upper, load(factors).view(0, 0, side, a.cols));
    const Dense<T> error = load(q) * r - a;
    EXPECT_LE(in_ulps(error, norm(a) * a.rows), 1) << a.rows << " x " << a.cols;
    EXPECT_LE(skewness(load(q)), spectral_bound) << a.rows << " x " << a.cols;
    return error;
  }

 private:
  Variable more_cores_than_there_are_{"STARPU_NCPU", "3"};
};
TYPED_TEST_SUITE(LifecycleKernels, Precisions);

TYPED_TEST(LifecycleKernels, Cholesky) {
  using T = TypeParam;
  for (const Uplo uplo : {Uplo::Lower, Uplo::Upper}) {
    for (const Index n : {1, 63, 64, 130, 333}) {
      const Dense<T> a = random_symmetric<T>(true, n, n, n);
      // A view's columns are aligned or not, and it has neighbours that must stay.
      for (const Index edge : {1, 2}) {
        const Index side = (n + edge + 3) / 2 * 2;
        const Matrix<T> whole = this->copy_of(Dense<T>(side, side, nan<T>));
        const Matrix<T> x = whole.view(edge, edge, n, n);
        store(poisoned(uplo, a), x);
        this->directly([&] { EXPECT_EQ(potrf(uplo, x), 0); });
        EXPECT_LE(in_ulps(cholesky_product(uplo, load(x)) - a, norm(a)), 10) << n;
        laset(uplo, nan<T>, nan<T>, x);
        EXPECT_TRUE(matches(load(whole), Dense<T>(side, side, nan<T>)));
      }
    }
  }
}

TYPED_TEST(LifecycleKernels, CholeskyNamesItsFirstBadPivot) {
  using T = TypeParam;
  constexpr Index n = 270;
  const Dense<T> good = random_symmetric<T>(true, n, n, 1);
  for (const Uplo uplo : {Uplo::Lower, Uplo::Upper}) {
    for (const Index place : {0, 7, 63, 64, 200, 269}) {
      Dense<T> a = good;
      a(n - 1, n - 1) = -1;
      a(place, place) = place % 2 == 0 ? T{0} : nan<T>;
      const Matrix<T> x = this->copy_of(a);
      EXPECT_EQ(potrf(uplo, x), place + 1);
      EXPECT_TRUE(matches(cholesky_product(uplo, load(x).view(0, 0, place, place)),
                          a.view(0, 0, place, place), rounding<T>(n)));
    }
  }
}

TYPED_TEST(LifecycleKernels, Lu) {
  using T = TypeParam;
  for (const auto& shape : this->shapes()) {
    const Dense<T> a = random_matrix<T>(shape.first, shape.second, 1);
    const Matrix<T> x = this->copy_of(a);
    Pivots pivots;
    this->directly([&] { EXPECT_EQ(getrf(x, pivots), 0); });
    EXPECT_LE(lu_residual(a, load(x), pivots.to_lapack()), 1) << a.rows << " x " << a.cols;
    if (DoublePrecision<T>) {  // in single precision, rounding may decide between two rows
      EXPECT_EQ(pivots.to_lapack(), LapackLu<T>(a).ipiv);
    }
  }
}

// All arithmetic is exact, and every column has a tie.
TYPED_TEST(LifecycleKernels, LuBreaksTiesAndPassesZerosAsLapackDoes) {
  using T = TypeParam;
  const Dense<T> a = Dense<T>::of(600, 200, [](Index i, Index j) {
    return (i * 7 + 3) % 200 == j && j != 70 && j != 150 ? T{i % 3 == 0 ? -2.0F : 2.0F} : T{0};
  });
  const LapackLu<T> expected(a);
  const Matrix<T> x = this->copy_of(a);
  Pivots pivots;
  EXPECT_EQ(getrf(x, pivots), 71);
  EXPECT_EQ(pivots.to_lapack(), expected.ipiv);
  EXPECT_TRUE(matches(load(x), expected.factors));
}

TYPED_TEST(LifecycleKernels, Qr) {
  for (const auto& [rows, cols] : this->shapes()) {
    this->expect_qr(random_matrix<TypeParam>(rows, cols, 1));
  }
}

// What is left of each column falls by a rounding error in every step, down through the subnormals.
TYPED_TEST(LifecycleKernels, QrOfRankOne) {
  this->expect_qr(Dense<TypeParam>(300, 170, 1));
  this->expect_qr(Dense<TypeParam>(9000, 40, 1));
}

// On a GPU, these make a strip stop, orthogonalize its rows, or rescale its columns. The first
// shape has too few rows to orthogonalize, and the last is factored by halves.
TYPED_TEST(LifecycleKernels, QrOfColumnsThatCancel) {
  using T = TypeParam;
  const double least = std::numeric_limits<Real<T>>::min();
  const Index tall = context().gpus() > 0 ? 33000 : 4000;  // on cores, it would not be direct
  for (const auto& [m, n] :
       {std::pair<Index, Index>{100, 64}, {700, 100}, {tall, Complex<T> ? 35 : 67}}) {
    const Dense<T> g = random_matrix<T>(m, n, 1);
    const auto check = [&](const char* name, auto element) {
      SCOPED_TRACE(name);
      const Dense<T> a = Dense<T>::of(g.rows, g.cols, [&](Index i, Index j) {
        return narrow<T>(std::complex<double>(element(i, j)));
      });
      const Dense<T> error = this->expect_qr(a);
      for (Index j = 0; j < a.cols; ++j) {
        EXPECT_LE(in_ulps(error.view(0, j, a.rows, 1), norm(a.view(0, j, a.rows, 1))), 300) << j;
      }
    };
    check("Hilbert", [](Index i, Index j) { return 1.0 / static_cast<double>(1 + i + j); });
    check("pairs", [&](Index i, Index j) { return g(i, j / 2); });
    if (m > 1000) continue;
    check("bell", [](Index i, Index j) { return std::exp(-0.01 * std::pow(i - j, 2)); });
    check("differences", [&](Index i, Index j) { return g(i, j) - g(i, (j + 1) % g.cols); });
    check("scales", [&](Index i, Index j) {
      return g(i, j / 2) * static_cast<Real<T>>(std::pow(least, j % 3 == 0 ? 0.8 : -0.4));
    });
  }
}

// Below the top square, some columns are zero or nearly so, and get all they have from the others.
// Rounding leaves subnormal columns like that too.
TYPED_TEST(LifecycleKernels, QrIsOrthogonalWhereColumnsVanishBelow) {
  using T = TypeParam;
  constexpr Index n = 12;
  for (int seed = 0; seed < 192; ++seed) {
    const Index m = n + std::array{1, 3, 12}[seed % 3];
    const Index rank = std::array{1, 2, 12, 1}[seed / 3 % 4];
    const Real<T> scale = seed / 12 % 2 == 0 ? 1 : 32 * std::numeric_limits<Real<T>>::denorm_min();
    const Real<T> light = seed / 24 % 2 == 0 ? 0 : 1e-20F;
    const Dense<T> g = random_matrix<T>(m, rank, seed) * random_matrix<T>(rank, n, seed + 1);
    const Dense<T> signs = random_matrix<T>(1, n, seed + 2);
    const Matrix<T> a = this->copy_of(Dense<T>::of(m, n, [&](Index i, Index j) {
      return g(i, j) * scale * (i >= n && std::real(signs(0, j)) < 0 ? light : 1);
    }));
    Reflectors<T> t;
    this->directly([&] { geqrf(a, t); });
    ungqr(a, t, a);
    EXPECT_LE(skewness(load(a)), spectral_bound) << seed;
  }
}

// The heavy rows reach beyond the first strips' top squares. Without pivoting, the light ones'
// error grows with the condition of the heavy square, in LAPACK too.
TYPED_TEST(LifecycleKernels, QrKeepsTheLightRows) {
  using T = TypeParam;
  constexpr Index m = 900, n = 100, heavy = 70;
  const Dense<T> g = random_matrix<T>(m, n, 1);
  const auto a = Dense<T>::of(m, n, [&](Index i, Index j) {
    return g(i, j) * static_cast<Real<T>>(i < heavy ? std::pow(epsilon<T>, -0.75) : 1);
  });
  Dense<T> q = a;
  std::vector<T> tau(n);
  TWINS(LAPACKE_, geqrf, geqrf)(LAPACK_COL_MAJOR, m, n, q.values.data(), m, tau.data());
  const Dense<T> r = triangle(Uplo::Upper, q.view(0, 0, n, n));
  TWINS(LAPACKE_, orgqr, ungqr)(LAPACK_COL_MAJOR, m, n, n, q.values.data(), m, tau.data());
  const auto light = [&](const Dense<T>& error) {
    return norm(error.view(heavy, 0, m - heavy, n));
  };
  EXPECT_LE(light(this->expect_qr(a)), 3 * light(q * r - a));
}

TYPED_TEST(LifecycleKernels, ProductsWithAVector) {
  using T = TypeParam;
  constexpr Index n = 301;
  const Dense<T> a = random_symmetric<T>(true, 0, n, 1);
  const Dense<T> x = random_matrix<T>(n, 1, 2);
  for (const Uplo uplo : {Uplo::Lower, Uplo::Upper}) {
    const Matrix<T> y = this->copy_of(x);
    hemv(uplo, 2, this->copy_of(poisoned(uplo, a)), this->copy_of(x), 3, y);
    EXPECT_TRUE(matches(load(y), sum<T>(2, a * x, 3, x), rounding<T>(n)));
  }
  const Dense<T> thin = a.view(0, 0, n, 40);
  const Matrix<T> y = this->copy_of(Dense<T>(40, 1, nan<T>));
  gemv(1, adjoint(this->copy_of(thin)), this->copy_of(x), 0, y);
  EXPECT_TRUE(matches(load(y), adjoint(thin) * x, rounding<T>(n)));
}

TYPED_TEST(LifecycleKernels, OneRightHandSide) {
  using T = TypeParam;
  constexpr Index n = 301;
  const T alpha = narrow<T>({0.5, 2});
  const Dense<T> values = sum<T>(1, identity<T>(n), 1.0 / n, random_matrix<T>(n, n, 1));
  for (const int variant : {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}) {
    const bool left = (variant & 1) != 0;
    const Uplo uplo = (variant & 2) != 0 ? Uplo::Lower : Uplo::Upper;
    const Diag diag = (variant & 4) != 0 ? Diag::Unit : Diag::NonUnit;
    const bool adjoined = (variant & 8) != 0;
    const Dense<T> a = poisoned(uplo, diag, values);
    const Dense<T> b = random_matrix<T>(left ? n : 1, left ? 1 : n, 2);
    const Matrix<T> x = this->copy_of(b);
    trsm(left ? Side::Left : Side::Right, uplo, diag, alpha,
         adjoined ? adjoint(this->copy_of(adjoint(a))) : this->copy_of(a), x);
    const Dense<T> t = triangle(uplo, values, diag);
    EXPECT_TRUE(matches(left ? t * load(x) : load(x) * t, sum<T>(alpha, b, 0, b), rounding<T>(4)))
        << variant;
  }
}

}  // namespace
}  // namespace anole::testing
