#include "cli/dense/lu.hpp"
#include "testing/api/magma/device.hpp"

extern "C" {
// LAPACKE lacks latrd.
#define LATRD(name, T) \
  void name(const char*, int*, int*, T*, const int*, anole::Real<T>*, T*, T*, const int*, size_t)
LATRD(slatrd_, float);
LATRD(dlatrd_, double);
LATRD(clatrd_, std::complex<float>);
LATRD(zlatrd_, std::complex<double>);
}

namespace anole::testing {
namespace {

template <class T>
class QueueLapack : public ::testing::Test {};
TYPED_TEST_SUITE(QueueLapack, Precisions, );

char letter(magma_uplo_t uplo) { return uplo == MagmaLower ? 'L' : 'U'; }

// A = Q T Q^H, with the Q that LAPACK forms.
template <Scalar T>
void expect_reduces(magma_uplo_t uplo, const Dense<T>& a, bool on_host) {
  const int n = static_cast<int>(a.rows);
  SCOPED_TRACE(fmt::format("order {}, {}", n, letter(uplo)));
  Dense<T> q = poisoned(part(uplo), a);
  std::vector<Real<T>> d(n);
  std::vector<Real<T>> e(std::max(n - 1, 0));
  std::vector<T> tau(e.size());
  std::vector<T> work(1);
  int info = 1;
  MAGMA_HE(trd)(uplo, n, nullptr, q.ld(), nullptr, nullptr, nullptr, raw(work), -1, &info);
  const int lwork = static_cast<int>(std::real(work[0]));
  work.assign(lwork, nan<T>);
  if (on_host) {
    MAGMA_HE(trd)(uplo, n, raw(q), q.ld(), d.data(), e.data(), raw(tau), raw(work), lwork, &info);
  } else {
    const OnGpu<T> device(q);
    MAGMA_HE(trd_gpu)
    (uplo, n, device, device.ld, d.data(), e.data(), raw(tau), raw(q), q.ld(), raw(work), lwork,
     &info);
    EXPECT_TRUE(matches(device.values(), q));
  }
  EXPECT_EQ(info, 0);
  const auto t = Dense<T>::of(n, n, [&](Index i, Index j) {
    return i == j ? d[i] : std::abs(i - j) == 1 ? e[std::min(i, j)] : 0;
  });
  const auto band =
      Dense<T>::of(n, n, [&](Index i, Index j) { return std::abs(i - j) > 1 ? q(i, j) : t(i, j); });
  EXPECT_TRUE(matches(q, poisoned(part(uplo), band)));
  work.resize(64 * (n + 1));
  TWINS(LAPACKE_, orgtr_work, ungtr_work)
  (LAPACK_COL_MAJOR, letter(uplo), n, q.values.data(), q.ld(), tau.data(), work.data(),
   64 * (n + 1));
  EXPECT_LE(in_ulps(q * t * adjoint(q) - a, n * norm(a)), 30);
  EXPECT_LE(in_ulps(adjoint(q) * q - identity<T>(n), n), 30);
}

TYPED_TEST(QueueLapack, Hetrd) {
  using T = TypeParam;
  for (const int n : {0, 1, 2, 3, 32, 33, 63, 64, 65, 66, 129, 300, 1030}) {
    for (const auto uplo : {MagmaLower, MagmaUpper}) {
      expect_reduces(uplo, random_symmetric<T>(true, 0, n, n), n % 2 == 0);
    }
  }
}

TYPED_TEST(QueueLapack, HetrdOfReducedAndBadlyScaledMatrices) {
  using T = TypeParam;
  using Limits = std::numeric_limits<Real<T>>;
  const Index n = 100;
  const Dense<T> random = random_symmetric<T>(true, 0, n, 1);
  const auto times = [&](Real<T> factor) { return sum<T>(factor, random, 0, random); };
  for (const Dense<T>& a :
       {Dense<T>(n, n), identity<T>(n), Dense<T>(n, n, 1), times(Limits::max() / 1000),
        times(Limits::min() / Limits::epsilon())}) {
    for (const auto uplo : {MagmaLower, MagmaUpper}) expect_reduces(uplo, a, false);
  }
}

TYPED_TEST(QueueLapack, LatrdAgreesWithLapack) {
  using T = TypeParam;
  const OwnQueue queue;
  for (auto [n, nb] : {std::pair{1, 1}, {7, 7}, {70, 1}, {200, 32}, {300, 70}}) {
    for (const auto uplo : {MagmaLower, MagmaUpper}) {
      const Dense<T> start = poisoned(part(uplo), random_symmetric<T>(true, 0, n, 1));
      std::array a{start, start};
      std::array w{Dense<T>(n, nb), Dense<T>(n, nb)};
      std::array tau{Dense<T>(n, 1), Dense<T>(n, 1)};
      std::array e{Dense<Real<T>>(n, 1), Dense<Real<T>>(n, 1)};
      const char triangle = letter(uplo);
      for_precision<T>(slatrd_, dlatrd_, clatrd_, zlatrd_)(
          &triangle, &n, &nb, a[0].values.data(), &n, e[0].values.data(), tau[0].values.data(),
          w[0].values.data(), &n, 1);
      const OnGpu<T> da(start);
      const OnGpu<T> dw(Dense<T>(n, nb, nan<T>));
      const int ldwork = da.ld * magma_ceildiv(n, 64);
      const OnGpu<T> dwork(Dense<T>(ldwork, 1, nan<T>));
      std::vector<T> work(n, nan<T>);
      EXPECT_EQ(MAGMA(latrd2)(uplo, n, nb, raw(a[1]), n, raw(e[1]), raw(tau[1]), raw(w[1]), n,
                              raw(work), n, da, da.ld, dw, dw.ld, dwork, ldwork, queue),
                0);
      for (Index j = 0; j < nb; ++j) {  // LAPACK leaves scraps on the other side of W's diagonal
        for (Index i = 0; i < n; ++i) {
          if (uplo == MagmaLower ? i <= j : i >= j + n - nb) w[0](i, j) = 0;
        }
      }
      const double tolerance = rounding<T>(n * nb);
      EXPECT_TRUE(matches(a[1], a[0], tolerance));
      EXPECT_TRUE(matches(w[1], w[0], tolerance));
      EXPECT_TRUE(matches(dw.values(), w[1]));
      EXPECT_TRUE(matches(tau[1], tau[0], tolerance));
      EXPECT_TRUE(matches(e[1], e[0], tolerance));
    }
  }
}

TYPED_TEST(QueueLapack, Potrf) {
  using T = TypeParam;
  for (const int n : {0, 1, 70, 1100}) {
    for (const auto uplo : {MagmaLower, MagmaUpper}) {
      Dense<T> a = random_symmetric<T>(true, n + 1, n, 1);
      const OnGpu<T> device(poisoned(part(uplo), a));
      int info = 1;
      EXPECT_EQ(MAGMA(potrf_gpu)(uplo, n, device, device.ld, &info), 0);
      const Dense<T> factor = device.values();
      EXPECT_TRUE(matches(factor, poisoned(part(uplo), factor)));
      EXPECT_LE(in_ulps(cholesky_product(part(uplo), factor) - a, n * norm(a)), 30);

      Dense<T> host = poisoned(part(uplo), a);
      MAGMA(potrf)(uplo, n, raw(host), host.ld(), &info);
      EXPECT_TRUE(matches(host, factor, rounding<T>(n)));
      if (n == 0) continue;
      a(n / 2, n / 2) = a(n - 1, n - 1) = -1;
      MAGMA(potrf)(uplo, n, raw(a), n, &info);
      EXPECT_EQ(info, n / 2 + 1);
    }
  }
}

TYPED_TEST(QueueLapack, Getrf) {
  using T = TypeParam;
  for (const auto& [m, n] : {std::pair{0, 3}, {1, 1}, {90, 40}, {600, 1100}, {1100, 1100}}) {
    Dense<T> a = random_matrix<T>(m, n, 1);
    const OnGpu<T> device(a);
    std::vector<int> ipiv(std::min(m, n));
    int info = 1;
    EXPECT_EQ(MAGMA(getrf_gpu)(m, n, device, device.ld, ipiv.data(), &info), 0);
    EXPECT_LE(lu_residual(a, device.values(), ipiv), 30);
    if (m == 0) continue;

    const int zero = std::min(m, n) * 2 / 3;
    for (Index i = 0; i < m; ++i) a(i, zero) = 0;
    Dense<T> factors = a;
    MAGMA(getrf)(m, n, raw(factors), m, ipiv.data(), &info);
    EXPECT_EQ(info, zero + 1);
    EXPECT_LE(lu_residual(a, factors, ipiv), 30);
  }
}

}  // namespace
}  // namespace anole::testing
