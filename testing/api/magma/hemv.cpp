#include <deque>

#include "testing/api/magma/device.hpp"

namespace anole::testing {
namespace {

template <class T>
class Hemv : public ::testing::Test {};
TYPED_TEST_SUITE(Hemv, Precisions, );

TYPED_TEST(Hemv, AnyOrderTriangleAndIncrement) {
  using T = TypeParam;
  const OwnQueue queue;
  Draw draw;
  for (const int n : {0, 1, 2, 31, 32, 33, 100, 255, 256, 257, 600, 1100}) {
    for (const magma_uplo_t uplo : {MagmaLower, MagmaUpper}) {
      const std::array factor{draw.scalar<T>(), draw.scalar<T>()};
      const std::array inc{draw.any({1, 2, -1, -3}), draw.any({1, 3, -1, -2})};
      const std::array in{draw.dense<T>(n, n), draw.dense<T>(n, 1), draw.dense<T>(n, 1)};
      const OnGpu<T> a(unless_zero(factor[0], poisoned(part(uplo), in[0])), draw.below(4));
      const OnGpu<T> x(strided(in[1], inc[0]));
      const OnGpu<T> y(strided(unless_zero(factor[1], in[2]), inc[1]));
      const int lwork = a.ld * magma_ceildiv(n, 64);
      const OnGpu<T> work(Dense<T>(lwork, 1, nan<T>));
      EXPECT_EQ(KERNEL_HE(mv_work)(uplo, n, raw(factor[0]), a, a.ld, x, inc[0], raw(factor[1]), y,
                                   inc[1], work, lwork, queue),
                0);
      const auto expected =
          sum<T>(factor[0], hermitian(part(uplo), in[0]) * in[1], factor[1], in[2]);
      EXPECT_TRUE(matches(y.values(), strided(expected, inc[1]), rounding<T>(n))) << n;
    }
  }
}

// Orders at which the kernel's patches have each of their widths.
TYPED_TEST(Hemv, LargeOrdersAgreeWithCublasAndRepeatTheirBits) {
  using T = TypeParam;
  const OwnQueue queue;
  for (const int n : {4099, 6001, 9000, 12345}) {
    for (const magma_uplo_t uplo : {MagmaLower, MagmaUpper}) {
      const OnGpu<T> factor(random_matrix<T>(n, 2, n));
      const OnGpu<T> x(random_matrix<T>(n, 1, 1));
      const std::array y{OnGpu<T>(Dense<T>(n, 1)), OnGpu<T>(Dense<T>(n, 1))};
      Element<T>* a = nullptr;
      EXPECT_EQ(MAGMA(malloc)(&a, std::size_t{1} * n * n), 0);
      TWINS(magmablas_, laset, laset)(MagmaFull, n, n, raw(nan<T>), raw(nan<T>), a, n, queue);
      MAGMA_HE(rk)(uplo, MagmaNoTrans, n, 2, 1, factor, factor.ld, 0, a, n, queue);
      const Element<T> one = raw(T{1});
      const Element<T> zero = raw(T{0});
      for_precision<T>(cublasSsymv, cublasDsymv, cublasChemv, cublasZhemv)(
          magma_queue_get_cublas_handle(queue),
          uplo == MagmaLower ? CUBLAS_FILL_MODE_LOWER : CUBLAS_FILL_MODE_UPPER, n, &one, a, n, x, 1,
          &zero, y[0], 1);
      const auto ours = [&] {
        EXPECT_EQ(KERNEL_HE(mv)(uplo, n, one, a, n, x, 1, zero, y[1], 1, queue), 0);
        return y[1].values();
      };
      const Dense<T> first = ours();
      EXPECT_TRUE(matches(first, y[0].values(), rounding<T>(n) / 8)) << n;
      for (int run = 0; run < 3; ++run) EXPECT_EQ(ours().values, first.values);
      magma_free(a);
    }
  }
}

TYPED_TEST(Hemv, OverSeveralQueues) {
  using T = TypeParam;
  constexpr int nb = 64;
  const std::array<OwnQueue, 4> own;
  std::vector<magma_queue_t> queues(own.begin(), own.end());
  Draw draw;
  const auto test = [&](int ngpu, int offset, magma_uplo_t uplo, int n) {
    SCOPED_TRACE(fmt::format("{} queues, offset {}, order {}", ngpu, offset, n));
    const int order = n + offset;
    const std::array factor{draw.scalar<T>(), draw.scalar<T>()};
    const std::array inc{draw.any({1, 2, -1}), draw.any({1, 3, -2})};
    const std::array in{draw.dense<T>(n, n), draw.dense<T>(n, 1), draw.dense<T>(n, 1)};
    auto whole = Dense<T>::of(order, order, [&](Index i, Index j) {
      const bool used = std::min(i, j) >= offset && inside(part(uplo), i, j);
      return used ? in[0](i - offset, j - offset) : nan<T>;
    });
    const int ldda = order + 3;
    const int ldwork = ldda * (magma_ceildiv(n + offset % nb, nb) + 1);
    std::deque<OnGpu<T>> memory;
    std::vector<Element<T>*> da;
    std::vector<Element<T>*> dwork;
    for (int k = 0; k < ngpu; ++k) {
      da.push_back(memory.emplace_back(Dense<T>(order, (order / nb / ngpu + 1) * nb, nan<T>)));
      dwork.push_back(memory.emplace_back(Dense<T>(ldwork, 1, nan<T>)));
    }
    EXPECT_EQ(MAGMA(setmatrix_1D_col_bcyclic)(ngpu, order, order, nb, raw(whole), order, da.data(),
                                              ldda, queues.data()),
              0);
    Dense<T> x = strided(in[1], inc[0]);
    Dense<T> y = strided(unless_zero(factor[1], in[2]), inc[1]);
    std::vector<T> hwork(n * ngpu, nan<T>);
    for (const auto step : {KERNEL_HE(mv_mgpu), KERNEL_HE(mv_mgpu_sync)}) {
      EXPECT_EQ(
          step(uplo, n, raw(factor[0]), da.data(), ldda, offset, raw(x), inc[0], raw(factor[1]),
               raw(y), inc[1], raw(hwork), n * ngpu, dwork.data(), ldwork, ngpu, nb, queues.data()),
          0);
    }
    const auto expected = sum<T>(factor[0], hermitian(part(uplo), in[0]) * in[1], factor[1], in[2]);
    EXPECT_TRUE(matches(y, strided(expected, inc[1]), rounding<T>(n)));

    Dense<T> back(order, order);
    MAGMA(getmatrix_1D_col_bcyclic)
    (ngpu, order, order, nb, da.data(), ldda, raw(back), order, queues.data());
    EXPECT_TRUE(matches(back, whole));
  };
  for (const int ngpu : {1, 2, 3, 4}) {
    for (const int offset : {0, 1, 31, 32, 33, 63, 64, 65, 100, 200}) {
      for (const auto uplo : {MagmaLower, MagmaUpper}) {
        test(ngpu, offset, uplo, draw.any({1, 20, 64, 129, 290}));
      }
    }
  }
}

}  // namespace
}  // namespace anole::testing
