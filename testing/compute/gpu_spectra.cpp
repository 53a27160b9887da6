// The eigensolvers and the SVD, at sizes that need a GPU.
#include "testing/compute/spectra.hpp"

namespace anole::testing {
namespace {

template <class T>
class GpuEigen : public ::testing::Test {};
TYPED_TEST_SUITE(GpuEigen, Precisions, );

// Large enough for the widest band, and for many sweeps at once.
TYPED_TEST(GpuEigen, HardSpectra) {
  for (const auto& [name, a] : hard_spectra<TypeParam>(531)) {
    SCOPED_TRACE(name);
    expect_diagonalizes(a, 0);
    expect_decomposes(a, 0);
    expect_diagonalizes(a, 64);
  }
}

// By products on the GPU.
template <Scalar T>
void expect_large_spectra(Index n) {
  const auto square = [&] { return Matrix<T>(context(), n, n); };
  const Matrix<T> a = square(), u = square(), vh = square(), error = square();
  const auto ulps = [&] { return lange(Norm::One, error) / (n * epsilon<T>); };
  const auto expect_orthonormal = [&](const Matrix<T>& q) {
    laset(Uplo::General, 0, 1, error);
    gemm(-1, adjoint(q), q, 1, error);
    EXPECT_LE(ulps(), spectral_bound);
  };
  const auto expect_product = [&](const Values<T>& values, const Matrix<T>& v) {
    lacpy(Uplo::General, adjoint(u), error);
    scale_rows(distribute(Dense<T>::of(n, 1, [&](Index i, Index) { return values[i]; }), 0), error);
    gemm(-1, adjoint(v), adjoint(a), 1, error);
    EXPECT_LE(ulps(), spectral_bound * lange(Norm::One, a));
  };
  const Matrix<T> grades =
      distribute(Dense<T>::of(n, 1,
                              [&](Index i, Index) {
                                return std::pow(std::numeric_limits<Real<T>>::min(), 0.5 * i / n);
                              }),
                 0);
  for (const std::string kind : {"random", "graded", "ones"}) {
    SCOPED_TRACE(kind);
    kind == "ones" ? laset(Uplo::General, 1, 1, a) : plghe(0, Uplo::General, a, 1);
    if (kind == "graded") scale_rows(grades, a), scale_rows(grades, transpose(a));
    Values<T> values(n);
    lacpy(Uplo::General, a, u);
    EXPECT_EQ(heevd(Job::Vectors, Uplo::Lower, u, values), 0);
    expect_orthonormal(u);
    expect_product(values, u);
    if (kind == "random") plrnt(a, 2);
    EXPECT_EQ(gesvd(a, values, u, vh), 0);
    expect_orthonormal(u);
    expect_orthonormal(vh);
    expect_product(values, adjoint(vh));
  }
}

TYPED_TEST(GpuEigen, OneStageOutgrowsSharedMemory) {
  expect_large_spectra<TypeParam>(for_precision<TypeParam>(2503, 2039, 2039, 1431));
  expect_large_spectra<TypeParam>(for_precision<TypeParam>(3533, 2891, 2891, 2047));
}

TYPED_TEST(GpuEigen, TwoStages) {
  expect_large_spectra<TypeParam>(sizeof(TypeParam) == 4 ? 4177 : 2990);
}

TYPED_TEST(GpuEigen, RaggedOrders) {
  using T = TypeParam;
  for (const Index n : {65, 129, 192, 194, 321, 1090}) {
    SCOPED_TRACE(n);
    expect_reduces(random_symmetric<T>(true, 0, n, n), 0);
    expect_decomposes(random_matrix<T>(n + n % 2 * 50, n, n), n % 3 == 0 ? 127 : 0);
  }
}

// So many vectors put two blocks of the kernel that applies the sweeps on each multiprocessor.
TEST(GpuSpectra, ManyVectorsAreOrthonormal) {
  constexpr Index n = 8192;
  const Matrix<Z> z(context(), n, n), error(context(), n, n);
  plghe(0, Uplo::General, z, 1);
  Values<Z> w(n);
  EXPECT_EQ(heevd(Job::Vectors, Uplo::Lower, z, w), 0);
  laset(Uplo::General, 0, 1, error);
  herk(Uplo::Lower, -1, adjoint(z), 1, error);
  EXPECT_LE(lanhe(Norm::One, Uplo::Lower, error), spectral_bound * n * epsilon<Z>);
}

// With so narrow a band, several ranks share the chase.
TYPED_TEST(GpuEigen, ALongBand) {
  using T = TypeParam;
  expect_diagonalizes(random_symmetric<T>(true, 0, 173, 1), 6);
  expect_decomposes(random_matrix<T>(90, 90, 2), 4);
}

// The matrix does not fit as a whole, so one rank reduces it by tiles as well.
TYPED_TEST(GpuEigen, TightMemory) {
  stop();
  const Variable limit("STARPU_LIMIT_CUDA_MEM", std::to_string(4 * sizeof(TypeParam)));
  expect_diagonalizes(random_symmetric<TypeParam>(true, 0, 1100, 1), 128);
  stop();
}

}  // namespace
}  // namespace anole::testing
